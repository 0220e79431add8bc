// PTO IR from the command line: choosing an entry, its arguments, findings and bad input.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/numpy.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

namespace ptovm::test {
namespace {

std::string irExample(const std::string &name) {
  return contentsOf(sourcePath("programs/pto/" + name + ".pto"));
}

/// The same number of lines, with those that hold `part` left empty.
std::string withoutLines(llvm::StringRef text, llvm::StringRef part) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    kept += (line.contains(part) ? "" : line.str()) + "\n";
  return kept;
}

int64_t lineOf(llvm::StringRef text, llvm::StringRef part) {
  return static_cast<int64_t>(text.take_front(text.find(part)).count('\n')) + 1;
}

/// The lines of the findings with this code.
std::set<int64_t> linesOfFindings(const CommandResult &result, llvm::StringRef code) {
  std::set<int64_t> lines;
  const llvm::json::Object report = result.json();
  for (const llvm::json::Value &finding : *report.getArray("findings"))
    if (finding.getAsObject()->getString("code") == code)
      for (const llvm::json::Value &site : *finding.getAsObject()->getArray("sites"))
        lines.insert(site.getAsObject()->getInteger("line").value_or(0));
  return lines;
}

void checkRefused(const std::vector<std::string> &options, const std::string &source,
                  llvm::StringRef message) {
  const CommandResult result = runOnSource("run", source, options);
  CHECK(result.status == 2);
  CHECK(mentions(result.err, message));
}

const std::string twoFunctions = R"(
func.func @first(%out: !pto.ptr<i8>, %n: i8, %x: f32) { return }
func.func @second(%out: !pto.ptr<i32>) {
  %c1 = arith.constant 1 : index
  %t = pto.alloc_tile : !pto.tile_buf<vec, 1x8xi32>
  %v = pto.tgetval ins(%t, %c1 : !pto.tile_buf<vec, 1x8xi32>, index) outs : i32
  pto.store_scalar %v, %out[%c1] : !pto.ptr<i32>, i32
  return
})";

} // namespace

TEST_CASE("a run of PTO IR that lacks arguments says how to complete the command") {
  checkRefused({}, twoFunctions, "first(out: ptr<i8>, n: i8, x: f32)");
  checkRefused({}, twoFunctions, "second(out: ptr<i32>)");
  checkRefused({}, twoFunctions, "ptovm run - --entry first --in out=out.npy --arg n=N --arg x=N");
  checkRefused({"--entry", "first", "--arg", "n=1"}, twoFunctions, "gives the value of x\n");
}

TEST_CASE("a wrong entry or argument is refused") {
  checkRefused({"--entry", "third"}, twoFunctions, "no function 'third'");
  checkRefused({"--entry", "first,second"}, twoFunctions, "a cube and a vector function");
  checkRefused({"--entry", "second", "--arg", "n=1"}, twoFunctions, "no such parameter");
  checkRefused({"--entry", "second", "--arg", "out=1"}, twoFunctions, "--in out=FILE");
  for (const char *value : {"n=256", "n=-129", "n=1.5", "n=%nobody"})
    checkRefused({"--entry", "first", "--arg", value, "--arg", "x=1"}, twoFunctions,
                 "is not a value of type i8");
  checkRefused({"--arg", "n=1"}, "nop", "need a program with functions");
}

TEST_CASE("PTO IR, its bytecode and its disassembly compute the same softmax") {
  constexpr size_t rows = 11;
  constexpr size_t cols = 64;
  const ScratchFolder folder;
  const std::string input = randomFill(ElementType::F32, rows * cols, 1, -4, 4);
  std::vector<float> wanted(rows * cols);
  std::memcpy(wanted.data(), input.data(), input.size());
  for (size_t row = 0; row < rows; ++row) {
    double sum = 0;
    for (size_t col = 0; col < cols; ++col)
      sum += std::exp(double{wanted[row * cols + col]});
    for (size_t col = 0; col < cols; ++col)
      wanted[row * cols + col] =
          static_cast<float>(std::exp(double{wanted[row * cols + col]}) / sum);
  }
  folder.write("x.bin", input);
  folder.write("y.bin", {reinterpret_cast<const char *>(wanted.data()), input.size()});
  folder.write("ir.pto", irExample("row_softmax"));
  REQUIRE(runPtovm({"asm", "ir.pto", "-o", "k.ptob"}, "", folder.path()).status == 0);
  folder.write("text.pto", runPtovm({"disasm", "ir.pto"}, "", folder.path()).out);

  for (const char *program : {"ir.pto", "k.ptob", "text.pto"}) {
    const auto runWith = [&](const char *count, const char *golden) {
      return runPtovm({"run", program, "--arg", count, "--in", "x=x.bin", "--compare", golden,
                       "--rtol", "1e-5", "--out", "y=out.bin"},
                      "", folder.path());
    };
    const CommandResult result = runWith("rows=11", "y=y.bin");
    CHECK_MESSAGE(result.status == 0, result.err);
    CHECK(folder.read("out.bin").size() == input.size());
    CHECK(runWith("rows=11", "y=x.bin").status == 1);
    CHECK(mentions(runWith("rows=12", "y=y.bin").err, "out-of-bounds"));
  }
}

