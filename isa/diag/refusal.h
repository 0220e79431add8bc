#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/diag/source_map.h"

#include <exception>
#include <utility>

namespace ptovm {

/// Errors that have source lines to show.
struct Refusal : std::exception {
  Refusal(Diagnostics diagnostics, SourceMap sources)
      : diagnostics(std::move(diagnostics)), sources(std::move(sources)) {}

  Diagnostics diagnostics;
  SourceMap sources;
};

} // namespace ptovm
