// Each program is right as written. A test takes out the lines that end in a mark such as `;A`.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::test {
namespace {

/// With no `marks`, it only takes the marks off.
std::string withoutLines(llvm::StringRef source, llvm::StringRef marks) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    const auto [statement, mark] = line.split(" ;");
    if (mark.empty() || !marks.contains(mark))
      kept += statement.str() + "\n";
  }
  return kept;
}

struct Reported {
  std::string code;
  std::string help;
  std::optional<int64_t> cause;
};

std::vector<Reported> reportOf(const std::string &source, std::vector<std::string> options = {},
                               const std::string &command = "run") {
  options.emplace_back("--json");
  const llvm::json::Object json = runOnSource(command, source, std::move(options)).json();
  std::vector<Reported> findings;
  for (const llvm::json::Value &value : *json.getArray("findings")) {
    const llvm::json::Object &finding = *value.getAsObject();
    findings.push_back({finding.getString("code")->str(), finding.getString("help")->str(),
                        finding.getInteger("cause")});
  }
  return findings;
}

/// The codes of the findings that follow from no other.
std::string leadingCodesOf(llvm::ArrayRef<Reported> findings) {
  std::vector<std::string> codes;
  for (const Reported &finding : findings)
    if (!finding.cause)
      codes.push_back(finding.code);
  return llvm::join(codes, " ");
}

bool followsFromFirst(llvm::ArrayRef<Reported> findings, llvm::StringRef code) {
  return llvm::any_of(findings, [&](const Reported &finding) {
    return finding.code == code && finding.cause == 0;
  });
}

/// For each mark in turn, and then for `together`: the report has one cause for each lost mark,
/// and `fix` gives back the very text.
void checkRestored(llvm::StringRef source, llvm::StringRef marks, llvm::StringRef together = {},
                   std::vector<std::string> options = {}) {
  const std::string whole = withoutLines(source, "");
  REQUIRE(reportOf(whole, options).empty());
  std::vector<llvm::StringRef> losses;
  losses.reserve(marks.size() + 1);
  for (size_t mark = 0; mark < marks.size(); ++mark)
    losses.push_back(marks.substr(mark, 1));
  if (!together.empty())
    losses.push_back(together);
  for (const llvm::StringRef lost : losses) {
    const std::string faulty = withoutLines(source, lost);
    INFO(lost.str(), runOnSource("run", faulty, options).err);
    const std::vector<Reported> findings = reportOf(faulty, options);
    CHECK(llvm::count_if(findings, [](const Reported &finding) { return !finding.cause; }) ==
          static_cast<ptrdiff_t>(lost.size()));
    std::vector<std::string> toOutput = options;
    toOutput.insert(toOutput.end(), {"-o", "-"});
    CHECK(runOnSource("fix", faulty, toOutput).out == whole);
  }
}

constexpr llvm::StringLiteral straightCode = R"(.global x, f32[2, 8] = 2
.global y, f32[2, 8]
.tile %t, vec, f32[1, 8], count=2
    tload %t[0], x[0, 0]
    set_flag mte2, v, 0 ;A
    wait_flag mte2, v, 0 ;B
    tmuls %t[0], %t[0], 3
    set_flag v, mte3, 0 ;C
    wait_flag v, mte3, 0 ;D
    tstore y[0, 0], %t[0]
    tload %t[1], x[1, 0]
    set_flag mte2, v, 0 ;E
    wait_flag mte2, v, 0 ;F
    tmuls %t[1], %t[1], 5
    set_flag v, mte3, 1 ;G
    wait_flag v, mte3, 1 ;H
    tstore y[1, 0], %t[1]
.expect y[0, 0] == 6
.expect y[1, 0] == 10)";

TEST_CASE("causes: straight code that uses one id twice") {
  checkRestored(straightCode, "ABCDEFGH", "BH");
  checkRestored(straightCode, "", "BF");
  checkRestored(straightCode, "", "CF");
}

TEST_CASE("causes: a double buffer, its first tokens and its last waits") {
  checkRestored(R"(.param ROWS = 6
.blocks 3
.global x, f32[3, ROWS, 8] = 1
.global y, f32[3, ROWS, 8]
.tile %t, vec, f32[1, 8], count=2
    set_flag mte3, mte2, 0 ;A
    set_flag mte3, mte2, 1 ;A
.for %i, 0, ROWS
    and %slot, %i, 1
    wait_flag mte3, mte2, %slot ;B
    tload %t[%slot], x[%block, %i, 0]
    set_flag mte2, mte3, %slot ;C
    wait_flag mte2, mte3, %slot ;D
    tstore y[%block, %i, 0], %t[%slot]
    set_flag mte3, mte2, %slot ;E
.endfor
    wait_flag mte3, mte2, 0 ;F
    wait_flag mte3, mte2, 1 ;F)",
                "ABCDEF", "DF");
}

