#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tools/repl/commands.h"
#include "tools/repl/completion.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace ptovm::test {
namespace {

constexpr llvm::StringLiteral replSample = R"(.blocks 2
.equ WIDTH = 8
.global data, i32[2,8] = iota(0, 1)
.tile %tile, vec, i32[2,8]
.tile %twin, vec, i32[1,8], count=2
    mov %turn, 0
top:
    tload %tile, data
    stgm data[%block, 0], %turn
    add %turn, %turn, 1
    blt %turn, 3, top
)";

struct DrivenRepl {
  std::string text;
  llvm::raw_string_ostream stream{text};
  Repl repl{{compileText(replSample)}, stream};

  std::string say(llvm::StringRef line) {
    repl.execute(line);
    return std::exchange(text, {});
  }
  Digest digest() const {
    Hasher hasher;
    repl.machine().hash(hasher);
    return hasher.finish();
  }
  std::string complete(llvm::StringRef line) const {
    return llvm::join(completeLine(repl.machine(), line).words, " ");
  }
};

std::string scratchPad(std::string script) {
  const CommandResult result = runPtovm({"repl"}, std::move(script));
  CHECK(result.status == 0);
  return result.out + result.err;
}

} // namespace

TEST_CASE("no command or operand ends the REPL, and a refused one changes nothing") {
  constexpr std::array<llvm::StringLiteral, 36> oddities{"",
                                                         "0",
                                                         "1",
                                                         "3",
                                                         "-1",
                                                         "99999999999999999999",
                                                         "18446744073709551615",
                                                         "top",
                                                         "%",
                                                         "%turn",
                                                         "%tile",
                                                         "%tile[",
                                                         "%tile[9, 9]",
                                                         "%tile[1:0, :]",
                                                         "%tile[-9223372036854775807:+1, :]",
                                                         "%twin",
                                                         "%twin[5]",
                                                         "%twin[%turn][0, :]",
                                                         "data",
                                                         "data[0]",
                                                         "data[:, 3]",
                                                         "data[0, 0]@9",
                                                         "data[0, 4:+9223372036854775807]",
                                                         "[%turn + 8]",
                                                         "[0]",
                                                         "@",
                                                         "@1",
                                                         "vector1",
                                                         "8 if",
                                                         "8 if data",
                                                         "8 if 1 / (%turn - 1)",
                                                         ":",
                                                         "/x",
                                                         "\"",
                                                         "\xFF\xFE",
                                                         "((((("};
  std::vector<std::string> verbs{
      "ldgm %v,", "tassign %tile,", "stgm data[0, 0],", "tload %tile,", "jmp",     "call",
      "ret",      "halt",           ".global",          ".core",        "twait.ge"};
  for (const ReplCommand &command : allReplCommands())
    if (command.name() != "quit")
      verbs.push_back(command.name().str());

  DrivenRepl driven;
  std::mt19937 random(4);
  size_t refusals = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string line =
        verbs[random() % verbs.size()] + " " + oddities[random() % oddities.size()].str();
    INFO(line);
    const Digest before = driven.digest();
    if (llvm::StringRef(driven.say(line)).starts_with("error: ")) {
      ++refusals;
      CHECK(driven.digest() == before);
    }
    REQUIRE(!driven.repl.wantsToQuit());
  }
  CHECK(refusals > 300);
}

TEST_CASE("completion offers what fits the place in the line") {
  const DrivenRepl driven;
  CHECK(driven.complete("cho") == "choices choose");
  CHECK(driven.complete("  stgm") == "stgm stgm.bypass");
  CHECK(driven.complete("help unt") == "until");
  CHECK(driven.complete("print %t") == "%tile %turn %twin");
  CHECK(driven.complete("tload %tile, data[%tu") == "%turn");
  CHECK(driven.complete("add %turn, %turn, WI") == "WIDTH");
  CHECK(driven.complete("break t") == "top");
  CHECK(driven.complete("break top if d") == "data");
  CHECK(driven.complete("core ") == "vector0 vector1");
  CHECK(driven.complete(".glo") == ".global");
  CHECK(driven.complete("step ").empty());
}

TEST_CASE("the scratch pad takes its machine from directives") {
  CHECK(mentions(scratchPad(".global x, i32[1] = %rank + 5\n.ranks 3\nprint x[0]@2\n"),
                 "x[0]@2 = 7"));
  CHECK(mentions(scratchPad(".blocks 4\ncore vector3\nprint %block\n"), "%block = 3"));
  CHECK(mentions(scratchPad(".arch a5\n.global x, i32[1]\natomic.add %old, x[0], 4\nprint x[0]\n"),
                 "\nx[0] = 4\n"));
  CHECK(mentions(scratchPad(".tile %a, mat, f16[16,16]\n.core cube\nscratch\n"), "0..512  %a"));
  CHECK(mentions(scratchPad(".core cube\n.core vector\nprint %subs\n"), "%subs = 2"));
  CHECK(mentions(scratchPad("mov %a, 1\n.ranks 2\nprint %a\n"), "before the first instruction"));
  CHECK(mentions(scratchPad("mov %a, 1\nrestart\n.ranks 2\nprint %ranks\n"), "%ranks = 2"));
}

TEST_CASE("going back over many typed lines gives the state and the names of that time") {
  DrivenRepl driven;
  std::vector<Digest> states;
  for (int line = 0; line < 100; ++line) {
    states.push_back(driven.digest());
    driven.say(line % 10 == 0 ? "tload %tile, data" : "mov %typed" + std::to_string(line) + ", 7");
  }
  driven.say("back 57");
  CHECK(driven.digest() == states[43]);
  CHECK(mentions(driven.say("print %typed42"), "= 7"));
  CHECK_FALSE(mentions(driven.say("print %typed43"), "= 7"));
  CHECK(mentions(driven.say("add %sum, %typed41, %typed42"), "%sum = 14"));
}

TEST_CASE("a typed instruction can wait for one typed on another core") {
  const std::string output = scratchPad(R"(.ranks 2
      .global bell, i32[1]
      twait.ge bell[0], 1
      core @1
      tnotify.add bell[0]@0, 1
      core @0
      next
      print "woke on {}", %rank)");
  CHECK(mentions(output, "waits for bell[0]@0 to change"));
  CHECK(mentions(output, "woke on 0"));
}

TEST_CASE("the REPL debugs bytecode, and saves outputs and a trace when it is left") {
  const ScratchFolder folder;
  folder.write("a.pto", ".global x, u8[2]\n  stgm x[0], 65\n  stgm x[1], 66\n");
  REQUIRE(runPtovm({"asm", "a.pto", "-o", "a.ptob"}, {}, folder.path()).status == 0);
  const CommandResult result =
      runPtovm({"repl", "a.ptob", "--out", "x=x.bin", "--trace", "t.json"},
               "break 3\ncontinue\nlist\nstgm x[0], 67\ncontinue\n", folder.path());
  CHECK(mentions(result.out, "=>   3    stgm x[1], 66"));
  CHECK(folder.read("x.bin") == "CB");
  CHECK(mentions(folder.read("t.json"), "stgm x[0], 67"));
}

} // namespace ptovm::test
