#include "assembler/builder/limits.h"

#include "isa/module/module.h"
#include "isa/support/format.h"

#include <algorithm>

namespace ptovm {
namespace {

struct LimitInfo {
  llvm::StringLiteral name; ///< As in `--limit NAME=N`.
  LimitField field;
  uint64_t maximum; ///< How far the option can raise it.
  llvm::StringLiteral summary;
};

llvm::ArrayRef<LimitInfo> allLimits() {
  static constexpr LimitInfo limits[] = {
      {"source-bytes", &ResourceLimits::sourceBytes, uint64_t{1} << 31,
       "bytes of source text, included files too"},
      // The front ends recurse, so the host's stack bounds these two.
      {"nesting", &ResourceLimits::nesting, 2000, "levels of macros, blocks or parentheses"},
      {"include-depth", &ResourceLimits::includeDepth, 1000, "levels of .include"},
      {"expansion", &ResourceLimits::expansion, uint64_t{1} << 28,
       "lines after macros and .rept are expanded"},
      {"tensor-bytes", &ResourceLimits::tensorBytes, maxTensorBytes, "bytes in one tensor"},
      {"cores", &ResourceLimits::cores, uint64_t{1} << 20, "cores over all ranks"},
      {"memory", &ResourceLimits::memoryBytes, INT64_MAX,
       "bytes that a run holds: the GM that it has written, scratchpads, each core's registers, "
       "the checker's records and the REPL's history"},
      {"work", &ResourceLimits::work, INT64_MAX,
       "units of work on the pipes, each about a nanosecond"},
      {"output", &ResourceLimits::outputBytes, INT64_MAX, "bytes of printed text kept in memory"},
  };
  return limits;
}

} // namespace

llvm::Error setLimit(ResourceLimits &limits, llvm::StringRef assignment) {
  auto [name, number] = assignment.split('=');
  std::string names;
  for (const LimitInfo &info : allLimits()) {
    names += formatText("\n  {}: {}", info.name, info.summary);
    if (!name.equals_insensitive(info.name))
      continue;
    uint64_t value = 0;
    if (number.getAsInteger(0, value) || value == 0 || value > info.maximum)
      return llvm::createStringError(formatText(
          "the limit {} takes a number from 1 to {}, not '{}'", info.name, info.maximum, number));
    limits.*info.field = value;
    return llvm::Error::success();
  }
  return llvm::createStringError(
      formatText("there is no limit named '{}'; the limits are:{}", name, names));
}

Diagnostic limitExceeded(const ResourceLimits &limits, LimitField field, llvm::StringRef what) {
  const auto all = allLimits();
  const LimitInfo &info = *std::ranges::find(all, field, &LimitInfo::field);
  return {Code::Assembly, formatText("{} exceeds the limit of {} {}; --limit {}=N raises it", what,
                                     limits.*field, info.summary, info.name)};
}

} // namespace ptovm
