// Runs `ptovm` commands inside the test process.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

namespace ptovm::test {

struct CommandResult {
  int status = 0;
  std::string out;
  std::string err;

  /// `out`, which must be one JSON object.
  llvm::json::Object json() const;
};

/// `runPtovm({"run", "-", "--json"}, source)`. Relative paths start at `folder`, if it is given.
CommandResult runPtovm(const std::vector<std::string> &arguments, std::string input = {},
                       std::string folder = {});

/// Runs `ptovm COMMAND - OPTIONS` with `source` as its standard input.
CommandResult runOnSource(const std::string &command, std::string source,
                          std::vector<std::string> options = {}, std::string folder = {});

} // namespace ptovm::test
