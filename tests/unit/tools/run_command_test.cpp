#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tools/cli/command.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {
namespace {

using CommandWords = std::vector<std::string>;

CommandResult runSource(const std::string &source, const CommandWords &options = {},
                        const std::string &folder = {}) {
  return runOnSource("run", source, options, folder);
}

std::string statusInJson(const CommandResult &result) {
  return result.json().getString("status").value_or("none").str();
}

constexpr const char *endlessLoop = "mov %i, 0\nloop: add %i, %i, 1\njmp loop\n";

} // namespace

TEST_CASE("the exit status and the JSON status agree") {
  const std::tuple<const char *, int, const char *> cases[] = {
      {".global x, i32[1]\n.expect x[0] == 0", 0, "ok"},
      {".global x, i32[1]\n.expect x[0] == 1", 1, "error"},
      {"no_such_instruction", 2, "invalid"},
      {endlessLoop, 3, "limit"}};
  for (const auto &[source, status, name] : cases) {
    CHECK(runSource(source, {"--max-steps", "1e4"}).status == status);
    const CommandResult result = runSource(source, {"--max-steps=10000", "--json"});
    CHECK(result.status == status);
    CHECK(statusInJson(result) == name);
  }
}

TEST_CASE("a usage error names its cause, and is JSON if that was asked for") {
  const std::pair<CommandWords, const char *> cases[] = {
      {{"--frobnicate"}, "--frobnicate"},
      {{"second.pto"}, "second.pto"},
      {{"--seed", "x"}, "--seed: expected a whole number"},
      {{"--no-check=false"}, "no-check"},
      {{"--seed", "-1"}, "--seed"},
      {{"--seed", "1", "--schedule", "lazy"}, "only one of"},
      {{"--schedule", "slow"}, "eager, lazy"},
      {{"--replay", "?"}, "--replay"},
      {{"--ranks", "65"}, "from 1 to 64"},
      {{"--arch", "a9"}, "a2a3"},
      {{"--allow", "everything"}, "missing-dsb"},
      {{"--rtol", "-1"}, "--rtol"},
      {{"-D", "N"}, "NAME=VALUE"},
      {{"--limit", "patience=1"}, "nesting"},
      {{"--in", "y=file"}, "no tensor 'y'"},
      {{"--in", "x@1=file"}, "x@1"},
      {{"--in", "x=absent.npy"}, "absent.npy"},
      {{"--out", "x=absent/x.npy"}, "cannot write"},
      {{"--show", "y"}, "--show 'y'"},
      {{"--show", "x[4]"}, "--show 'x[4]'"},
      {{"--show", "x@1"}, "--show 'x@1'"}};
  for (auto [options, cause] : cases) {
    const std::string source = ".global x, i32[4]\nprint \"started\"";
    const CommandResult text = runSource(source, options);
    CHECK(text.status == 2);
    CHECK(text.out.empty());
    CHECK(mentions(text.err, cause));
    options.emplace_back("--json");
    CHECK(statusInJson(runSource(source, options)) == "invalid");
  }
  CHECK(runPtovm({}).status == 2);
  CHECK(mentions(runSource("", {"--seed"}).err, "--seed needs a value"));
  CHECK(runPtovm({"test", "[]"}).status == 2);
  CHECK(statusInJson(runPtovm({"run", "--json"})) == "invalid");
  CHECK(statusInJson(runPtovm({"walk", "--json"})) == "invalid");
}

TEST_CASE("every command has help, and there is a version") {
  for (const CommandInfo &info : allCommands()) {
    const CommandResult result = runPtovm({info.name.str(), "--help"});
    CHECK(result.status == 0);
    CHECK(mentions(result.out, "--json"));
    CHECK(mentions(runPtovm({"--help"}).out, info.summary));
  }
  CHECK(mentions(runPtovm({"--version"}).out, "ptovm 0."));
}

TEST_CASE("JSON holds 64-bit integers exactly, special floats as strings, and any printed text") {
  const CommandResult result =
      runSource(".global u, u64[1] = -1\n.global f, f32[4] = {nan, inf, -inf, 0.5}\n"
                "print \"a \\\"b\\\" 中\"\n",
                {"--json", "--show", "u", "--show", "f[ 0:4 ]", "--show", "u"});
  CHECK(mentions(result.out,
                 R"("memory":{"u":[18446744073709551615],"f[ 0:4 ]":["nan","inf","-inf",0.5]})"));
  CHECK(result.json().getString("output")->str() == "a \"b\" 中\n");
  CHECK(result.err.empty());
  CHECK(statusInJson(runPtovm({"run", "\xFF\xFE.pto", "--json"})) == "invalid");
}

TEST_CASE("a finding in JSON has its code and its sites") {
  const llvm::json::Object report = runSource("\nassert 0\n", {"--json"}).json();
  const llvm::json::Object &finding = *report.getArray("findings")->front().getAsObject();
  const llvm::json::Object &site = *finding.getArray("sites")->front().getAsObject();
  CHECK(finding.getString("code")->str() == "assert");
  CHECK(finding.getString("severity")->str() == "error");
  CHECK(site.getString("file")->str() == "<stdin>");
  CHECK(*site.getInteger("line") == 2);
  CHECK(*site.getInteger("rank") == 0);
  CHECK(site.getString("core")->str() == "vector0");
  CHECK(site.getString("pipe")->str() == "s");
}

