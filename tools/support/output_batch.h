#pragma once

#include "interp/io/files.h"
#include "tools/support/surroundings.h"

#include <vector>

namespace ptovm {

/// The files of one run. None is replaced until all have been written.
class OutputBatch {
public:
  explicit OutputBatch(const Surroundings &surroundings) : surroundings_(surroundings) {}

  /// The file waits for `commit`; `-` is `Surroundings::out`.
  void add(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);
  /// The same for a file that is not written from start to end.
  void addSeekable(llvm::StringRef path, llvm::function_ref<void(llvm::raw_pwrite_stream &)> write);
  /// One that has been written already.
  void add(std::unique_ptr<OutputFile> file);
  void commit();

private:
  const Surroundings &surroundings_;
  std::vector<std::unique_ptr<OutputFile>> files_;
};

} // namespace ptovm
