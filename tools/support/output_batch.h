#pragma once

#include "interp/io/files.h"
#include "tools/support/surroundings.h"

#include <list>

namespace ptovm {

/// The files of one run. None is replaced until all have been written.
class OutputBatch {
public:
  explicit OutputBatch(const Surroundings &surroundings) : surroundings_(surroundings) {}

  /// The file waits for `commit`; `-` is `Surroundings::out`.
  void add(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);
  void commit();

private:
  const Surroundings &surroundings_;
  std::list<OutputFile> files_;
};

} // namespace ptovm
