#pragma once

#include "interp/io/files.h"
#include "tools/cli/console.h"

#include <list>

namespace ptovm {

/// The files of one run. None is replaced until all have been written.
class OutputBatch {
public:
  explicit OutputBatch(const Console &console) : console_(console) {}

  /// As `Console::save`, but the file waits for `commit`.
  void add(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);
  void commit();

private:
  const Console &console_;
  std::list<OutputFile> files_;
};

} // namespace ptovm
