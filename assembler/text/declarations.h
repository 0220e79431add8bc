// The directives that hold for the whole file, wherever they stand.
#pragma once

#include "assembler/text/operand_parser.h"
#include "assembler/text/preprocessor.h"

#include <map>

namespace ptovm {

class DeclarationParser {
public:
  DeclarationParser(ModuleBuilder &builder, Names &names) : builder_(builder), names_(names) {}

  /// `.arch` and `.card`.
  void parseProduct(const Statement &statement, OperandParser &parser);
  /// `.ranks`, `.blocks`, `.shapes` and `.scratch`.
  void parseSetting(const Statement &statement, OperandParser &parser);
  /// `.global`, `.tile`, `.view`, `.event`, `.fifo` and `.reg`.
  void parseDeclaration(const Statement &statement, OperandParser &parser);
  /// `.expect`, `.allow` and `.assert`.
  void parseCheck(const Statement &statement, OperandParser &parser);

private:
  std::string parseNewLocal(OperandParser &parser) const;
  void parseGlobal(OperandParser &parser, LocationId location);
  Initializer parseInitializer(OperandParser &parser) const;
  void parseTile(OperandParser &parser, LocationId location);
  void parseView(OperandParser &parser);
  void parseEvent(OperandParser &parser, LocationId location);
  void parseFifo(OperandParser &parser, LocationId location);
  void parseExpectation(OperandParser &parser, LocationId location);

  ModuleBuilder &builder_;
  Names &names_;
  std::optional<Product> product_;
  std::map<Directive, int64_t> settings_;
};

} // namespace ptovm
