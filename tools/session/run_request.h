// What to run a program with, and the options that fill it in. The command line and the API both
// take their options from here.
#pragma once

#include "interp/run/simulation.h"
#include "interp/timing/model/timed_step.h"
#include "tools/session/tolerances.h"

namespace ptovm {

/// `x=FILE`, `x@1=FILE` or `x=FILE:KEY`. A bare archive has no name.
struct TensorArgument {
  std::string name;
  std::optional<RankId> rank;
  /// An output without one is checked like any other, and left for the caller to read.
  std::string path;
  /// In place of the file, which `path` then only names in messages.
  std::optional<TensorFile> contents;
  /// May refuse the tensor for these contents, by throwing a `Fault`.
  std::function<void(const Global &)> checkType;
  std::string key; ///< Of an array in an archive, if that is not the tensor's name.
  /// For a tensor of a device: what no launch has defined yet.
  std::optional<std::vector<ByteRange>> unwritten;

  /// `P=&X` fills an input with each rank's address of `X`.
  bool givesAddresses() const { return !contents && path.starts_with('&'); }
  bool isInArchive() const { return !contents && namesArchive(path); }
  /// The path and the key, as they are typed.
  std::string fileName() const { return key.empty() ? path : path + ":" + key; }
};

/// `--dump LINE=FILE`.
struct DumpRequest {
  std::string line;
  std::string path;
};

struct RunRequest {
  std::string entry; ///< In place of the one that the program was assembled with.
  std::vector<std::pair<std::string, std::string>> arguments;
  std::vector<TensorArgument> inputs;
  std::vector<TensorArgument> comparisons;
  std::vector<TensorArgument> outputs;
  bool isOnDevice = false;         ///< No command can then repeat it.
  bool returnsEveryTensor = false; ///< The caller may read any of them afterwards.
  Tolerances tolerances;
  std::vector<std::string> shows;

  RunOptions run;           ///< All but what follows from the program and the tensors.
  bool hasSchedule = false; ///< One of `--schedule`, `--seed` and `--replay` was given.

  std::vector<DumpRequest> dumps;
  std::string tracePath;
  std::string timelinePath;
  std::optional<std::string> cores; ///< That those two show, as is the next.
  std::optional<TimeSpan> window;
  bool wantsStatistics = false;
  bool wantsTimeReport = false;
  bool wantsTimeline = false; ///< In memory, with or without `timelinePath`.

  /// The program and the options that decide its verdict, as the user gave them.
  std::vector<std::string> words;

  void dropPictures();
  /// A `ptovm run` command for a shell, with `words` and then `schedule`, such as `{"--seed",
  /// "7"}`.
  std::string commandToRepeat(llvm::ArrayRef<std::string> schedule = {}) const;
  /// Gives each finding of another schedule the command that repeats it.
  void addCommandsToRepeat(Diagnostics &findings) const;
};

/// How much of a request a command can honour. Each includes those before it.
enum class RunScope : uint8_t {
  Checks,    ///< The entry, the inputs and what counts as a finding.
  Results,   ///< Tensors to compare or show, and running without the checker.
  SingleRun, ///< One schedule, and the files and statistics of that run.
};

void addArgumentOption(OptionList &options, RunRequest &request);

/// `x` or `x@1`, with no file yet.
TensorArgument parseTensorName(llvm::StringRef operand);

void addRunOptions(OptionList &options, RunRequest &request, RunScope scope);

} // namespace ptovm
