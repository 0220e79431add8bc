#include "assembler/text/operand_query.h"

#include "assembler/text/operand_parser.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

TileSlice parseTileSlice(OperandParser &parser, TileId tile) {
  const Token first = parser.next();
  TileSlice slice{tile};
  while (parser.peek().is("[") && slice.subscripts.empty()) {
    const std::vector<Subscript> subscripts = parser.parseSubscripts(true);
    if (subscripts.size() == 1 && subscripts[0].kind == Subscript::Kind::Index && !slice.slot)
      slice.slot = subscripts[0].start;
    else if (subscripts.size() == 2)
      slice.subscripts = subscripts;
    else
      throw SyntaxError{parser.since(first), "a tile takes [slot], [rows, columns] or both"};
  }
  return slice;
}

TensorRef parseCheckedTensor(OperandParser &parser, const Module &module, bool registers) {
  TensorRef tensor = parser.parseTensor(registers);
  const std::optional<std::string> fault = checkSubscripts(module, tensor);
  const auto *id = std::get_if<GlobalId>(&tensor.base);
  const size_t userDimensions = id ? module.globals[*id].userShape.size() : 0;
  if (!fault || tensor.subscripts.size() == userDimensions)
    return tensor;
  throw SyntaxError{{},
                    userDimensions < 2 ? *fault
                                       : formatText("{} takes {} indices or one flat index, not {}",
                                                    module.globals[*id].name, userDimensions,
                                                    tensor.subscripts.size())};
}

TypedOperand parseAnyOperand(OperandParser &parser, const Names &names) {
  const Token first = parser.peek();
  const Symbol *symbol = first.kind == Token::Kind::Local ? names.findLocal(first) : nullptr;
  if (const auto *tile = std::get_if<TileId>(symbol))
    return parseTileSlice(parser, *tile);
  if (std::get_if<EventId>(symbol))
    return names.local<EventId>(parser.next());
  if (std::get_if<FifoId>(symbol))
    return names.local<FifoId>(parser.next());
  const Token second = parser.peekSecond();
  if (first.kind == Token::Kind::Local && !symbol && second.is("["))
    names.local<TileId>(first);
  const bool namesTensor =
      first.kind == Token::Kind::Name &&
      (names.symbols.globals.contains(first.content()) || second.is("[") || second.is("@"));
  if (namesTensor || first.is("[") || std::get_if<ViewId>(symbol))
    return parseCheckedTensor(parser, names.module, true);
  return parser.parseValue();
}

template <typename Result, typename Parse>
llvm::Expected<Result> runQuery(const Module &module, llvm::StringRef text, Parse parse) {
  const Symbols symbols(module);
  Names names(module, symbols);
  names.knowsMachine = true;
  try {
    OperandParser parser(text, names);
    Result result = parse(parser, names);
    parser.expectEnd();
    return result;
  } catch (const SyntaxError &error) {
    return llvm::createStringError(error.message);
  }
}

} // namespace

llvm::Expected<TensorRef> parseShownTensor(const Module &module, llvm::StringRef text) {
  return runQuery<TensorRef>(module, text, [&](OperandParser &parser, const Names &) {
    return parseCheckedTensor(parser, module, false);
  });
}

llvm::Expected<TypedOperand> parseTypedOperand(const Module &module, llvm::StringRef text) {
  return runQuery<TypedOperand>(module, text, parseAnyOperand);
}

} // namespace ptovm
