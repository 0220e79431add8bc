// One instruction, read as its row of the table says.
#pragma once

#include "assembler/text/operand_parser.h"
#include "assembler/text/preprocessor.h"

namespace ptovm {

struct ParsedInstruction {
  Opcode opcode{};
  /// A label is a `CodeIndex` that the caller has yet to fill in.
  std::vector<Operand> operands;
  std::vector<llvm::StringRef> operandTexts;
  std::vector<AttributeValue> attributes;
};

class InstructionParser {
public:
  InstructionParser(ModuleBuilder &builder, Names &names, const Definitions &definitions);

  ParsedInstruction parse(const Statement &statement);
  /// Declares the views that `view` instructions make, so that a use may stand before them.
  void declareViews(const Expansion &expansion);

private:
  const Mnemonic &mnemonicOf(const Statement &statement);
  void parseOperands(const Statement &statement, ParsedInstruction &parsed);
  void parseOptions(llvm::StringRef text, ParsedInstruction &parsed);
  ViewId defineView(const ParsedInstruction &parsed);

  ModuleBuilder &builder_;
  Names &names_;
  const Definitions &definitions_;
  llvm::StringMap<Mnemonic> mnemonics_;
  /// For each name that only `view` instructions declare, a view for each type that they give it.
  llvm::StringMap<std::vector<ViewId>> madeViews_;
};

} // namespace ptovm
