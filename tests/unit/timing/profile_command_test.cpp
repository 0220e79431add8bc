#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// The verdict and the advice.
std::string adviceFor(const std::string &source, std::vector<std::string> options = {}) {
  options.emplace_back("--no-check");
  const std::string text = runOnSource("profile", source, std::move(options)).out;
  return text.substr(text.find("bound by"));
}

} // namespace

TEST_CASE("profile has the values and the verdict of run, and one estimate under every schedule") {
  for (const char *program : {"programs/comm/moe.pto", "programs/first/add.pto"}) {
    std::optional<llvm::json::Object> first;
    for (const std::vector<std::string> &schedule :
         {std::vector<std::string>{"--schedule", "eager"},
          {"--schedule", "lazy"},
          {"--seed", "7"}}) {
      const auto report = [&](const char *command) {
        std::vector<std::string> words{command, sourcePath(program), "--json"};
        if (llvm::StringRef(program).contains("add"))
          words.insert(words.end(), {"-D", "SYNC=0", "--show", "z"});
        words.insert(words.end(), schedule.begin(), schedule.end());
        return runPtovm(words).json();
      };
      const llvm::json::Object profiled = report("profile");
      for (const auto &[key, value] : report("run"))
        CHECK(*profiled.get(key) == value);
      first = first.value_or(profiled);
      for (const char *key : {"cycles", "microseconds", "pipes", "lines", "verdict"})
        CHECK(*profiled.get(key) == *first->get(key));
    }
  }
}

TEST_CASE("the lines of a profile count their runs, and share out the critical path") {
  const llvm::json::Object report =
      runPtovm({"profile", sourcePath("programs/tutorial/tuning.pto"), "-DWIDTH=512", "--json"})
          .json();
  int64_t critical = 0;
  for (const llvm::json::Value &line : *report.getArray("lines"))
    critical += *line.getAsObject()->getInteger("critical_cycles");
  CHECK(critical == report.getInteger("cycles"));
  const llvm::json::Object &costliest = *report.getArray("lines")->front().getAsObject();
  CHECK(costliest.getString("pipe") == report.getString("bottleneck"));
  CHECK(costliest.getInteger("count") == 768 / 16 * 3072 / 512);
}

TEST_CASE("the verdict names what costs the time") {
  const auto loads = [](const char *shape, const char *tile) {
    return adviceFor(std::string(".global x, f32") + shape + "\n.tile %t, vec, f32" + tile +
                     "\n.for %row, 0, 4096, 64\ntload %t, x[%row, 0]\n.endfor");
  };
  CHECK(llvm::StringRef(loads("[4096,1024]", "[64,24]"))
            .starts_with("bound by mte2; rows of 96 bytes are off the 512-byte alignment"));
  CHECK(mentions(loads("[4096,1032]", "[64,128]"), "rows of 512 bytes start off the 512-byte"));
  CHECK(loads("[4096,1024]", "[64,128]").find("alignment") == std::string::npos);

  const std::string adds = R"(.param B = 0x8000
                              .tile %a, vec, f32[32,256], at=0
                              .tile %b, vec, f32[32,256], at=B
                              .for %i, 0, 100
                                tadd %a, %a, %b
                              .endfor)";
  CHECK(llvm::StringRef(adviceFor(adds)).starts_with("bound by v; operands meet in the banks"));
  CHECK(adviceFor(adds, {"-DB=0x8100"}).find("banks") == std::string::npos);

  CHECK(mentions(adviceFor(R"(.global x, f32[64,256]
                              .tile %t, vec, f32[64,256], count=2
                              .for %i, 0, 20
                                tload %t[0], x
                                pipe_barrier all
                                texp %t[1], %t[1]
                                pipe_barrier all
                              .endfor)"),
                 "ptovm trim"));
  CHECK(llvm::StringRef(adviceFor(R"(.global x, f32[64,512]
                                     .tile %t, vec, f32[1,512], count=2
                                     .for %i, 0, 64, 2
                                       tload %t[0], x[%i, 0]
                                       tload %t[1], x[%i + 1, 0]
                                       pipe_barrier all
                                     .endfor)"))
            .starts_with("bound by mte2; transfers of 2 KiB wait out the latency of memory"));
  CHECK(mentions(adviceFor(".blocks 49\n.tile %t, vec, f32[64,256]\ntexp %t, %t"),
                 "the last wave has only 1 of 48 blocks"));
}

TEST_CASE("a run that stops early is still profiled, and says so") {
  for (const auto &[source, status] :
       {std::pair("wait_flag v, s, 0", 1),
        {".tile %t, vec, f32[1,64]\nmov %n, 1 << 62\nvmap.abs %t, %t, count=%n", 1},
        {"again: add %n, %n, 1\njmp again", 3}}) {
    const CommandResult result = runOnSource("profile", source, {"--max-steps", "100000"});
    CHECK(result.status == status);
    CHECK(mentions(result.out, "did not reach the program's end"));
  }
}

TEST_CASE("a faulty program that would spin at a card's pace is still profiled at once") {
  const CommandResult result = runOnSource("profile", R"(.blocks 2
      .global f, i32[16]
      .core vector, block=0
        stgm.bypass f[0], 1
      .core vector, block=1
        mov %n, 0
      poll:
        add %n, %n, 1
        ldgm %v, f[0]
        beq %v, 0, poll)",
                                           {"--json"});
  CHECK(result.status == 1);
  CHECK(result.json().getInteger("cycles") < 10'000'000);
}

TEST_CASE("a list of cores or a window that makes no sense is refused before anything is written") {
  const ScratchFolder folder;
  folder.write("t.svg", "old");
  for (const auto &[option, value] : {std::pair("--cores", "cube0"),
                                      {"--cores", ""},
                                      {"--cores", "1-"},
                                      {"--window", "5"},
                                      {"--window", "9:9"},
                                      {"--window", "a:b"}}) {
    const CommandResult result =
        runOnSource("profile", "nop", {"--timeline", "t.svg", option, value}, folder.path());
    CHECK(result.status == 2);
    CHECK(mentions(result.err, option));
  }
  CHECK(folder.read("t.svg") == "old");
  CHECK(runOnSource("profile", "nop", {"--window", "0:5"}).status == 2);
}

TEST_CASE("the REPL's trace ends where the user left") {
  const ScratchFolder folder;
  folder.write("a.pto", ".tile %t, vec, f32[8,64]\ntexpands %t, 1\ntabs %t, %t\ntexp %t, %t\n");
  REQUIRE(
      runPtovm({"repl", "a.pto", "--trace", "t.json"}, "step\ntneg %t, %t\nstep\n", folder.path())
          .status == 0);
  const std::string trace = folder.read("t.json");
  CHECK(trace.find(R"("tneg %t")") < trace.find(R"("tabs %t")"));
  CHECK(mentions(trace, R"("tabs %t")"));
  CHECK(trace.find(R"("texp %t")") == std::string::npos);
}

} // namespace ptovm::test
