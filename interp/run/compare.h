// `--compare`: a whole tensor against a file.
#pragma once

#include "interp/engine/machine.h"
#include "interp/io/tensor_file.h"

namespace ptovm {

/// A value passes if it is within `absolute + relative * |wanted|`. A NaN matches only a NaN, and
/// an infinity only itself.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  double mismatches = 0; ///< The share of each rank's values that need not pass.
};

struct WantedTensor {
  GlobalId tensor{};
  std::vector<RankId> ranks;
  TensorFile file;
  TensorFile::Fit fit{};
  std::string name; ///< Of the file, for messages.
  Tolerance tolerance;
};

/// For a machine that has finished: an `expect` finding with the number of mismatches, the worst
/// and the first few, on the first rank that fails. Empty if none does.
std::optional<Diagnostic> compareTensor(const Machine &machine, const WantedTensor &wanted);

} // namespace ptovm
