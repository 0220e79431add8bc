// What goes into a front end, and what comes out.
#pragma once

#include "assembler/builder/limits.h"
#include "isa/module/module.h"

namespace ptovm {

/// What the command line can override.
struct AssemblyOptions {
  std::optional<Arch> arch;
  std::optional<uint32_t> ranks;
  std::optional<uint32_t> blocks;
  std::optional<SyncMode> sync;
  std::vector<std::pair<std::string, std::string>> defines; ///< `-D NAME=EXPRESSION`.
  std::vector<std::string> includeFolders;                  ///< Searched in order.
  std::string standardLibrary;                              ///< The folder that is searched last.
  ResourceLimits limits;
};

struct Assembly {
  /// Fit to run only if `ok`. Its source map always holds the sites of the diagnostics.
  Module module;
  Diagnostics diagnostics;

  bool ok() const { return !hasError(diagnostics); }
};

} // namespace ptovm
