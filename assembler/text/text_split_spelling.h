#pragma once

#include "isa/module/split_spelling.h"

namespace ptovm {

const SplitSpelling &assemblySplitSpelling();

} // namespace ptovm
