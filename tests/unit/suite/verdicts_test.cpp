#include "assembler/pto/translate.h"
#include "tests/unit/support/paths.h"
#include "tools/golden/golden_file.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>
#include <llvm/ADT/STLExtras.h>

namespace ptovm::test {
namespace {

/// The vendor leaves the outcome of these undefined, so their `.expect finding` is all the verdict.
bool hasUndefinedOutcome(llvm::StringRef path, const GoldenFile::Invocation &invocation) {
  return path.ends_with("34-mutex-misuse.pto") ||
         (path.ends_with("38-cross-core-counters.pto") &&
          llvm::is_contained(invocation.options, "SIGNALS=16"));
}

} // namespace

TEST_CASE("no explorer, litmus or PTO IR test relies on its output block alone") {
  size_t judged = 0;
  for (const std::string &path : findGoldenTests(
           {sourcePath("tests/golden"), sourcePath("tests/litmus"), sourcePath("programs")})) {
    const std::string text = contentsOf(path);
    const GoldenFile file(text);
    if (!file.output())
      continue;
    INFO(path);
    const bool isPtoIr = looksLikePtoIr(text) && file.errors().empty();
    CHECK((!isPtoIr || file.statesVerdict()));
    for (const GoldenFile::Invocation &invocation : file.invocations())
      if (isPtoIr || (invocation.command == "explore" && !hasUndefinedOutcome(path, invocation))) {
        CHECK_FALSE(invocation.verdict.empty());
        ++judged;
      }
  }
  CHECK(judged > 100);
}

} // namespace ptovm::test
