#include "tests/unit/support/commands.h"

#include "tests/unit/support/text.h"
#include "tools/cli/command.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {

llvm::json::Object CommandResult::json() const {
  INFO(err);
  return parseJsonObject(out);
}

CommandResult runPtovm(const std::vector<std::string> &arguments, std::string input,
                       std::string folder) {
  CommandResult result;
  llvm::raw_string_ostream out(result.out);
  llvm::raw_string_ostream err(result.err);
  Console console{out, err, std::move(input), std::move(folder)};
  result.status = static_cast<int>(runCommandLine(arguments, console));
  return result;
}

CommandResult runOnSource(const std::string &command, std::string source,
                          std::vector<std::string> options, std::string folder) {
  options.insert(options.begin(), {command, "-"});
  return runPtovm(options, std::move(source), std::move(folder));
}

} // namespace ptovm::test
