// Tells a file in another language from assembly that has mistakes.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

/// If the main file did not assemble and is mostly not statements, leaves one error that says so.
void foldErrorsOfOtherLanguage(Assembly &assembly);

} // namespace ptovm
