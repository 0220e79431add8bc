// The C++ headers against the instruction table and the vendor's list of instructions.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {

TEST_CASE("the generated C++ header is current") {
  const bool isCurrent = runPtovm({"generate", "cxx"}).out ==
                         contentsOf(sourcePath("stdlib/include/ptovm/tile/vector_generated.h"));
  CHECK_MESSAGE(isCurrent, "run: cmake --build build --target ptovm_docs");
}

} // namespace ptovm::test
