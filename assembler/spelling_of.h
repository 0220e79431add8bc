#pragma once

#include "isa/module/spelling.h"
#include "isa/module/split_spelling.h"

namespace ptovm {

/// That of the front end which made the module.
const Spelling &spellingOf(const Module &module);
const SplitSpelling &splitSpellingOf(Language language);

} // namespace ptovm
