// Other ways to run a program than the one that was asked for, each with one thing changed.
#pragma once

#include "tools/session/prepared_run.h"

namespace ptovm::trim {

struct Variation {
  enum class Kind : uint8_t {
    Argument, ///< The module stays as it is.
    Cores,    ///< Only its count of blocks or ranks changes.
    Code,
  };

  Kind kind{};
  std::string subject; ///< Such as `--arg n=` or `--blocks `.
  std::string value;
  AssemblyOptions assembly;
  RunRequest run;
};

/// The options that chose the size of the given run, as they would be typed.
std::string describeGiven(const ProgramRequest &program, const PreparedRun &given);

std::vector<Variation> variationsOf(const ProgramRequest &program, const PreparedRun &given);

} // namespace ptovm::trim
