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
  /// The failures of `--compare`. Like `saveOutputs`, it does nothing unless the program finished.
  Diagnostics compare(const Machine &machine) const;
  void saveOutputs(OutputBatch &batch, const Machine &machine) const;

private:
  struct Wanted {
    Buffer buffer;
    TensorFile file;
    TensorFile::Fit fit;
    std::string path;
  };
  struct Saved {
    Buffer buffer;
    TensorFormat format;
    std::string path;
  };

  std::shared_ptr<const Program> program_;
  RunOptions options_;
  std::vector<ShownOperand> shows_;
  std::vector<Wanted> comparisons_;
  Tolerance tolerance_;
  std::vector<Saved> outputs_;
  OutputGuard guard_;
};

} // namespace ptovm
