// Runs Clang on a C++ file, against ptovm's own headers.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm::cxx {

/// What a file is compiled for. It chooses the macros that are defined.
enum class Side : uint8_t { Vector, Cube, Host };

struct Unit {
  std::string path;
  std::string text;     ///< UTF-8. It stands for the file at `path`, which need not exist.
  std::string appendix; ///< Code that is compiled after the last line.
};

struct Compiled {
  /// Unoptimised, with debug information. Empty if there are errors.
  std::string bitcode;
  /// The user's own files that were read, the main one first, under the paths that the debug
  /// information has. Their text is as saved, before any rewriting.
  SourceMap sources;
  Diagnostics errors; ///< Their sites are in `sources`.
};

/// It may run on several threads at once.
Compiled compile(const Unit &unit, Side side, const AssemblyOptions &options);

} // namespace ptovm::cxx
