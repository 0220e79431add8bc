// A line of a program as users name it: `LINE` in its first file, or `FILE:LINE`.
#pragma once

#include "isa/diag/source_map.h"

namespace ptovm {

struct NamedLine {
  FileId file{};
  uint32_t number = 0;
};

/// Empty if the text has another form. Throws a `Fault` if the program cannot have that line,
/// whose message starts with `prefix`.
std::optional<NamedLine> findNamedLine(const SourceMap &sources, llvm::StringRef text,
                                       llvm::StringRef prefix = {});

} // namespace ptovm
