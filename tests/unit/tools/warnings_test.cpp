// The assembler's warnings are findings like any other.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>
#include <ptovm/ptovm.h>

namespace ptovm::test {
namespace {

constexpr const char *irWithWarning = R"(
func.func @f() attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
  pto.barrier <PIPE_M>
  return
})";

} // namespace

TEST_CASE("every command reports a warning of the assembler once, as text or as JSON") {
  for (const char *command : {"run", "explore", "fix", "asm", "disasm"}) {
    CAPTURE(command);
    const CommandResult text = runPtovm({command, "-"}, irWithWarning);
    CHECK(text.status == 0);
    CHECK(llvm::StringRef(text.err).count("warning: @f") == 1);
    const CommandResult json = runPtovm({command, "-", "--json"}, irWithWarning);
    CHECK(json.json().getArray("findings")->size() == 1);
    CHECK(json.err.empty());
  }
}

TEST_CASE("--strict, --allow and the summary count a warning of the assembler") {
  for (const char *command : {"run", "explore", "fix"}) {
    CAPTURE(command);
    CHECK(runPtovm({command, "-", "--strict"}, irWithWarning).status == 1);
    CHECK(runPtovm({command, "-", "--strict", "--allow", "assembly"}, irWithWarning).status == 0);
  }
  CHECK(mentions(runPtovm({"run", "-"}, irWithWarning).err, ", 1 warning\n"));
  CHECK(mentions(runPtovm({"explore", "-", "--max-steps", "0"}, irWithWarning).err, "warning: @f"));
}

TEST_CASE("the API gives a warning of the assembler with each run") {
  const auto program = api::Program::fromText(irWithWarning);
  const api::Result result = program.run();
  REQUIRE(result.findings().size() == 1);
  CHECK(result.findings()[0].code == "assembly");
  CHECK(result.status() == api::Result::Status::Ok);
  CHECK(program.run({.strict = true}).status() == api::Result::Status::Error);
}

} // namespace ptovm::test
