#include "tools/cli/outcome_table.h"

#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace ptovm {
namespace {

constexpr size_t longestWholeGlobal = 8;

/// `x[1, 2]@3` for `x@3` and a row-major position.
std::string nameOfElement(llvm::StringRef whole, const Global &global, size_t position) {
  return global.elementText(static_cast<int64_t>(position)) +
         whole.drop_front(global.name.size()).str();
}

} // namespace

llvm::StringRef endOf(const Outcome &outcome) {
  return outcome.fault ? llvm::StringRef(infoOf(*outcome.fault).name) : "halted";
}

OutcomeTable::OutcomeTable(const Module &module, llvm::ArrayRef<ShownOperand> operands,
                           bool abridge, llvm::ArrayRef<Outcome> outcomes) {
  if (outcomes.empty())
    return;
  for (const Outcome &outcome : outcomes)
    endWidth_ = std::max(endWidth_, endOf(outcome).size());
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const ShownOperand &shown = operands[operand];
    // A tensor that grows may be longer in some outcomes.
    size_t length = SIZE_MAX;
    for (const Outcome &outcome : outcomes)
      length = std::min(length, outcome.memory[operand].size());
    if (!abridge || length <= longestWholeGlobal) {
      columns_.push_back({shown.text, operand, std::nullopt});
      continue;
    }
    const Global &global = module.globals[std::get<GlobalId>(shown.operand.base)];
    size_t varying = 0;
    for (size_t element = 0; element < length; ++element) {
      const Scalar first = outcomes.front().memory[operand][element];
      if (llvm::all_of(outcomes, [&](const Outcome &other) {
            return other.memory[operand][element] == first;
          }))
        continue;
      if (++varying <= longestWholeGlobal)
        columns_.push_back({nameOfElement(shown.text, global, element), operand, element});
      else
        ++hiddenElements_;
    }
    if (varying == 0)
      constant_.push_back(shown.text);
  }
}

void OutcomeTable::printRow(llvm::raw_ostream &out, const Outcome &outcome) const {
  out << llvm::left_justify(endOf(outcome),
                            columns_.empty() ? 0 : static_cast<unsigned>(endWidth_));
  for (const Column &column : columns_) {
    llvm::ArrayRef<Scalar> values = outcome.memory[column.operand];
    out << "  ";
    printShown(out, {column.name, column.element ? values.slice(*column.element, 1) : values});
  }
  out << '\n';
}

void OutcomeTable::printFooter(llvm::raw_ostream &out) const {
  if (!constant_.empty())
    out << "the same in every outcome: " << llvm::join(constant_, ", ") << '\n';
  if (hiddenElements_ > 0)
    out << "not shown: " << countOf(hiddenElements_, "more element")
        << " that vary; use --show or --json\n";
}

} // namespace ptovm
