// `.private` and `.var`.
#pragma once

#include "assembler/text/operand_parser.h"
#include "assembler/text/preprocessor.h"

#include <map>

namespace ptovm {

class PrivateParser {
public:
  PrivateParser(ModuleBuilder &builder, Names &names) : builder_(builder), names_(names) {}

  /// The name and the size. All heads come first, as contents may hold a later object's address.
  void parseHead(const Statement &statement, OperandParser &parser);
  void parseContents(const Statement &statement, OperandParser &parser);
  void parseVariable(OperandParser &parser);

private:
  ModuleBuilder &builder_;
  Names &names_;
  std::map<const Statement *, PrivateId> declared_;
};

} // namespace ptovm
