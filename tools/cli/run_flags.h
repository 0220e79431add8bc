// The options of every command that executes a program.
#pragma once

#include "interp/run/entry.h"
#include "tools/cli/program_flags.h"
#include "tools/cli/tolerance_flags.h"
#include "tools/support/shell_words.h"

namespace ptovm {

/// `x=FILE` or `x@1=FILE`.
struct TensorFlag {
  std::string name;
  std::optional<RankId> rank;
  std::string path;
};

struct RunFlags {
  ProgramFlags program;
  RunOptions run;     ///< All but the tensors.
  EntryRequest entry; ///< Its function and its arguments.
  std::vector<TensorFlag> inputs;
  std::vector<TensorFlag> comparisons;
  std::vector<TensorFlag> outputs;
  ToleranceFlags tolerances;
  std::vector<std::string> shows;
  bool hasSchedule = false; ///< One of `--schedule`, `--seed` and `--replay` was given.

  /// The program, its inputs, the checks, the limit on steps and `--show`.
  void declare(OptionList &options,
               ProgramFlags::Presence presence = ProgramFlags::Presence::Required);
  /// `--schedule`, `--seed`, `--replay` and `--out`, for a command that makes a single run.
  void declareSingleRun(OptionList &options);

  /// A `ptovm run` command for a shell, with the options of `declare` as the user gave them and
  /// then `schedule`, such as `{"--seed", "7"}`.
  std::string commandToRepeat(llvm::ArrayRef<std::string> schedule) const;

  /// Gives each finding of another schedule the command that repeats it.
  void addCommandsToRepeat(Diagnostics &findings) const;
  /// The words of `declare`'s options as the user gave them, for a shell.
  std::string typedOptions() const { return joinForShell(typed_); }

private:
  void declareEntry(OptionList &options);
  void declareTensors(OptionList &options);
  void declareChecks(OptionList &options);
  void setSchedule(ScheduleSpec schedule);

  std::vector<std::string> typed_;
};

} // namespace ptovm
