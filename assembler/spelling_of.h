#pragma once

#include "isa/module/spelling.h"

namespace ptovm {

/// That of the front end which made the module.
const Spelling &spellingOf(const Module &module);

} // namespace ptovm
