// Tells the user's files from ptovm's headers and the system's.
#pragma once

#include "isa/diag/source_map.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace ptovm::cxx {

class UserFiles {
public:
  explicit UserFiles(SourceMap sources) : sources_(std::move(sources)) {}

  /// Null for a file that is not the user's.
  const SourceFile *find(const llvm::DIFile *file) const;
  const SourceFile &main() const { return sources_.files.front(); }

private:
  SourceMap sources_;
  mutable llvm::DenseMap<const llvm::DIFile *, const SourceFile *> known_;
};

} // namespace ptovm::cxx