TEST_CASE("causes: a loop that fetches ahead, in all rounds but its last") {
  checkRestored(R"(.global x, f32[5, 8] = 1
.tile %t, vec, f32[1, 8], count=5
    tload %t[0], x[0, 0]
    set_flag mte2, v, 0 ;A
.for %i, 0, 5
    add %ahead, %i, 1
    rem %this, %i, 2
    rem %next, %ahead, 2
    bge %ahead, 5, fetched
    tload %t[%ahead], x[%ahead, 0]
    set_flag mte2, v, %next ;B
fetched:
    wait_flag mte2, v, %this ;C
    tmuls %t[%i], %t[%i], 2
.endfor)",
                "ABC");
  checkRestored(R"(!tile = !pto.tile_buf<vec, 1x8xf32>
!row = !pto.partition_tensor_view<1x8xf32>
func.func @ahead(%x: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %t = pto.alloc_tile : !tile
  pto.set_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID0>]
  scf.for %i = %c0 to %c4 step %c1 {
    %this = arith.andi %i, %c1 : index
    %next = arith.xori %this, %c1 : index
    %more = arith.cmpi slt, %i, %c3 : index
    pto.barrier <PIPE_MTE2>
    scf.if %more {
      pto.tload ins(%x : !row) outs(%t : !tile)
      pto.set_flag_dyn[<PIPE_MTE2>, <PIPE_V>, %next] ;A
    }
    pto.wait_flag_dyn[<PIPE_MTE2>, <PIPE_V>, %this]
  }
  return
})",
                "A", {}, {"--allow", "input"});
}

TEST_CASE("fix: it restores any number of the waits of a double buffer") {
  const llvm::StringRef inRegisters = R"(.global x, f32[4, 8] = 1
.global y, f32[4, 8]
.tile %t, vec, f32[1, 8], count=2
    set_flag mte3, mte2, 0
    set_flag mte3, mte2, 1
.for %i, 0, 4
    and %slot, %i, 1
    wait_flag mte3, mte2, %slot ;A
    tload %t[%slot], x[%i, 0]
    set_flag mte2, mte3, %slot
    wait_flag mte2, mte3, %slot ;B
    tstore y[%i, 0], %t[%slot]
    set_flag mte3, mte2, %slot
.endfor
    wait_flag mte3, mte2, 0 ;C
    wait_flag mte3, mte2, 1 ;D)";
  const llvm::StringRef unrolled = R"(.global x, f32[4, 8] = 1
.global y, f32[4, 8]
.tile %t, vec, f32[1, 8], count=2
    set_flag mte3, mte2, 0
    set_flag mte3, mte2, 1
.for %i, 0, 4, 2
    wait_flag mte3, mte2, 0 ;A
    tload %t[0], x[%i, 0]
    set_flag mte2, mte3, 0
    wait_flag mte3, mte2, 1 ;B
    tload %t[1], x[%i+1, 0]
    set_flag mte2, mte3, 1
    wait_flag mte2, mte3, 0
    tstore y[%i, 0], %t[0]
    set_flag mte3, mte2, 0
    wait_flag mte2, mte3, 1
    tstore y[%i+1, 0], %t[1]
    set_flag mte3, mte2, 1
.endfor
    wait_flag mte3, mte2, 0 ;C
    wait_flag mte3, mte2, 1 ;D)";
  for (const llvm::StringRef source : {inRegisters, unrolled})
    for (const llvm::StringRef lost : {"AC", "AD", "ACD", "BCD", "ABCD"}) {
      const CommandResult fixed = runOnSource("fix", withoutLines(source, lost), {"-o", "-"});
      INFO(lost.str(), fixed.err);
      CHECK(fixed.status == 0);
      CHECK(fixed.out.size() == withoutLines(source, "").size());
    }
}

