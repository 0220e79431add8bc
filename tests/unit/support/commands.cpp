#include "tests/unit/support/commands.h"

#include "tools/cli/command.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {

llvm::json::Object CommandResult::json() const {
  llvm::Expected<llvm::json::Object> object = [&]() -> llvm::Expected<llvm::json::Object> {
    llvm::Expected<llvm::json::Value> value = llvm::json::parse(out);
    if (!value)
      return value.takeError();
    if (!value->getAsObject())
      return llvm::createStringError("not an object");
    return std::move(*value->getAsObject());
  }();
  if (!object)
    FAIL(llvm::toString(object.takeError()), " in: ", out, err);
  return std::move(*object);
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

bool mentions(llvm::StringRef text, llvm::StringRef part) {
  if (text.contains(part))
    return true;
  MESSAGE("there is no '", part.str(), "' in:\n", text.str());
  return false;
}

} // namespace ptovm::test
