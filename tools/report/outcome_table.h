// The outcomes of `explore` as text, one to a row. No two rows read the same.
#pragma once

#include "tools/session/exploration.h"

namespace ptovm {

class OutcomeTable {
public:
  /// With `abridge`, the operands are whole globals, and a row shows of a long one only the first
  /// elements that vary, and then those that it takes to tell the outcomes apart.
  OutcomeTable(const Module &module, const ExploreResult &result, bool abridge);

  void printRow(llvm::raw_ostream &out, const Outcome &outcome) const;
  /// Says what the rows leave out.
  void printFooter(llvm::raw_ostream &out) const;

private:
  struct Column {
    std::string name;
    size_t operand = 0;
    std::optional<size_t> element; ///< Empty for all.
  };

  static llvm::ArrayRef<Scalar> valuesOf(const Column &column, const Outcome &outcome);
  /// Parts the outcomes that the columns so far leave alike. False if it parts none.
  bool part(const Column &column);
  void addElementsOf(const Global &global, size_t operand, size_t length);

  const ExploreResult &result_;
  std::vector<Column> columns_;
  std::vector<size_t> groups_; ///< Outcomes that read the same so far have the same number.
  std::vector<std::string> constant_;
  size_t hiddenElements_ = 0;
  size_t endWidth_ = 0;
  bool showsNanBits_ = false; ///< The outcomes hold NaNs that differ.
};

} // namespace ptovm