TEST_CASE("options override the program, and the last of a repeated one wins") {
  const ScratchFolder folder;
  folder.write("lib/k.pto", ".equ K = 100\n");
  const std::string source = ".include <k.pto>\n.param N = 1\n.core vector, block=0, rank=0\n"
                             "print \"{} {} {}\", N + K, %ranks, %blocks";
  CHECK(runSource(source, {"-Ilib", "-DN=2", "-D", "N=3", "--ranks", "2", "--blocks=4"},
                  folder.path())
            .out == "103 2 4\n");
}

TEST_CASE("--in fills every rank unless it names one, and --out saves rank 0 unless it does") {
  const ScratchFolder folder;
  folder.write("all.bin", "ab");
  folder.write("one.bin", "cd");
  const CommandResult result = runSource(".ranks 3\n.global x, u8[2]",
                                         {"--in", "x@1=one.bin", "--in", "x=all.bin", "--out",
                                          "x=0.bin", "--out", "x@1=1.npy", "--out", "x@2=one.bin"},
                                         folder.path());
  CHECK(result.status == 0);
  CHECK(folder.read("0.bin") == "ab");
  CHECK(folder.read("1.npy").substr(128) == "cd");
  CHECK(folder.read("one.bin") == "ab");
}

TEST_CASE("only a run that finishes writes its outputs") {
  const ScratchFolder folder;
  const std::string tensor = ".global x, u8[1] = 65\n";
  folder.write("x.bin", "old");
  for (const char *ending : {"assert 0", "no_such_instruction", endlessLoop}) {
    CHECK(runSource(tensor + ending, {"--out", "x=x.bin", "--max-steps", "100"}, folder.path())
              .status != 0);
    CHECK(folder.read("x.bin") == "old");
  }
  CHECK(runSource(tensor + ".expect x == 0", {"--out", "x=x.bin"}, folder.path()).status == 1);
  CHECK(folder.read("x.bin") == "A");
  CHECK(folder.list() == CommandWords{"x.bin"});
}

TEST_CASE("--compare gives the count, the worst and the first mismatches") {
  const ScratchFolder folder;
  runSource(".global x, f32[2,3] = {1, 2, 3, 100, nan, inf}", {"--out", "x=want.npy"},
            folder.path());
  const auto compare = [&](const std::string &values, CommandWords options) {
    llvm::append_range(options, CommandWords{"--compare", "x=want.npy"});
    return runSource(".global x, f32[2,3] = " + values, options, folder.path());
  };
  const std::string near = "{1, 2.5, 3, 101, nan, inf}";
  const CommandResult result = compare(near, {});
  CHECK(result.status == 1);
  CHECK(mentions(result.err, "in 2 of 6 elements"));
  CHECK(mentions(result.err, "worst mismatch: x[1, 0] is 101.0, not 100.0"));
  CHECK(mentions(result.err, "x[0, 1] is 2.5, not 2.0"));
  CHECK(compare(near, {"--atol", "1"}).status == 0);
  CHECK(compare(near, {"--atol", "0.9"}).status == 1);
  CHECK(compare(near, {"--rtol", "0.25"}).status == 0);
  CHECK(compare(near, {"--rtol", "0.2"}).status == 1);
  CHECK(compare("{1, 2, 3, 100, 0, inf}", {"--atol", "1e30"}).status == 1);
  CHECK(compare("{1, 2, 3, 100, nan, 0}", {"--rtol", "1"}).status == 1);
}

TEST_CASE("--compare tells apart 64-bit integers that are one double") {
  const ScratchFolder folder;
  runSource(".global x, i64[1] = 1 << 60", {"--out", "x=want.bin"}, folder.path());
  CHECK(runSource(".global x, i64[1] = (1 << 60) + 1", {"--compare", "x=want.bin"}, folder.path())
            .status == 1);
}

TEST_CASE("a seeded run that fails prints the command that repeats it") {
  const ScratchFolder folder;
  folder.write("my test.pto", ".param N = 0\n.global x, i32[2]\nassert N\n");
  CHECK(mentions(
      runPtovm({"run", "--seed=7", "my test.pto", "-DN=1-1", "--show", "x[0]"}, "", folder.path())
          .err,
      "to reproduce: ptovm run 'my test.pto' -D N=1-1 --show 'x[0]' --seed 7\n"));
}

TEST_CASE("--limit reaches the assembler and GM") {
  const std::string source =
      ".global x, i32[1024, 1024]\n.for %i, 0, 1024\nstgm.bypass x[%i, 0], 1\n.endfor";
  CHECK(runSource(source).status == 0);
  CHECK(runSource(source, {"--limit", "tensor-bytes=1e6"}).status == 2);
  CHECK(runSource(source, {"--limit", "memory=1e6"}).status == 3);
}

TEST_CASE("asm keeps the old bytecode if the program is wrong, and never replaces its source") {
  const ScratchFolder folder;
  folder.write("a.ptob", "old");
  folder.write("a.pto", "halt\n");
  CHECK(runPtovm({"asm", "-", "-o", "a.ptob"}, "wrong", folder.path()).status == 2);
  CHECK(folder.read("a.ptob") == "old");
  CHECK(runPtovm({"asm", "a.pto", "-o", "./a.pto"}, "", folder.path()).status == 2);
  CHECK(folder.read("a.pto") == "halt\n");
}

TEST_CASE("help on help is the overview") {
  for (const char *word : {"help", "--help", "-h"})
    CHECK(runPtovm({"help", word}).out == runPtovm({"--help"}).out);
}

} // namespace ptovm::test
