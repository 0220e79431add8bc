// The folders that ship with the executable or the library. They are found relative to it,
// installed or in a checkout, so either can be moved.
#pragma once

#include <string>

namespace ptovm {

/// What `.include <...>` searches last.
const std::string &standardLibraryFolder();

/// The library that `ptovm cc` links into a host program.
std::string hostRuntimeLibrary();

/// Holds `FAMILY/MNEMONIC.pto` for each instruction.
std::string instructionExamplesFolder();

} // namespace ptovm
