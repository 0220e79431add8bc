// The four example programs that lie beside the checkout.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>
#include <set>

namespace ptovm::test {
namespace {

std::set<std::string> endsOverSeeds(const std::string &path, const std::string &define,
                                    const std::string &operand) {
  constexpr int seeds = 64;
  std::set<std::string> ends;
  for (int seed = 1; seed <= seeds; ++seed) {
    const std::vector<std::string> words = {"run",    path,    "-D",     define,
                                            "--show", operand, "--seed", std::to_string(seed)};
    const CommandResult result = runPtovm(words);
    CHECK(runPtovm(words).out == result.out);
    ends.insert(result.out.substr(result.out.find('=')));
  }
  return ends;
}

} // namespace

TEST_CASE("the examples run from text, from bytecode and from their disassembly") {
  for (const std::string name : {"handoff", "bypass_after_store", "quant_matmul", "ring_put"}) {
    const std::optional<std::string> path = sharedPath("examples/" + name + ".pto");
    if (!path)
      continue;
    const std::string bytecode = runPtovm({"asm", *path, "-o", "-"}).out;
    const std::string disassembly = runPtovm({"disasm", "-"}, bytecode).out;
    CHECK((runPtovm({"asm", "-", "-o", "-"}, disassembly).out == bytecode));
    for (const std::string &program : {contentsOf(*path), bytecode, disassembly}) {
      const CommandResult result = runPtovm({"run", "-", "--strict"}, program);
      CHECK_MESSAGE(result.status == 0, name, ": ", result.err);
      CHECK(mentions(result.err, "checked, no findings"));
    }
  }
}

TEST_CASE("over seeds the faulty examples sometimes go wrong, and the safe ones never") {
  using Ends = std::set<std::string>;
  if (const std::optional<std::string> path = sharedPath("examples/handoff.pto")) {
    CHECK(endsOverSeeds(*path, "FENCE=0", "out[0]") == Ends{"= 0\n", "= 84\n"});
    CHECK(endsOverSeeds(*path, "FENCE=1", "out[0]") == Ends{"= 84\n"});
  }
  if (const std::optional<std::string> path = sharedPath("examples/bypass_after_store.pto")) {
    CHECK(endsOverSeeds(*path, "STEPS=0", "x[0]") == Ends{"= 1\n", "= 2\n"});
    CHECK(endsOverSeeds(*path, "STEPS=2", "x[0]") == Ends{"= 2\n"});
  }
}

} // namespace ptovm::test
