// Test results in the XML that CI servers read.
#pragma once

#include "tools/golden/golden_test.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace ptovm {

void writeJunit(llvm::raw_ostream &out, llvm::ArrayRef<GoldenResult> results);

} // namespace ptovm
