#include "tools/report/outcome_table.h"

#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <cmath>

namespace ptovm {
namespace {

constexpr size_t longestWholeGlobal = 8;

/// `x[1, 2]@3` for `x@3` and a row-major position.
std::string nameOfElement(llvm::StringRef whole, const Global &global, size_t position) {
  return global.elementText(static_cast<int64_t>(position)) +
         whole.drop_front(global.name.size()).str();
}

bool isNanElement(Scalar value) { return isFloat(value.type) && std::isnan(value.toDouble()); }

bool haveDifferentNans(llvm::ArrayRef<Outcome> outcomes) {
  std::map<std::pair<size_t, size_t>, uint64_t> firstNans;
  for (const Outcome &outcome : outcomes)
    for (const auto &[operand, values] : llvm::enumerate(outcome.memory))
      for (const auto &[element, value] : llvm::enumerate(values))
        if (outcomes.size() > 1 && isNanElement(value) &&
            firstNans.try_emplace({operand, element}, value.bits).first->second != value.bits)
          return true;
  return false;
}

/// A tensor that grows may be shorter in some outcomes.
llvm::ArrayRef<Scalar> elementIfAny(llvm::ArrayRef<Scalar> values, size_t element) {
  return values.drop_front(std::min(element, values.size())).take_front();
}

} // namespace

OutcomeTable::OutcomeTable(const Module &module, const ExploreResult &result, bool abridge)
    : result_(result), showsNanBits_(haveDifferentNans(result.outcomes)) {
  if (result.outcomes.empty())
    return;
  for (const Outcome &outcome : result.outcomes) {
    endWidth_ = std::max(endWidth_, endOf(outcome).size());
    groups_.push_back(outcome.fault ? indexOf(*outcome.fault) + 1 : 0);
  }
  for (const auto &[operand, shown] : llvm::enumerate(result.operands)) {
    size_t length = 0;
    for (const Outcome &outcome : result.outcomes)
      length = std::max(length, outcome.memory[operand].size());
    if (abridge && length > longestWholeGlobal)
      addElementsOf(module.globals[std::get<GlobalId>(shown.operand.base)], operand, length);
    else
      part(columns_.emplace_back(Column{shown.text, operand, std::nullopt}));
  }
}

void OutcomeTable::addElementsOf(const Global &global, size_t operand, size_t length) {
  const std::string &name = result_.operands[operand].text;
  size_t varying = 0;
  for (size_t element = 0; element < length; ++element) {
    const auto first = elementIfAny(result_.outcomes.front().memory[operand], element);
    if (llvm::all_of(result_.outcomes, [&](const Outcome &other) {
          return elementIfAny(other.memory[operand], element) == first;
        }))
      continue;
    const bool tellsApart = part({"", operand, element});
    if (++varying <= longestWholeGlobal || tellsApart)
      columns_.push_back({nameOfElement(name, global, element), operand, element});
    else
      ++hiddenElements_;
  }
  if (varying == 0)
    constant_.push_back(name);
}

bool OutcomeTable::part(const Column &column) {
  std::map<size_t, std::map<std::vector<uint64_t>, size_t>> firstAlike;
  for (const auto &[index, outcome] : llvm::enumerate(result_.outcomes)) {
    std::vector<uint64_t> bits;
    for (const Scalar value : valuesOf(column, outcome))
      bits.push_back(value.bits);
    groups_[index] = firstAlike[groups_[index]].try_emplace(std::move(bits), index).first->second;
  }
  return llvm::any_of(firstAlike, [](const auto &group) { return group.second.size() > 1; });
}

llvm::ArrayRef<Scalar> OutcomeTable::valuesOf(const Column &column, const Outcome &outcome) {
  const llvm::ArrayRef<Scalar> values = outcome.memory[column.operand];
  return column.element ? elementIfAny(values, *column.element) : values;
}

void OutcomeTable::printRow(llvm::raw_ostream &out, const Outcome &outcome) const {
  out << llvm::left_justify(endOf(outcome),
                            columns_.empty() ? 0 : static_cast<unsigned>(endWidth_));
  for (const Column &column : columns_)
    printShown(out << "  ", {column.name, valuesOf(column, outcome)}, [&](Scalar value) {
      return showsNanBits_ && isNanElement(value)
                 ? "nan(0x" + llvm::utohexstr(value.bits, true) + ")"
                 : toString(value);
    });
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
