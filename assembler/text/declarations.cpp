#include "assembler/text/declarations.h"

#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <algorithm>

namespace ptovm {
namespace {

bool isFindingOfRun(Code code) { return code != Code::Assembly && code != Code::Limit; }

constexpr int64_t highestCount = UINT32_MAX;

Extent parseExtent(OperandParser &parser) {
  const Token first = parser.peek();
  std::vector<int64_t> extents;
  parser.parseList("[]", [&] { extents.push_back(parser.parseInteger()); });
  if (extents.size() != 2)
    throw SyntaxError{parser.since(first), "a tile has two dimensions: expected [rows, columns]"};
  return {extents[0], extents[1]};
}

void parsePad(OperandParser &parser, TileType &type) {
  const Token first = parser.peek();
  if (const auto kind = findWordAs<PadKind>(padKindWords, first.text)) {
    parser.next();
    type.pad = *kind;
    return;
  }
  Scalar value = parser.parseConstant();
  if (isInteger(type.element)) {
    const std::optional<int64_t> integer = exactInteger(value);
    if (!integer)
      throw SyntaxError{parser.since(first), "the padding of an integer tile must be an integer"};
    value = Scalar::ofInteger(*integer);
  }
  if (!canHold(type.element, value))
    throw SyntaxError{parser.since(first), formatText("the tile is {}, which cannot hold {}",
                                                      nameOf(type.element), toString(value))};
  type.customPad = coerce(value, type.element).bits;
  type.pad = type.customPad == 0 ? PadKind::Zero : PadKind::Custom;
}

void parsePadBits(OperandParser &parser, TileType &type) {
  const Token first = parser.peek();
  const int64_t bits = parser.parseInteger();
  type.pad = PadKind::Custom;
  type.customPad = static_cast<uint64_t>(bits);
  if (!fitsWidth(bits, bitsOf(type.element)))
    throw SyntaxError{parser.since(first), formatText("this does not fit in the {} bits of {}",
                                                      bitsOf(type.element), nameOf(type.element))};
}

std::vector<Code> parseFindingCodes(llvm::StringRef text) {
  std::vector<Code> codes;
  if (text.empty())
    Cursor(text).failExpecting("the code of a finding, such as stale-read");
  for (llvm::StringRef name : splitArguments(text)) {
    if (const std::optional<Code> code = findCode(name); code && isFindingOfRun(*code)) {
      codes.push_back(*code);
      continue;
    }
    for (Cursor cursor(name); !cursor.atEnd();)
      cursor.next(); // A stray character is the better message.
    Suggester near(name);
    for (const CodeInfo &info : allCodes())
      if (isFindingOfRun(info.code))
        near.consider(info.name);
    throw SyntaxError{name,
                      formatText("unknown finding code {}{}", quoteSource(name), near.hint())};
  }
  return codes;
}

Product parseProductName(OperandParser &parser, bool mustBeCard) {
  const Token name = parser.next();
  if (const std::optional<Product> product = findProduct(name.text);
      product && (product->card || !mustBeCard))
    return *product;
  const char *kind = mustBeCard ? "card" : "profile";
  const std::string known = mustBeCard ? cardWords.str() : profileNames(" ");
  throw SyntaxError{name.text,
                    formatText("unknown {} {}{}", kind, quoteSource(name.text),
                               Suggester(name.text).considerWords(known).hint()),
                    formatText("the {}s are: {}", kind, known)};
}

} // namespace

void DeclarationParser::parseProduct(const Statement &statement, OperandParser &parser) {
  const Product named = parseProductName(parser, statement.directive == Directive::Card);
  parser.expectEnd();
  if (product_ && product_->contradicts(named))
    throw SyntaxError{statement.operands, formatText("an earlier {} says otherwise",
                                                     product_->card ? ".card" : ".arch")};
  product_ = product_.value_or(named).overriddenBy(named);
  builder_.setProduct(*product_);
}

void DeclarationParser::parseSetting(const Statement &statement, OperandParser &parser) {
  int64_t value = 0;
  if (statement.directive == Directive::Ranks)
    value = parser.parseInteger("the number of ranks", 1, maxRanks);
  else if (statement.directive == Directive::Blocks)
    value = parser.parseInteger();
  else if (statement.directive == Directive::Shapes)
    parser.parseWordIndex("loose", "kind of shape check");
  else
    parser.parseWordIndex("unbounded", "kind of scratch");
  parser.expectEnd();
  if (settings_.try_emplace(statement.directive, value).first->second != value)
    throw SyntaxError{statement.operands,
                      formatText("an earlier {} says otherwise", nameOf(statement.directive))};
  if (statement.directive == Directive::Ranks) {
    builder_.setRanks(static_cast<uint32_t>(value));
  } else if (statement.directive == Directive::Shapes) {
    builder_.setLooseShapes();
  } else if (statement.directive == Directive::Scratch) {
    builder_.setUnboundedScratch();
  } else if (value >= 1 && value <= maxBlocks) {
    builder_.setBlocks(static_cast<uint32_t>(value));
  } else {
    throw SyntaxError{statement.operands,
                      formatText("the number of blocks must be at least 1 and at most {}, not {}",
                                 maxBlocks, value),
                      value < 1 ? "" : "within that, --limit cores=N bounds the whole machine"};
  }
}

void DeclarationParser::parseDeclaration(const Statement &statement, OperandParser &parser) {
  switch (statement.directive) {
  case Directive::Global:
    return parseGlobal(parser, statement.location);
  case Directive::Tile:
    return parseTile(parser, statement.location);
  case Directive::View:
    return parseView(parser);
  case Directive::Event:
    return parseEvent(parser, statement.location);
  case Directive::Private:
    return; // PrivateParser takes it.
  case Directive::Fifo:
    return parseFifo(parser, statement.location);
  default:
    do
      parser.parseDestination();
    while (parser.accept(","));
    parser.expectEnd();
  }
}

std::string DeclarationParser::parseNewLocal(OperandParser &parser) const {
  const Token name = parser.expect(Token::Kind::Local, "a name that starts with %");
  if (const Symbol *symbol = names_.findLocal(name))
    throw SyntaxError{name.text,
                      formatText("{} is already defined, as {}", name.text, kindOf(*symbol))};
  parser.expect(",");
  return name.content();
}

void DeclarationParser::parseGlobal(OperandParser &parser, LocationId location) {
  const Token name = parser.expect(Token::Kind::Name, "the name of the tensor, without %");
  Global global{.name = name.content(), .location = location};
  if (names_.symbols.globals.contains(global.name))
    throw SyntaxError{name.text, formatText("tensor {} is already defined", name.text)};
  parser.expect(",");
  global.type = parser.parseType();
  parser.parseList("[]", [&] { global.shape.push_back(parser.parseInteger()); });
  if (parser.accept("="))
    global.initializer = parseInitializer(parser);
  parser.parseOptions(".global", "grow", [&](llvm::StringRef) {
    global.growable = parser.parseWord<bool>("off on", "value of grow=");
  });
  builder_.addGlobal(std::move(global));
}

Initializer DeclarationParser::parseInitializer(OperandParser &parser) const {
  using Kind = Initializer::Kind;
  Initializer initializer{Kind::Fill};
  auto readArgument = [&] { initializer.arguments.push_back(parser.parseInitialValue()); };
  const Token first = parser.peek();
  const bool isCall = first.kind == Token::Kind::Name && parser.peekSecond().is("(");
  if (first.is("{")) {
    initializer.kind = Kind::List;
    parser.parseList("{}", readArgument);
  } else if (isCall && !first.text.contains('_')) {
    const bool isRandom = parser.parseWord<bool>("iota random", "initialiser");
    initializer.kind = isRandom ? Kind::Random : Kind::Iota;
    parser.parseList("()", readArgument);
    if (initializer.arguments.size() != (isRandom ? 3 : 2))
      throw SyntaxError{parser.since(first), isRandom ? "expected random(seed, low, high)"
                                                      : "expected iota(start, step)"};
  } else if (!names_.constants.contains(first.text) && parser.acceptKeyword("undef")) {
    initializer.kind = Kind::Undefined;
  } else {
    readArgument();
  }
  return initializer;
}

void DeclarationParser::parseTile(OperandParser &parser, LocationId location) {
  TileDecl tile{.name = parseNewLocal(parser), .location = location};
  const auto space = parser.parseWord<Space>(spaceWords, "buffer");
  parser.expect(",");
  const ElementType element = parser.parseType();
  tile.valid = parseExtent(parser);
  TileType &type = tile.type = usualTileType(names_.module.profile(), space, element, tile.valid);
  bool isPlaced = true;
  parser.parseOptions(".tile", "count at valid layout pad pad_bits fractal compact within",
                      [&](llvm::StringRef key) {
                        if (key == "count") {
                          tile.count =
                              static_cast<uint32_t>(parser.parseInteger("count=", 1, highestCount));
                        } else if (key == "at") {
                          isPlaced = false;
                          if (!parser.acceptKeyword("none"))
                            tile.address = parser.parseInteger();
                        } else if (key == "valid") {
                          tile.valid = parseExtent(parser);
                        } else if (key == "layout") {
                          type.layout = parser.parseWord<Layout>(layoutWords, "layout");
                        } else if (key == "pad") {
                          parsePad(parser, type);
                        } else if (key == "pad_bits") {
                          parsePadBits(parser, type);
                        } else if (key == "fractal") {
                          type.fractalBytes = parser.parseInteger();
                        } else if (key == "compact") {
                          type.compaction =
                              parser.parseWord<Compaction>(compactionWords, "compact mode");
                        } else {
                          type.pitch = parseExtent(parser);
                        }
                      });
  if (isPlaced)
    builder_.addPlacedTile(std::move(tile));
  else
    builder_.addTile(std::move(tile));
}

void DeclarationParser::parseView(OperandParser &parser) {
  ViewDecl view{.name = parseNewLocal(parser)};
  view.type = parser.parseType();
  parser.parseOptions(".view", "dims layout", [&](llvm::StringRef key) {
    if (key == "dims")
      view.dimensions = static_cast<uint8_t>(parser.parseInteger("dims=", 1, maxDimensions));
    else
      view.layout = parser.parseWord<Layout>(layoutWords, "layout");
  });
  builder_.addView(std::move(view));
}

void DeclarationParser::parseEvent(OperandParser &parser, LocationId location) {
  EventDecl event{.name = parseNewLocal(parser), .location = location};
  event.from = parser.parsePipe();
  parser.expect(",");
  event.to = parser.parsePipe();
  auto usesSameFlag = [&](const EventDecl &other) {
    return other.from == event.from && other.to == event.to && other.id == event.id;
  };
  const bool choosesId = parser.atEnd();
  while (choosesId && std::ranges::any_of(names_.module.events, usesSameFlag))
    if (++event.id == names_.module.profile().flagIds)
      throw SyntaxError{parser.remaining(), "other events have every flag id of these two pipes",
                        "id= lets events share a flag"};
  parser.parseOptions(".event", "id", [&](llvm::StringRef) {
    event.id = static_cast<uint8_t>(parser.parseInteger("id=", 0, UINT8_MAX));
  });
  builder_.addEvent(std::move(event));
}

void DeclarationParser::parseFifo(OperandParser &parser, LocationId location) {
  FifoDecl fifo{.name = parseNewLocal(parser), .location = location};
  fifo.direction = parser.parseWord<FifoDirection>(fifoDirectionWords, "direction");
  parser.parseOptions(".fifo", "slot_size slots local_slots flag", [&](llvm::StringRef key) {
    if (key == "slot_size")
      fifo.slotBytes = parser.parseInteger();
    else if (key == "flag")
      fifo.flag = static_cast<uint8_t>(parser.parseInteger("flag=", 0, UINT8_MAX));
    else
      (key == "slots" ? fifo.slots : fifo.localSlots) =
          static_cast<uint32_t>(parser.parseInteger(key.str() + "=", 1, highestCount));
  });
  builder_.addFifo(std::move(fifo));
}

void DeclarationParser::parseExpectation(OperandParser &parser, LocationId location) {
  Expectation expectation{.operand = parser.parseTensor(false), .location = location};
  parser.expect("==");
  auto readValue = [&] { expectation.values.push_back(parser.parseConstant()); };
  if (parser.peek().is("{"))
    parser.parseList("{}", readValue);
  else
    readValue();
  parser.parseOptions(".expect", "rtol atol", [&](llvm::StringRef key) {
    (key == "rtol" ? expectation.rtol : expectation.atol) = parser.parseConstant().toDouble();
  });
  builder_.addExpectation(std::move(expectation));
}

void DeclarationParser::parseCheck(const Statement &statement, OperandParser &parser) {
  if (statement.directive == Directive::Allow) {
    for (Code code : parseFindingCodes(parser.remaining()))
      builder_.allow(code);
  } else if (statement.directive == Directive::Assert) {
    const Token first = parser.peek();
    const bool holds = parser.parseConstant().toDouble() != 0;
    const llvm::StringRef condition = parser.since(first);
    const std::string text = parser.accept(",") ? parser.parseText() : quoteSource(condition);
    parser.expectEnd();
    if (!holds)
      throw SyntaxError{condition, "assertion failed: " + text};
  } else if (parser.peekSecond().kind != Token::Kind::Punctuation &&
             parser.acceptKeyword("finding")) {
    for (Code code : parseFindingCodes(parser.remaining()))
      builder_.expectFinding({code, statement.location});
  } else {
    parseExpectation(parser, statement.location);
  }
}

} // namespace ptovm
