// `.for` and `scf.for` at the ends of the range of i64, against overflow-checked arithmetic.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/Support/MathExtras.h>

namespace ptovm::test {
namespace {

constexpr int64_t quarter = int64_t{1} << 62;
constexpr int64_t bounds[] = {INT64_MIN, INT64_MIN + 3, -1, INT64_MAX - 3, INT64_MAX};
constexpr int64_t steps[] = {INT64_MIN, -quarter, -2, -1, 1, 2, quarter, INT64_MAX};
constexpr int mostRounds = 5;

/// The counter of each round, a line each; empty if there are too many rounds to run.
std::optional<std::string> countersOf(int64_t counter, int64_t stop, int64_t step) {
  std::string lines;
  for (int round = 0; step > 0 ? counter < stop : counter > stop; ++round) {
    if (round == mostRounds)
      return std::nullopt;
    lines += formatText("{}\n", counter);
    if (llvm::AddOverflow(counter, step, counter))
      break;
  }
  return lines;
}

void forEachShortLoop(llvm::function_ref<void(int64_t, int64_t, int64_t, std::string)> visit) {
  for (const int64_t start : bounds)
    for (const int64_t stop : bounds)
      for (const int64_t step : steps)
        if (const std::optional<std::string> counters = countersOf(start, stop, step))
          visit(start, stop, step, *counters);
}

int64_t instructionsOf(const std::string &source) {
  return *runOnSource("run", source, {"--json"}).json().getInteger("instructions");
}

} // namespace

TEST_CASE(".for ends where its next step would wrap") {
  forEachShortLoop([](int64_t start, int64_t stop, int64_t step, const std::string &counters) {
    std::string source = formatText(".equ STOP = {}\n.equ STEP = {}\n", stop, step) +
                         "mov %stop, STOP\nmov %step, STEP\n";
    for (const char *operands : {"STOP, STEP", "%stop, STEP", "STOP, %step", "%stop, %step"})
      source += formatText(".for %i, {}, {}\nprint \"{}\", %i\n.endfor\n", start, operands, "{}");
    INFO(source);
    CHECK(runOnSource("run", source, {"--max-steps", "1000"}).out == repeatedText(counters, 4));
  });
}

TEST_CASE("scf.for ends where its next step would wrap") {
  forEachShortLoop([](int64_t start, int64_t stop, int64_t step, const std::string &counters) {
    if (step < 0)
      return;
    std::string body = formatText("%start = arith.constant {} : index\n"
                                  "%STOP = arith.constant {} : index\n"
                                  "%STEP = arith.constant {} : index\n",
                                  start, stop, step);
    for (const char *operands : {"%STOP step %STEP", "%stop step %STEP", "%stop step %step"})
      body += std::string("scf.for %i = %start to ") + operands +
              " {\npto.print ins(\"%lld\", %i : index)\n}\n";
    INFO(body);
    const CommandResult result =
        runOnSource("run", "func.func @f(%stop: index, %step: index) {\n" + body + "return\n}",
                    {"--max-steps", "1000", "--arg", formatText("stop={}", stop), "--arg",
                     formatText("step={}", step)});
    CHECK(result.out == repeatedText(counters, 3));
  });
}

TEST_CASE("scf.for refuses a step that is not positive at run time too") {
  const std::string source = R"(func.func @f(%step: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %step {
  }
  return
})";
  CHECK(runOnSource("run", source, {"--arg", "step=1"}).status == 0);
  for (const char *argument : {"step=0", "step=-1"})
    CHECK(mentions(runOnSource("run", source, {"--arg", argument}).err, "must be positive"));
}

TEST_CASE("a round with a constant step costs one add and one branch") {
  // Before the rounds: setting the counter and one test, and a copy of a stop in a register.
  CHECK(instructionsOf(".for %i, 0, 640, 64\n.endfor") == 2 + 2 * 10);
  CHECK(instructionsOf(".for %i, -9, %blocks, 2\n.endfor") == 2 + 2 * 5);
  CHECK(instructionsOf("mov %n, 10\n.for %i, 0, %n\n.endfor") == 1 + 3 + 2 * 10);
  CHECK(instructionsOf("mov %n, 0\n.for %i, 10, %n, -1\n.endfor") == 1 + 3 + 2 * 10);
  CHECK(instructionsOf("mov %n, 704\n.for %i, 0, %n, 64\n.endfor") ==
        instructionsOf("mov %n, 640\n.for %i, 0, %n, 64\n.endfor") + 2);
}

TEST_CASE("the counter stays one step after the last round") {
  CHECK(runOnSource("run", R"(
mov %n, 10
.for %i, 0, %n, 4
.endfor
.for %j, 20, %n, 4
.endfor
print "{} {}", %i, %j)")
            .out == "12 20\n");
}

} // namespace ptovm::test