TEST_CASE("causes: a loop that ran only once still gets its line back") {
  checkRestored(R"(.global x, f32[8] = 1
.global y, f32[8]
.tile %t, vec, f32[1, 8]
    set_flag mte3, mte2, 0 ;A
.for %i, 0, %blocks
    wait_flag mte3, mte2, 0 ;B
    tload %t, x
    set_flag mte2, mte3, 0
    wait_flag mte2, mte3, 0
    tstore y, %t
    set_flag mte3, mte2, 0 ;C
.endfor
    wait_flag mte3, mte2, 0 ;D)",
                "ABCD");
}

TEST_CASE("causes: the body of a macro, a repeat and a function") {
  const std::string declarations = ".global x, f32[3, 8] = 1\n.global y, f32[3, 8]\n"
                                   ".tile %t, vec, f32[1, 8], count=3\n";
  const std::string body = R"(    tload %t[%i], x[%i, 0]
    set_flag mte2, mte3, 0 ;A
    wait_flag mte2, mte3, 0 ;B
    tstore y[%i, 0], %t[%i]
    add %i, %i, 1
)";
  const std::string start = "    mov %i, 0\n";
  checkRestored(declarations + ".macro copy\n" + body + ".endm\n" + start +
                    repeatedText("    copy\n", 3),
                "AB");
  checkRestored(declarations + start + ".rept 3\n" + body + ".endr", "AB");
  checkRestored(declarations + ".func copy\n" + body + "    ret\n.endfunc\n" + start +
                    repeatedText("    call copy\n", 3),
                "AB");
}

TEST_CASE("causes: a wait that stood before a macro stays out of it") {
  checkRestored(R"(.global x, f32[8]
.global y, f32[2, 8]
.tile %t, vec, f32[1, 8]
.macro store row
    tstore y[\row, 0], %t
.endm
    tload %t, x
    set_flag mte2, mte3, 0
    wait_flag mte2, mte3, 0 ;A
    store 0
    store 1)",
                "A");
}

TEST_CASE("causes: an event that is recorded and never awaited") {
  checkRestored(R"(.global x, f32[8]
.global y, f32[8]
.tile %t, vec, f32[1, 8]
.event %loaded, mte2, mte3, id=2
    tload %t, x, record=%loaded
    wait_flag mte2, mte3, 2 ;A
    tstore y, %t)",
                "A");
}

TEST_CASE("causes: an event that is awaited and never recorded") {
  checkRestored(R"(.global x, f32[8]
.global y, f32[8]
.tile %t, vec, f32[1, 8]
.event %loaded, mte2, mte3, id=2
    tload %t, x
    set_flag mte2, mte3, 2 ;A
    tstore y, %t, wait=%loaded)",
                "A");
}

TEST_CASE("causes: buffer mutexes") {
  checkRestored(R"(.arch a5
.global x, f32[4, 8] = 1
.global y, f32[4, 8]
.tile %t, vec, f32[1, 8]
.for %i, 0, 4
    get_buf mte2, 3 ;A
    tload %t, x[%i, 0]
    rls_buf mte2, 3 ;B
    get_buf mte3, 3 ;C
    tstore y[%i, 0], %t
    rls_buf mte3, 3 ;D
.endfor)",
                "ABCD");
}

TEST_CASE("causes: a cross-core flag") {
  checkRestored(R"(.global x, f16[2, 16, 16]
.tile %t, vec, f16[16, 16]
.tile %m, mat, f16[16, 16]
.core vector
    texpands %t, 1
    pipe_barrier all
    tstore x[%sub, 0, 0], %t
    set_cross_core mte3, 2, 5 ;A
.core cube
    wait_cross_core 2, 5 ;B
    tload %m, x[1, 0, 0])",
                "AB");
}

TEST_CASE("causes: PTO IR, with ids in values") {
  checkRestored(R"(!tile = !pto.tile_buf<vec, 1x8xf32>
!row = !pto.partition_tensor_view<1x8xf32>
func.func @copy(%x: !row, %y: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = pto.alloc_tile : !tile
  pto.set_flag[<PIPE_MTE3>, <PIPE_MTE2>, <EVENT_ID0>] ;A
  scf.for %i = %c0 to %c4 step %c1 {
    %0 = arith.andi %i, %c1 : index
    pto.wait_flag[<PIPE_MTE3>, <PIPE_MTE2>, <EVENT_ID0>] ;B
    pto.tload ins(%x : !row) outs(%t : !tile)
    pto.set_flag_dyn[<PIPE_MTE2>, <PIPE_MTE3>, %0] ;C
    pto.wait_flag_dyn[<PIPE_MTE2>, <PIPE_MTE3>, %0] ;D
    pto.tstore ins(%t : !tile) outs(%y : !row)
    pto.set_flag[<PIPE_MTE3>, <PIPE_MTE2>, <EVENT_ID0>] ;E
  }
  pto.wait_flag[<PIPE_MTE3>, <PIPE_MTE2>, <EVENT_ID0>] ;F
  return
})",
                "ABCDEF", {}, {"--allow", "input"});
}

