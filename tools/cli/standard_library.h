#pragma once

#include <string>

namespace ptovm {

/// The folder that `.include <...>` searches last: the one installed with this executable, or else
/// that of the checkout.
const std::string &standardLibraryFolder();

} // namespace ptovm
