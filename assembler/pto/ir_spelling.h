#pragma once

#include "isa/module/spelling.h"

namespace ptovm {

const Spelling &ptoIrSpelling();

} // namespace ptovm
