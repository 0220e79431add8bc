#include "tools/session/tolerances.h"

#include "interp/state/fault.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace ptovm {

void Tolerances::Setting::take(llvm::StringRef text) {
  const auto [tensor, number] = text.contains('=') ? parseAssignment(text, "X or NAME=X")
                                                   : std::pair(std::string(), text.str());
  double value = 0;
  if (number.empty() || !llvm::to_float(number, value) || std::isnan(value) || value < 0 ||
      value > most)
    throw Fault(Code::Input,
                formatText("expected {}, not '{}'",
                           most == 1 ? "a share from 0 to 1" : "a number that is not negative",
                           number));
  if (values.try_emplace(tensor, value).first->second == value)
    return;
  if (!tensor.empty())
    throw Fault(Code::Input, formatText("two different values are given for {}", tensor));
  throw Fault(Code::Input,
              "two different values are given, and each would hold for every --compare",
              formatText("give a tensor its own with {} NAME={}", option, number));
}

double Tolerances::Setting::of(const std::string &tensor) const {
  const auto found = values.find(values.contains(tensor) ? tensor : "");
  return found == values.end() ? 0 : found->second;
}

void Tolerances::addOptions(OptionList &options) {
  const auto add = [&](Setting &setting, const char *valueName, const char *help) {
    options
        .add(setting.option, valueName, help,
             [&setting](llvm::StringRef text) { setting.take(text); })
        .repeatable();
  };
  add(relative_, "X", "Relative tolerance of --compare (default 0); NAME=X is one tensor's");
  add(absolute_, "X", "Absolute tolerance of --compare (default 0); NAME=X is one tensor's");
  add(mismatches_, "SHARE", "Share of elements that may differ (default 0); also NAME=SHARE");
}

Tolerance Tolerances::of(const std::string &tensor) const {
  return {relative_.of(tensor), absolute_.of(tensor), mismatches_.of(tensor)};
}

void Tolerances::requireCompared(llvm::function_ref<bool(llvm::StringRef)> isCompared) const {
  for (const Setting *setting : {&relative_, &absolute_, &mismatches_})
    for (const auto &[tensor, value] : setting->values)
      if (!tensor.empty() && !isCompared(tensor))
        throw Fault(Code::Input,
                    formatText("{}: no --compare checks a tensor '{}'", setting->option, tensor));
}

} // namespace ptovm
