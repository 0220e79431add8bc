#pragma once

#include "isa/module/spelling.h"

namespace ptovm {

const Spelling &cxxSpelling();

namespace cxx {
/// The set or the wait, with any expression as its id.
std::string pipeFlagCallFor(const SyncStep &step, const std::string &id, const Module &module);
} // namespace cxx

} // namespace ptovm
