// Diagnostics as a compiler prints them.
#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/diag/source_map.h"

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

/// The message, then each site with its line, caret, actor, macro and include chain and IR origin,
/// then the count and the help. Every line ends in a newline.
void render(llvm::raw_ostream &out, const Diagnostic &diagnostic, const SourceMap &sources,
            bool colour = false);
/// Each in turn, but those that follow from another take only a line for each code, under it.
std::string renderToString(const Diagnostics &diagnostics, const SourceMap &sources,
                           bool colour = false);

} // namespace ptovm
