#pragma once

#include <optional>
#include <string>

namespace ptovm::test {

/// A path inside the checkout.
std::string sourcePath(const std::string &relative);

/// A path inside the `shared` folder beside the checkout. If that is absent, it reports a skip.
std::optional<std::string> sharedPath(const std::string &relative);

} // namespace ptovm::test
