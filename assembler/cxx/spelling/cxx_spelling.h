#pragma once

#include "isa/module/spelling.h"

namespace ptovm {

const Spelling &cxxSpelling();

} // namespace ptovm
