// A program joined with the files and operands that the options name. Whatever can be refused
// before the run is refused here, by a `Fault` or a `Refusal`.
#pragma once

#include "interp/io/tensor_file.h"
#include "tools/cli/output_batch.h"
#include "tools/cli/output_guard.h"
#include "tools/cli/report.h"
#include "tools/cli/run_flags.h"

namespace ptovm {

struct ShownOperand {
  std::string text; ///< As typed.
  TensorRef operand;
};

class PreparedRun {
public:
  PreparedRun(const RunFlags &flags, const Console &console)
      : PreparedRun(flags, console, flags.program.load(console)) {}
  /// For a program that is already assembled.
  PreparedRun(const RunFlags &flags, const Console &console, Assembly assembly);

  const std::shared_ptr<const Program> &program() const { return program_; }
  const Module &module() const { return program_->module(); }
  const RunOptions &options() const { return options_; }
  llvm::ArrayRef<ShownOperand> shows() const { return shows_; }
  /// Protects every file that the run reads or `--out` writes.
  const OutputGuard &guard() const { return guard_; }

  std::vector<ShownValues> readShows(const Machine &machine) const;
  /// The failures of `--compare`, for a machine that has stopped.
  Diagnostics compare(const Machine &machine) const;
  /// Holds the shapes of the files of `--compare` against the kernel's views, if it observes a run.
  ViewWatch watchComparedFiles() const { return {module(), comparedShapes_}; }
  /// How many `.expect` lines and files a run that finishes is held to.
  size_t expectationCount() const;
  /// Does nothing unless the program finished.
  void saveOutputs(OutputBatch &batch, const Machine &machine) const;
  /// Throws if a file of `--in` or `--compare` has changed. Call it before reporting what was read.
  void requireUnchangedFiles() const;

private:
  struct Saved {
    Buffer buffer;
    TensorFormat format;
    std::string path;
  };

  /// Opens each file once, since a pipe cannot be read twice.
  const TensorFile &fileOf(const TensorFlag &flag, const Console &console);
  void bindProgram(const RunFlags &flags, const Console &console, Module &module);
  void addInputs(const RunFlags &flags, const Console &console, const Module &module);
  void addComparisons(const RunFlags &flags, const Console &console, const Module &module);
  void addOutputs(const RunFlags &flags, const Module &module);

  std::shared_ptr<const Program> program_;
  RunOptions options_;
  std::vector<ShownOperand> shows_;
  std::map<std::string, TensorFile> files_; ///< By their paths as typed.
  std::vector<WantedTensor> comparisons_;
  std::vector<TensorInput> comparedShapes_;
  std::vector<Saved> outputs_;
  OutputGuard guard_;
};

} // namespace ptovm
