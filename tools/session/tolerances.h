// `--rtol`, `--atol` and `--mismatches`, each for every `--compare` or for one tensor.
#pragma once

#include "interp/run/compare.h"
#include "tools/support/options.h"

#include <map>

namespace ptovm {

class Tolerances {
public:
  void addOptions(OptionList &options);

  Tolerance of(const std::string &tensor) const;
  /// Refuses a value for a tensor that is not compared.
  void requireCompared(llvm::function_ref<bool(llvm::StringRef)> isCompared) const;

private:
  struct Setting {
    std::string option;
    double most = 0;
    std::map<std::string, double> values; ///< The value for every tensor is under the empty name.

    void take(llvm::StringRef text);
    double of(const std::string &tensor) const;
  };

  Setting relative_{"--rtol", std::numeric_limits<double>::max()};
  Setting absolute_{"--atol", std::numeric_limits<double>::max()};
  Setting mismatches_{"--mismatches", 1};
};

} // namespace ptovm
