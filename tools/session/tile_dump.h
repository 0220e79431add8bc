// `--dump`: the tiles of one line after each time that it runs. They go to the file at once, so
// memory does not grow with the run.
#pragma once

#include "assembler/builder/limits.h"
#include "interp/engine/machine.h"
#include "interp/io/files.h"
#include "interp/io/npz.h"

#include <llvm/ADT/DenseSet.h>

namespace ptovm {

class TileDump {
public:
  /// `line` is `LINE` or `FILE:LINE`, and is refused unless it works on a tile.
  TileDump(const Module &module, llvm::StringRef line, std::string path,
           const ResourceLimits &limits);

  /// Throws a `limit` fault once the file is as large as a tensor may be.
  void note(const Machine &machine, const event::Completed &completion);
  std::unique_ptr<OutputFile> finish();

private:
  llvm::DenseSet<CodeIndex> instructions_;
  std::map<CoreId, uint64_t> counts_;
  ResourceLimits limits_;
  std::unique_ptr<OutputFile> file_;
  NpzWriter writer_;
};

} // namespace ptovm
