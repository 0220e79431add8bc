#include "isa/diag/render.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

std::string renderedErrorsOf(llvm::StringRef source, bool colour = false) {
  const Assembly assembly = assemble(source, "a.pto", {});
  return renderToString(assembly.diagnostics, assembly.module.sources, colour);
}

} // namespace

TEST_CASE("an error in a macro underlines the argument and shows the use") {
  CHECK(renderedErrorsOf(".macro put first, v\n  add \\first, \\v, BAD\n.endm\n  put %a, 1") ==
        R"(a.pto:2:19: error: unknown constant 'BAD'
  add \first, \v, BAD
                  ^~~
a.pto:4:3: note: in macro 'put', used here
  put %a, 1
  ^~~~~~~~~
)");
  CHECK(mentions(renderedErrorsOf(".macro put v\nmov %a, \\v\n.endm\nput 1 + NOPE"),
                 "mov %a, \\v\n        ^~\n"));
}

TEST_CASE("the caret allows for tabs and wide characters") {
  CHECK(mentions(renderedErrorsOf("\tprint \"值 {}\", NOPE ; 注释"),
                 "NOPE ; 注释\n" + std::string(23, ' ') + "^~~~\n"));
}

TEST_CASE("a finding shows each site with its actor, then the count and the help") {
  SourceMap sources;
  const FileId file = sources.files.add({"k.pto"});
  const LocationId read = sources.locations.add({file, 9, 1, 4, "load", {}, "", "model.py:3:1"});
  const LocationId write = sources.locations.add({file, 2, 2, 5, " store"});
  Diagnostic finding(Code::CoreRace, "x[0] is raced for");
  finding.at(read, "reads it here", Actor{RankId{1}, "vector0", "mte2"})
      .at(write, "writes it here", Actor{RankId{0}, "cube0", "fix"})
      .withHelp("order them")
      .count = 3;
  CHECK(renderToString({finding}, sources) == R"(k.pto:9:1: error: x[0] is raced for [core-race]
load
^~~~
note: from model.py:3:1
note: reads it here (rank 1, vector0, pipe mte2)
k.pto:2:2: note: writes it here (rank 0, cube0, pipe fix)
 store
 ^~~~~
note: this happened 3 times
help: order them
)");
}

TEST_CASE("colour appears only when asked for, and a source line cannot bring its own") {
  CHECK(mentions(renderedErrorsOf("bad", true), "\x1B["));
  CHECK(renderedErrorsOf("bad ; \x1B[31m").find('\x1B') == std::string::npos);
}

} // namespace ptovm::test
