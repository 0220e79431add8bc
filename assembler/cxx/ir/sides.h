// Compiles a file for each kind of core that it tells apart.
#pragma once

#include "assembler/cxx/ir/compiled_file.h"

namespace ptovm::cxx {

struct Sides {
  /// Each is null if `--core` leaves it out. Both are one file if no macro tells them apart.
  std::shared_ptr<CompiledFile> vector;
  std::shared_ptr<CompiledFile> cube;
  bool hasCoreGuards = false;
  /// The user's files, whether or not they hold code; with `errors`, also their sites.
  SourceMap sources;
  Diagnostics errors;
};

Sides compileSides(const Unit &unit, const AssemblyOptions &options);

} // namespace ptovm::cxx
