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

/// For `CHECK(mentions(text, part))`, which shows both if it fails.
bool mentions(llvm::StringRef text, llvm::StringRef part);

} // namespace ptovm::test
