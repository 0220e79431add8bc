// `.file`, `.loc` and `#N`: statements that say they come from somewhere else, as those of a
// disassembly do. Assembly errors point at the text itself, and only findings at that other place.
#pragma once

#include "assembler/text/operand_parser.h"
#include "assembler/text/preprocessor.h"

#include <map>

namespace ptovm {

class LocationTable {
public:
  void parseFile(OperandParser &parser);
  void parseLocation(OperandParser &parser);
  /// Takes a closing `#N` off the statement, if the table has such an entry.
  void takeReference(Statement &statement);
  /// Replaces the module's source map with the table, and whatever the table does not cover.
  void applyTo(Module &module) const;

private:
  SourceMap table_;
  std::map<LocationId, LocationId> references_;
};

} // namespace ptovm
