#include "assembler/text/operand_parser.h"

#include "assembler/builder/vendor_names.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

namespace ptovm {

Operand OperandParser::parseOperand(const OperandSpec &spec) {
  using Kind = Token::Kind;
  if ((spec.optional || spec.kind == OperandKind::None) && acceptKeyword("none"))
    return Absent{};
  switch (spec.kind) {
  case OperandKind::Out:
    return Value::ofRegister(parseDestination());
  case OperandKind::Int:
  case OperandKind::Num:
    return parsePlainValue(spec.kind);
  case OperandKind::Label:
    // Labels have scopes, so the caller resolves the name.
    expect(Kind::Name, "a label");
    return CodeIndex{};
  case OperandKind::Text:
    return parseText();
  case OperandKind::Pipe:
    return parsePipe();
  case OperandKind::Event:
    return names().local<EventId>(expect(Kind::Local, "an event"));
  case OperandKind::Fifo:
    return names().local<FifoId>(expect(Kind::Local, "a FIFO"));
  case OperandKind::None:
    failExpecting("'none'");
  case OperandKind::Gm:
    return parseTensor();
  case OperandKind::Word:
    return parseElement();
  case OperandKind::View:
    return TensorRef{names().view(expect(Kind::Local, "a view"))};
  case OperandKind::List:
    return parseIndexList();
  default:
    return parseTile(spec.kind == OperandKind::Cell);
  }
}

Operand OperandParser::parseOptionValue(const AttributeInfo &attribute) {
  switch (attribute.style) {
  case AttributeStyle::Value:
    return parseOperand({.kind = OperandKind::Int});
  case AttributeStyle::List:
    return parseIndexList();
  case AttributeStyle::Event:
    return parseOperand({.kind = OperandKind::Event});
  default:
    return parseWord<Word>(attribute.words, formatText("value of {}=", attribute.key));
  }
}

RegisterId OperandParser::parseDestination() {
  const Token name = expect(Token::Kind::Local, "a register to write");
  const RegisterId reg = names().reg(name);
  if (indexOf(reg) < specialRegisterCount)
    throw SyntaxError{name.text, formatText("{} is read-only", name.text)};
  return reg;
}

Value OperandParser::parsePlainValue(OperandKind kind) {
  const Token first = peek();
  const Value value = kind == OperandKind::Int ? parseIndex() : parseValue();
  if (value.reg && value.constant != Scalar{})
    throw SyntaxError{since(first), "expected a register or a constant, not their sum",
                      "only an index can be a sum; compute this one with add first"};
  return value;
}

ValueList OperandParser::parseIndexList() {
  ValueList list;
  parseList("[]", [&] {
    if (list.size() == maxOperands)
      throw SyntaxError{peek().text, formatText("a list has at most {} elements", maxOperands)};
    list.push_back(parseIndex());
  });
  return list;
}

TileRef OperandParser::parseTile(bool wantsCell) {
  const Token name = peek();
  if (name.kind == Token::Kind::Name && names().symbols.locals.contains(name.text))
    throw SyntaxError{name.text, formatText("expected a tile; did you mean '%{}'?", name.text)};
  TileRef tile{names().local<TileId>(expect(Token::Kind::Local, "a tile"))};
  while (peek().is("[") && !tile.cell) {
    const ValueList indices = parseIndexList();
    if (indices.size() == 1 && !tile.slot)
      tile.slot = indices[0];
    else if (indices.size() == 2)
      tile.cell = {{indices[0], indices[1]}};
    else
      throw SyntaxError{since(name), "a tile takes [slot], [row, column] or both"};
  }
  if (tile.cell.has_value() != wantsCell)
    throw SyntaxError{since(name),
                      wantsCell
                          ? formatText("expected one element, as in {}[row, column]", name.text)
                          : "expected a whole tile, not one element"};
  return tile;
}

std::vector<Subscript> OperandParser::parseSubscripts(bool registers) {
  using Kind = Subscript::Kind;
  const Token first = peek();
  std::vector<Subscript> subscripts;
  parseList("[]", [&] {
    if (subscripts.size() == maxDimensions)
      throw SyntaxError{peek().text,
                        formatText("a tensor has at most {} dimensions", maxDimensions)};
    Subscript &subscript = subscripts.emplace_back();
    if (!peek().is(":"))
      subscript.start = parseIndex(registers);
    if (!accept(":"))
      return;
    subscript.kind = peek().is(",") || peek().is("]") ? Kind::Rest
                     : accept("+")                    ? Kind::Length
                                                      : Kind::Until;
    if (subscript.kind != Kind::Rest)
      subscript.bound = parseIndex(registers);
  });
  if (subscripts.empty())
    throw SyntaxError{since(first), "expected an index between the brackets"};
  return subscripts;
}

TensorRef OperandParser::parseTensor(bool registers) {
  TensorRef tensor;
  const Token first = peek();
  if (registers && accept("[")) {
    tensor.base = Pointer{parseIndex()};
    expect("]");
  } else {
    if (!registers || first.kind != Token::Kind::Local) {
      tensor.base = names().global(expect(Token::Kind::Name, "a tensor"));
    } else if (const Symbol *symbol = names().findLocal(next());
               symbol ? std::holds_alternative<ViewId>(*symbol)
                      : !names().symbols.globals.contains(first.content())) {
      tensor.base = names().view(first);
    } else {
      throw SyntaxError{
          first.text,
          symbol
              ? formatText("{} is {}, but a tensor is expected here", first.text, kindOf(*symbol))
              : formatText("expected a tensor; did you mean '{}'?", first.content()),
          symbol && std::holds_alternative<RegisterId>(*symbol)
              ? formatText("an address in a register is written [{}]", first.text)
              : ""};
    }
    if (peek().is("["))
      tensor.subscripts = parseSubscripts(registers);
  }
  if (accept("@"))
    tensor.rank = parseRank(registers);
  return tensor;
}

TensorRef OperandParser::parseElement() {
  const Token first = peek();
  TensorRef tensor = parseTensor();
  if (const auto *id = std::get_if<GlobalId>(&tensor.base); id && tensor.subscripts.empty()) {
    const std::vector<int64_t> &shape = names().module.globals[*id].shape;
    if (llvm::all_of(shape, [](int64_t extent) { return extent == 1; }))
      tensor.subscripts.resize(shape.size());
  }
  if (!tensor.isElement())
    throw SyntaxError{since(first),
                      formatText("expected one element, such as {}[0], not a {}", first.text,
                                 tensor.subscripts.empty() ? "tensor" : "slice")};
  return tensor;
}

ElementType OperandParser::parseType(TypeSet others) {
  const TypeSet offered = names().module.profile().storageTypes() | others;
  return static_cast<ElementType>(parseWordIndex(elementTypeWords, "type", offered.str()));
}

size_t OperandParser::parseWordIndex(llvm::StringRef words, llvm::StringRef what,
                                     llvm::StringRef offered) {
  if (offered.empty())
    offered = words;
  if (peek().kind != Token::Kind::Name && peek().kind != Token::Kind::Number)
    failExpecting(formatText("the {} (one of: {})", what, offered));
  const llvm::StringRef text = next().text;
  llvm::StringRef word = text;
  if (words == pipeWords)
    word.consume_front_insensitive("pipe_");
  if (const std::optional<size_t> index = findWord(words, word))
    return *index;
  if (const llvm::StringRef ours = translateVendorKeyword(word);
      !ours.empty() && findWord(offered, ours))
    word = ours;
  throw SyntaxError{text,
                    formatText("unknown {} {}{}", what, quoteSource(text),
                               Suggester(word).considerWords(offered).hint()),
                    formatText("it is one of: {}", offered)};
}

void OperandParser::parseOptions(llvm::StringRef owner, llvm::StringRef keys,
                                 llvm::function_ref<void(llvm::StringRef)> readValue) {
  llvm::SmallVector<llvm::StringRef> seen;
  while (!atEnd()) {
    if (!accept(",") && !atOption())
      expectEnd();
    if (!atOption())
      failExpecting("an option such as key=value");
    const llvm::StringRef text = next().text;
    const std::optional<size_t> index = findWord(keys, text);
    if (!index)
      throw SyntaxError{text,
                        formatText("{} has no option {}{}", owner, quoteSource(text),
                                   Suggester(text).considerWords(keys).hint()),
                        keys.empty() ? "" : formatText("its options are: {}", keys)};
    const llvm::StringRef key = wordAt(keys, *index);
    const bool repeats = key == infoOf(Attribute::Wait).key || key == infoOf(Attribute::Record).key;
    if (llvm::is_contained(seen, key) && !repeats)
      throw SyntaxError{text, formatText("{}= is given twice", key)};
    if (seen.size() == maxOperands)
      throw SyntaxError{text, formatText("a statement has at most {} options", maxOperands)};
    seen.push_back(key);
    expect("=");
    readValue(key);
  }
}

void OperandParser::parseList(llvm::StringRef brackets, llvm::function_ref<void()> readElement) {
  const llvm::StringRef close = brackets.take_back();
  expect(brackets.take_front());
  while (!accept(close)) {
    readElement();
    if (!accept(",") && !peek().is(close))
      failExpecting(formatText("',' or '{}'", close));
  }
}

} // namespace ptovm
