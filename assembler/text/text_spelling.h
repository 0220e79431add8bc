#pragma once

#include "isa/module/spelling.h"

namespace ptovm {

const Spelling &assemblySpelling();

} // namespace ptovm