TEST_CASE("without one of its flags, a kernel races at the IR's lines") {
  const std::string source = withoutLines(irExample("explicit_flags"), "<PIPE_V>, <PIPE_MTE3>");
  const CommandResult result = runPtovm({"run", "-", "--json"}, source);
  CHECK(result.status == 1);
  const std::set<int64_t> lines = linesOfFindings(result, "pipe-race");
  CHECK(lines.contains(lineOf(source, "pto.tadds")));
  CHECK(lines.contains(lineOf(source, "pto.tstore")));
  CHECK(mentions(runPtovm({"run", "-"}, source).err, "add.py:6:5"));
  CHECK(runPtovm({"run", "-", "--sync", "auto"}, source).status == 0);
}

TEST_CASE("a kernel without flags runs in order unless --sync manual asks otherwise") {
  const std::string source = withoutLines(irExample("explicit_flags"), "_flag[");
  CHECK(runPtovm({"run", "-"}, source).status == 0);
  CHECK(runPtovm({"run", "-", "--sync", "manual"}, source).status == 1);
}

TEST_CASE("in a mixed pair, the half without flags stays in order") {
  std::string source = irExample("mixed_matmul");
  const std::string vectorTail = "    %sub = arith.index_cast";
  source.insert(source.find(vectorTail), "pto.set_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID0>]\n"
                                         "pto.wait_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID0>]\n");
  const std::set<int64_t> lines =
      linesOfFindings(runPtovm({"run", "-", "--json"}, source), "pipe-race");
  REQUIRE(!lines.empty());
  CHECK(*lines.begin() > lineOf(source, "func.func @product_aiv"));
}

TEST_CASE("a signal to a peer without the fence is a finding") {
  const std::string source = withoutLines(irExample("ring_shift"), "pto.fence");
  const CommandResult result = runPtovm(
      {"run", "-", "--json", "--ranks", "2", "--arg", "rank=%rank", "--arg", "ranks=2"}, source);
  CHECK(result.status == 1);
  CHECK(linesOfFindings(result, "missing-remote-dsb").contains(lineOf(source, "pto.comm.tput")));
}

TEST_CASE("an output that lies ahead of its source is a finding in PTO IR too") {
  const CommandResult result = runPtovm(
      {"run", sourcePath("tests/golden/pto/overlap.pto"), "--arg", "to=32", "--arg", "from=0"});
  CHECK(result.status == 1);
  CHECK(mentions(result.err, "tile-overlap"));
}

TEST_CASE("a function whose ops contradict its kind runs with a warning") {
  const CommandResult result = runPtovm({"run", "-"}, R"(
func.func @f() attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
  pto.barrier <PIPE_M>
  return
})");
  CHECK(result.status == 0);
  CHECK(mentions(result.err, ":3:3: warning"));
}

TEST_CASE("PTO IR that names no architecture is for a2a3, unless only a5 can run it") {
  const std::string body =
      "func.func @f() { pto.get_buf[<TLOAD>, 0] pto.rls_buf[<TLOAD>, 0] return }";
  const CommandResult guessed = runPtovm({"run", "-"}, body);
  CHECK(guessed.status == 0);
  CHECK(mentions(guessed.err, "taken to be for a5"));
  checkRefused({"--arch", "a2a3"}, body, "not available on a2a3");
  checkRefused({}, "// RUN: ptoas --pto-arch=a3 %s\n" + body, "not available on a2a3");
  CHECK(runPtovm({"run", "-"}, "// RUN: ptoas --pto-arch a5 %s\n" + body).err.starts_with("ok"));
}

TEST_CASE("line breaks mean nothing in PTO IR") {
  std::string flat = withoutLines(irExample("mixed_matmul"), "//");
  std::string tall = flat;
  std::ranges::replace(flat, '\n', ' ');
  std::ranges::replace(tall, ' ', '\n');
  for (const std::string &source : {flat, tall})
    CHECK(runPtovm({"run", "-", "--show", "c[0]"}, source).out == "c[0] = 96.0\n");
}

TEST_CASE("every truncation of PTO IR is refused without a crash") {
  const std::string source = irExample("mixed_matmul");
  for (size_t size = source.find("module {") + 8; size < source.rfind("\n}"); size += 13)
    CHECK(runPtovm({"run", "-"}, source.substr(0, size)).status == 2);
}

TEST_CASE("PTO IR that nests or expands without end is refused") {
  const auto repeated = [](llvm::StringRef text) { return repeatedText(text, 5000); };
  checkRefused({}, "func.func @f(%c: i1) {" + repeated("scf.if %c {"), "nests more than");
  checkRefused({}, "func.func @f() { pto.tadd " + repeated("("), "nests more than");
  checkRefused({}, "func.func @f(%s: " + repeated("!pto.struct<") + repeated(">") + ")",
               "nest more than");
  std::string doubling = "func.func private @f40() { return }\n";
  for (int level = 0; level < 40; ++level)
    doubling +=
        formatText("func.func @f{}() { call @f{}() : () -> () call @f{}() : () -> () return }\n",
                   level, level + 1, level + 1);
  checkRefused({"--limit", "expansion=1000"}, doubling, "--limit expansion");
}

} // namespace ptovm::test
