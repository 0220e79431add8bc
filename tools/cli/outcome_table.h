// The outcomes of `explore` as text, one to a row.
#pragma once

#include "interp/explore/explore.h"
#include "tools/cli/prepared_run.h"

namespace ptovm {

/// `halted`, or the code of the fault.
llvm::StringRef endOf(const Outcome &outcome);

class OutcomeTable {
public:
  /// With `abridge`, the operands are whole globals, and a row shows of a long one only the first
  /// elements that tell outcomes apart.
  OutcomeTable(const Module &module, llvm::ArrayRef<ShownOperand> operands, bool abridge,
               llvm::ArrayRef<Outcome> outcomes);

  void printRow(llvm::raw_ostream &out, const Outcome &outcome) const;
  /// Says what the rows leave out.
  void printFooter(llvm::raw_ostream &out) const;

private:
  struct Column {
    std::string name;
    size_t operand = 0;
    std::optional<size_t> element; ///< Empty for all.
  };

  std::vector<Column> columns_;
  std::vector<std::string> constant_;
  size_t hiddenElements_ = 0;
  size_t endWidth_ = 0;
};

} // namespace ptovm
