#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>
#include <llvm/Support/Path.h>

#include <ostream>
#include <set>

namespace ptovm::test {

TEST_CASE("every test program comes back whole from its bytecode and from its disassembly") {
  size_t checked = 0;
  size_t fromCxx = 0;
  for (const std::string &path :
       findGoldenTests({sourcePath("tests"), sourcePath("programs")}, CxxTests::Include)) {
    INFO(path);
    std::set<std::string> seen;
    for (const Module &module :
         modulesOfGoldenTest(contentsOf(path), llvm::sys::path::parent_path(path).str(),
                             namesCxx(path) ? path : "")) {
      const std::string bytecode = encode(module);
      if (!seen.insert(bytecode).second)
        continue;
      CHECK((encode(assembleText(bytecode)) == bytecode));
      CHECK((encode(assembleText(disassemble(module))) == bytecode));
      const std::string bare = disassemble(module, Locations::Omit);
      CHECK(disassemble(assembleText(bare), Locations::Omit) == bare);
      ++checked;
      fromCxx += namesCxx(path) ? 1U : 0U;
    }
  }
  CHECK(checked >= allOpcodes().size());
  CHECK(fromCxx >= 40);
}

} // namespace ptovm::test
