// Operands and options, each read as the kind that the instruction table or a directive asks for.
#pragma once

#include "assembler/text/expression_parser.h"

namespace ptovm {

class OperandParser : public ExpressionParser {
public:
  using ExpressionParser::ExpressionParser;

  Operand parseOperand(const OperandSpec &spec);
  /// What follows `key=`.
  Operand parseOptionValue(const AttributeInfo &attribute);
  /// Without `registers`, its subscripts and rank are constants.
  TensorRef parseTensor(bool registers = true);
  /// `[i, a:b, ...]`.
  std::vector<Subscript> parseSubscripts(bool registers);
  /// A register that may be written.
  RegisterId parseDestination();

  /// The position of the next name among `words`. `what` is a noun such as "buffer". An error
  /// lists the `offered` words, by default all.
  size_t parseWordIndex(llvm::StringRef words, llvm::StringRef what, llvm::StringRef offered = {});
  template <typename Enum>
  Enum parseWord(llvm::StringRef words, llvm::StringRef what) {
    return static_cast<Enum>(parseWordIndex(words, what));
  }
  std::string parseText() { return expect(Token::Kind::String, "a text in quotes").content(); }
  Pipe parsePipe() { return parseWord<Pipe>(pipeWords, "pipe"); }
  /// Any type, since the verifier knows why one will not do. An error offers those that the
  /// profile can store, and `others`.
  ElementType parseType(TypeSet others = {});

  /// Reads `key=` options to the end of the statement. `readValue` gets each key as `keys` spells
  /// it. `owner` is the instruction or directive.
  void parseOptions(llvm::StringRef owner, llvm::StringRef keys,
                    llvm::function_ref<void(llvm::StringRef key)> readValue);
  /// Calls `readElement` between the brackets, such as "[]", for each element of a list.
  void parseList(llvm::StringRef brackets, llvm::function_ref<void()> readElement);

private:
  Value parsePlainValue(OperandKind kind);
  TileRef parseTile(bool wantsCell);
  TensorRef parseElement();
  ValueList parseIndexList();
};

} // namespace ptovm
