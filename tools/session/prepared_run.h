// A program joined with the tensors and operands that a request names. Whatever can be refused
// before the run is refused here, by a `Fault` or a `Refusal`.
#pragma once

#include "tools/session/loaded_program.h"
#include "tools/session/shown_values.h"
#include "tools/session/tensor_files.h"
#include "tools/session/tensor_outputs.h"

namespace ptovm {

class PreparedRun {
public:
  /// `surroundings` must outlive it.
  PreparedRun(const LoadedProgram &loaded, RunRequest request, const Surroundings &surroundings)
      : PreparedRun(loaded, std::move(request), surroundings, TensorFiles(surroundings)) {}
  /// The same request and files for another version of the program. Any schedule but the eager one
  /// is judged alone.
  PreparedRun variant(const LoadedProgram &loaded, const ScheduleSpec &schedule) const;
  /// The same files for another request.
  PreparedRun withRequest(const LoadedProgram &loaded, RunRequest request) const;

  const RunRequest &request() const { return request_; }
  const Surroundings &surroundings() const { return surroundings_; }
  const std::shared_ptr<const Program> &program() const { return program_; }
  const Module &module() const { return program_->module(); }
  const RunOptions &options() const { return options_; }
  Phrasebook phrasebook() const { return {module(), options_.spelling}; }
  llvm::ArrayRef<ShownOperand> shows() const { return shows_; }
  /// Protects every file that the run reads or writes.
  const OutputGuard &guard() const { return guard_; }
  const ResourceLimits &limits() const { return limits_; }
  /// Of printed text. There is a bound only where that is kept in memory.
  uint64_t mostOutputBytes() const {
    return surroundings_.json || surroundings_.keepsOutput ? limits_.outputBytes : UINT64_MAX;
  }

  std::vector<ShownValues> readShows(const Machine &machine) const;
  /// The failures of `--compare`, for a machine that has stopped.
  Diagnostics compare(const Machine &machine) const;
  /// How many `.expect` lines and files a run that finishes is held to.
  size_t expectationCount() const;
  /// Does nothing unless the program finished.
  void saveOutputs(OutputBatch &batch, const Machine &machine) const;
  /// Throws if a file of `--in` or `--compare` has changed. Call it before reporting what was read.
  void requireUnchangedFiles() const { files_.requireUnchanged(); }

private:
  PreparedRun(const LoadedProgram &loaded, RunRequest request, const Surroundings &surroundings,
              TensorFiles files);
  /// Puts an argument for each tensor that it matches in place of each bare archive.
  void expandBareArchives(const LoadedProgram &loaded);
  EntryRequest entryRequestFor(const LoadedProgram &loaded);
  /// The one for `rank`, or for all ranks. Null if the tensor has none, or gets addresses.
  const TensorArgument *inputOf(llvm::StringRef name, std::optional<RankId> rank = {}) const;
  std::optional<ElementType> typeOfFiles(llvm::StringRef name);
  std::vector<int64_t> shapeOfFiles(llvm::StringRef name);
  /// As bytes, if the tensor takes any type and the file has another.
  TensorFile fileFor(const TensorArgument &argument, const Global &tensor);
  void addInputs();
  void addComparisons();
  void addOutputs();
  void addShows();
  Diagnostics findIdleArchives(const Machine &machine) const;

  RunRequest request_;
  const Surroundings &surroundings_;
  std::shared_ptr<const Program> program_;
  RunOptions options_;
  ResourceLimits limits_;
  std::vector<ShownOperand> shows_;
  TensorFiles files_;
  std::vector<WantedTensor> comparisons_;
  /// By the path of a bare `--compare`: its first key that names no tensor.
  std::map<std::string, std::string> unmatchedKeys_;
  TensorOutputs outputs_;
  OutputGuard guard_;
};

} // namespace ptovm
