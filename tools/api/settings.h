// Settings become requests through the options of the command line, so the two cannot differ.
#pragma once

#include "tools/api/access.h"
#include "tools/session/exploration.h"

namespace ptovm::api {

/// Appends the options that they stand for to `words`.
AssemblyOptions assemblyOptionsOf(const AssemblySettings &settings,
                                  std::vector<std::string> &words);

/// `command` is `run`, `explore` or `fix`. Only `explore` has a `search`.
RunRequest requestOf(const Program &program, const RunSettings &settings, llvm::StringRef command,
                     RunScope scope, ExploreRequest *search = nullptr);

RawTensor rawTensorOf(const Values &values);

} // namespace ptovm::api
