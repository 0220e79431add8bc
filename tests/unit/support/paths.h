// Finds and reads the files that tests use.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ptovm::test {

/// A path inside the checkout.
std::string sourcePath(const std::string &relative);

/// A path inside the `shared` folder beside the checkout. If that is absent, it reports a skip.
std::optional<std::string> sharedPath(const std::string &relative);

std::string contentsOf(const std::string &path);

/// Sorted, and empty if there is no such folder.
std::vector<std::string> namesIn(const std::string &folder);

} // namespace ptovm::test
