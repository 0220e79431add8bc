// The C++ headers against the instruction table and the vendor's list of instructions.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/scratch_folder.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <ostream>

namespace ptovm::test {

TEST_CASE("the generated C++ header is current") {
  const bool isCurrent = runPtovm({"generate", "cxx"}).out ==
                         contentsOf(sourcePath("stdlib/include/ptovm/tile/vector_generated.h"));
  CHECK_MESSAGE(isCurrent, "run: cmake --build build --target ptovm_docs");
}

TEST_CASE("the tile API declares each of the vendor's instructions") {
  const std::optional<std::string> path = sharedPath("reference/tile-mnemonics.txt");
  if (!path)
    return;
  const std::string text = contentsOf(*path);
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(text, names);
  std::string source = "#include <pto/pto-inst.hpp>\n"
                       "namespace api { using namespace pto; using namespace pto::comm; }\n"
                       "__global__ void kernel() { pipe_barrier(PIPE_ALL); }\n";
  for (llvm::StringRef name : names) {
    // PTO IR alone has these two.
    if (name == "sethf32mode" || name == "settf32mode")
      continue;
    const char *scope = name.consume_front("comm.") ? "pto::comm" : "api";
    source += formatText("using {}::{};\n", scope, name.upper());
  }
  const ScratchFolder folder;
  const std::string file = folder.write("names.cpp", source);
  for (const char *arch : {"a2a3", "a5"}) {
    const CommandResult result = runPtovm({"run", file, "--arch", arch});
    CHECK_MESSAGE(result.status == 0, result.out, result.err);
  }
}

} // namespace ptovm::test
