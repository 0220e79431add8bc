#include "assembler/link/entry.h"
#include "isa/diag/refusal.h"
#include "isa/verify/verifier.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

EntryRequest requestWithInputsOf(int64_t length) {
  return {.inputLength = [length](llvm::StringRef, ElementType) { return length; }};
}

} // namespace

TEST_CASE("a parameter's role gives its value, whatever its name and its uses") {
  const CommandResult run = runOnSource("run", R"(
.entry f
.arg %c, i64*, role=context
.arg %b, i32, role=block
.arg %n, i32, role=blocks
    ldgm.i64 %word, [%c + 16]
    print "{:x} {} {}", %word, %b, %n)",
                                        {"--ranks", "2", "--blocks", "3"});
  CHECK_MESSAGE(run.status == 0, run.err);
  CHECK(mentions(run.out, "200000001 2 3"));
}

TEST_CASE("without a role, no name and no use gives a parameter a value") {
  CHECK(mentions(runOnSource("run", ".entry f\n.arg %__pypto_spmd_block_idx, i32").err,
                 "no --arg gives"));
  CHECK(runOnSource("run", R"(
.entry f
.arg %c, i64*
    ldgm.i64 %word, [%c + 16]
    shr %high, %word, 32
    print "{}", %high)")
            .out == "0\n");
}

TEST_CASE("two entries pair up if the cube one says so") {
  const std::string rest = "\n.core cube\nnop\n.entry g\n.core vector\nnop";
  CHECK(runOnSource("run", ".entry f, paired=on" + rest).status == 0);
  CHECK(mentions(runOnSource("run", ".entry f_aic" + rest).err, "choose one with --entry"));
}

TEST_CASE("a role must suit its parameter") {
  CHECK(mentions(refusalOf(".entry f\n.arg %p, f32*, role=context"), "needs a pointer to i64"));
  CHECK(mentions(refusalOf(".entry f\n.arg %p, i64, role=context"), "needs a pointer to i64"));
  CHECK(mentions(refusalOf(".entry f\n.arg %p, i64*, role=sub"), "needs a scalar"));
}

TEST_CASE("the linked module is verified") {
  Module module = assembleText(".entry f\n.arg %p, f32*");
  try {
    bindEntry(module, requestWithInputsOf(maxTensorBytes));
    FAIL("a tensor beyond the range of its addresses was accepted");
  } catch (const Refusal &refusal) {
    REQUIRE(refusal.diagnostics.size() == 1);
    CHECK(refusal.diagnostics[0].code == Code::Input);
    CHECK(mentions(refusal.diagnostics[0].message, "p is too large"));
  }
}

TEST_CASE("an empty input, and a parameter of any type that is not used, pass the verifier") {
  Module module =
      assembleText("func.func @f(%p: !pto.ptr<f64>, %q: !pto.ptr<f8E5M2>, %s: f8E5M2) { return }");
  EntryRequest request = requestWithInputsOf(0);
  request.arguments = {{"s", "1.5"}};
  CHECK(bindEntry(module, request).size() == 1);
  CHECK(module.globals.size() == 2);
  CHECK(verify(module).empty());
}

TEST_CASE("fix says why an entry cannot be bound") {
  const CommandResult result = runOnSource("fix", "func.func @f(%n: i32) { return }");
  CHECK(result.status == 2);
  CHECK(mentions(result.err, "no --arg gives the value of n"));
}

TEST_CASE("a parameter that takes the count of blocks must have room for it") {
  const auto statusWith = [](const char *role, const char *blocks) {
    return runOnSource("run", std::string(".entry f\n.arg %i, u8, role=") + role + "\nnop",
                       {"--blocks", blocks})
        .status;
  };
  CHECK(statusWith("blocks", "255") == 0);
  CHECK(statusWith("blocks", "256") == 2);
  CHECK(statusWith("block", "256") == 0);
  CHECK(statusWith("block", "257") == 2);
}

} // namespace ptovm::test