TEST_CASE("causes: another fault is not folded away, even between the same pipes") {
  const std::string faulty = withoutLines(straightCode, "BEF");
  CHECK(leadingCodesOf(reportOf(faulty)) == "flag-misuse pipe-race pipe-race");
  CHECK(leadingCodesOf(reportOf(withoutLines(straightCode, "B") + ".expect y[0, 1] == 7\n")) ==
        "flag-misuse expect");
  CHECK(mentions(runOnSource("run", faulty).err, "3 errors, "));
}

TEST_CASE("causes: wrong values follow from the lost wait, in a run and in a search") {
  const std::string faulty = withoutLines(straightCode, "D");
  const std::vector<Reported> findings = reportOf(faulty, {"--schedule", "lazy"});
  CHECK(leadingCodesOf(findings) == "flag-misuse");
  CHECK(followsFromFirst(findings, "expect"));
  const std::vector<Reported> explored = reportOf(faulty, {}, "explore");
  CHECK(explored[0].help == "insert `wait_flag v, mte3, 0` before line 9");
  CHECK(followsFromFirst(explored, "pipe-race"));
}

TEST_CASE("causes: a script finds every code, and an expected cause hides no error") {
  const std::string faulty = withoutLines(straightCode, "F");
  const std::string expectsCause = faulty + ".expect finding flag-misuse\n";
  const CommandResult unexpected = runOnSource("run", expectsCause);
  CHECK(unexpected.status == 1);
  CHECK(mentions(unexpected.err, "error: mte2 writes"));
  CHECK(runOnSource("run", expectsCause + ".expect finding pipe-race\n").status == 0);

  CHECK(mentions(runOnSource("run", faulty, {"--allow", "flag-misuse"}).err, "error: mte2 writes"));
  CHECK(!followsFromFirst(reportOf(faulty, {"--allow", "pipe-race"}), "pipe-race"));
}

TEST_CASE("causes: one deadlock on many cores is one note") {
  const std::string err =
      runOnSource("run", ".blocks 24\n.global s, i32[1]\n    twait.ge s[0], 1\n").err;
  CHECK(llvm::StringRef(err).count("note:") == 1);
  CHECK(mentions(err, "(and 23 more cores)"));
}

std::string fixedLoads(const std::string &prologue, const std::string &epilogue) {
  std::string source = ".global x, f32[8]\n.tile %t, vec, f32[1, 8], count=20\n" + prologue;
  for (int slot = 0; slot < 20; ++slot)
    source += formatText("tload %t[{}], x\ntmuls %t[{}], %t[{}], 2\n", slot, slot, slot);
  const CommandResult fixed = runOnSource("fix", source + epilogue, {"-o", "-"});
  CHECK(fixed.status == 0);
  return fixed.out;
}

TEST_CASE("fix: it takes an id again wherever that is down") {
  CHECK(llvm::StringRef(fixedLoads("", "")).count("wait_flag mte2, v") == 20);

  std::string sets;
  std::string waits;
  for (const int id : {0, 1, 2, 3, 5}) {
    sets += formatText("set_flag mte2, v, {}\n", id);
    waits += formatText("wait_flag mte2, v, {}\n", id);
  }
  CHECK(llvm::StringRef(fixedLoads(sets, waits)).count("wait_flag mte2, v, 4") == 20);
  CHECK(llvm::StringRef(fixedLoads(".for %i, 0, 5\nset_flag mte2, v, %i\n.endfor\n",
                                   ".for %i, 0, 5\nwait_flag mte2, v, %i\n.endfor\n"))
            .count("wait_flag mte2, v, 5") == 20);
  CHECK(
      llvm::StringRef(fixedLoads(sets + "set_flag mte2, v, 4\n", waits + "wait_flag mte2, v, 4\n"))
          .count("pipe_barrier all") == 20);
}

} // namespace
} // namespace ptovm::test
