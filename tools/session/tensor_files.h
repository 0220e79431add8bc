// The files behind `--in` and `--compare`. Each is opened once, since a pipe cannot be read twice.
#pragma once

#include "interp/io/tensor_archive.h"
#include "tools/session/run_request.h"
#include "tools/support/surroundings.h"

namespace ptovm {

class TensorFiles {
public:
  /// `surroundings` must outlive it.
  explicit TensorFiles(const Surroundings &surroundings) : surroundings_(surroundings) {}

  TensorFile of(const TensorArgument &argument);
  const TensorArchive &archiveAt(const std::string &path);
  /// Puts in place of each bare archive an argument for each of the `tensors` that it holds, unless
  /// another argument names that. `option` is for messages.
  void expandBareArchives(std::vector<TensorArgument> &arguments, llvm::StringRef option,
                          llvm::ArrayRef<std::string> tensors);
  /// Throws if one has changed.
  void requireUnchanged() const;

private:
  const Surroundings &surroundings_;
  std::map<std::string, TensorArchive> archives_;                   ///< By their paths as typed.
  std::map<std::pair<std::string, std::string>, TensorFile> files_; ///< And by their keys.
};

} // namespace ptovm
