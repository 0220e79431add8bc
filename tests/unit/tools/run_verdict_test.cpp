// What a run says about its inputs and results, and what it says it assumed.
#include "interp/io/npy.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <ostream>
#include <ptovm/ptovm.h>

namespace ptovm::test {
namespace {

using VerdictOptions = std::vector<std::string>;

/// Runs commands in a folder of its own, and gives lists of the JSON report as words.
struct VerdictBench {
  ScratchFolder folder;

  CommandResult run(const std::string &source, const VerdictOptions &options = {},
                    const std::string &command = "run") const {
    return runOnSource(command, source, options, folder.path());
  }
  std::string codes(const std::string &source, const VerdictOptions &options = {},
                    const std::string &command = "run") const {
    return list(source, options, command, "findings", "code");
  }
  std::string assumed(const std::string &source, const VerdictOptions &options = {},
                      const std::string &command = "run") const {
    return list(source, options, command, "assumed", "kind");
  }
  /// Returns the value of `--in` for an array of zeros.
  std::string array(const std::vector<int64_t> &shape) const {
    const NpyHeader header{.shape = shape};
    folder.write("x.npy",
                 header.encode() + std::string(static_cast<size_t>(header.itemCount()) * 4, '\0'));
    return "x=x.npy";
  }

private:
  std::string list(const std::string &source, VerdictOptions options, const std::string &command,
                   llvm::StringRef member, llvm::StringRef key) const {
    options.emplace_back("--json");
    const llvm::json::Object report = run(source, options, command).json();
    REQUIRE(report.getArray(member) != nullptr);
    std::vector<llvm::StringRef> words;
    for (const llvm::json::Value &entry : *report.getArray(member))
      words.push_back(*entry.getAsObject()->getString(key));
    return llvm::join(words, " ");
  }
};

/// PTO IR with the pointers `x` and `y`, and the constants that the bodies use.
std::string irKernel(llvm::StringRef body, llvm::StringRef moreParameters = "") {
  std::string text =
      formatText("func.func @k(%x: !pto.ptr<f32>, %y: !pto.ptr<f32>{}) ", moreParameters) +
      "{\n%one = arith.constant 1.0 : f32\n";
  for (const int value : {0, 1, 4, 8, 16, 32})
    text += formatText("%c{} = arith.constant {} : index\n", value, value);
  return text + body.str() + "\nreturn\n}\n";
}

std::string irView(llvm::StringRef pointer, llvm::StringRef shape, llvm::StringRef strides,
                   llvm::StringRef name = "v") {
  return formatText("%{} = pto.make_tensor_view %{}, shape = [{}], strides = [{}] : "
                    "!pto.tensor_view<?x?xf32>\n",
                    name, pointer, shape, strides);
}

const std::string irStoresOne = irKernel("pto.store_scalar %one, %y[%c0] : !pto.ptr<f32>, f32");
const std::string irLoadsX = irKernel("%a = pto.load_scalar %x[%c4] : !pto.ptr<f32> -> f32");

/// The last 8 elements of y come from a part of the tile that the load did not fill.
constexpr const char *storesPadding = ".sync auto\n.global x, i32[1,8] = 1\n.global y, i32[1,16]\n"
                                      ".tile %t, vec, i32[1,16], valid=[1,8]\n"
                                      "tload %t, x\ntsetvalid %t, 1, 16\ntstore y, %t\n";

} // namespace

TEST_CASE_FIXTURE(VerdictBench, "sync-auto is assumed only where ptovm chose it") {
  CHECK(assumed(irStoresOne) == "sync-auto");
  CHECK(assumed(irStoresOne, {}, "explore") == "sync-auto");
  CHECK(assumed(irStoresOne, {}, "fix") == "sync-auto");
  CHECK(mentions(run(irStoresOne).err, "[sync-auto]\nok: "));
  CHECK(mentions(run(irStoresOne, {}, "fix").err, "[sync-auto]\nnothing to fix"));
  CHECK(assumed(irStoresOne, {"--sync", "manual"}, "fix") == "");
  CHECK(run(irStoresOne, {"-q"}).err.empty());
  CHECK(assumed(run(irStoresOne, {"-o", "-"}, "asm").out) == "sync-auto");
  CHECK(assumed(std::string(5000, ' ') + irStoresOne) == "sync-auto");

  CHECK(assumed(irStoresOne, {"--sync", "auto"}) == "");
  CHECK(assumed(irStoresOne, {"--sync", "manual"}) == "");
  CHECK(assumed(irKernel("pto.set_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID0>]\n"
                         "pto.wait_flag[<PIPE_V>, <PIPE_MTE3>, <EVENT_ID0>]")) == "");
  CHECK(assumed(".sync auto\nnop") == "");
  CHECK(assumed(".shapes loose\n.entry f ; was func.func\n.sync auto\nnop") == "");
}

TEST_CASE_FIXTURE(VerdictBench, "a count of blocks is assumed if the kernel reads it") {
  for (const std::string source :
       {"mov %n, %blocks\n", ".global x, i32[4]\nldgm %v, x[%block]\n"}) {
    CHECK(assumed(source) == "blocks");
    CHECK(assumed(source, {"--blocks", "1"}) == "");
    CHECK(assumed(".blocks 1\n" + source) == "");
    CHECK(assumed(".blocks 2\n" + source) == "");
  }
  CHECK(assumed("mov %n, %ranks") == "");

  const char *parameter = ", %__pypto_spmd_block_idx: index";
  CHECK(assumed(irKernel("", parameter), {"--sync", "auto"}) == "");
  const std::string usesIt = irKernel(
      "pto.store_scalar %one, %y[%__pypto_spmd_block_idx] : !pto.ptr<f32>, f32", parameter);
  CHECK(assumed(usesIt, {"--sync", "auto"}) == "blocks");
  CHECK(assumed(usesIt, {"--sync", "auto", "--arg", "__pypto_spmd_block_idx=3"}) == "");
}

TEST_CASE_FIXTURE(VerdictBench, "a section that no core runs is named") {
  const std::string twoBlocks = ".core vector, block=0\nnop\n.core vector, block=1\nnop\n";
  CHECK(assumed(twoBlocks) == "blocks");
  CHECK(assumed(twoBlocks, {}, "explore") == "blocks");
  CHECK(assumed(twoBlocks, {"--blocks", "2"}) == "");
  const std::pair<const char *, const char *> cases[] = {
      {".ranks 2\nnop\n.kernel b\n.core vector, rank=2\nnop", "`.core vector, rank=2` of kernel b"},
      {".core vector, sub=0\nnop\n.core vector, sub=1\nnop", "`.core vector, sub=1` of"},
      {".core vector, block=0\nnop\n.core vector\nnop", "`.core vector` of"}};
  for (const auto &[source, section] : cases) {
    const CommandResult result = run(source);
    CHECK(result.status == 0);
    CHECK(mentions(result.err, section));
  }
  CHECK(assumed(".core cube\nnop\n.core vector, sub=1\nnop") == "");
  CHECK(assumed(".kernel a\nnop\n.kernel b\n.core vector, rank=1\nnop\n.launch a") == "");
}

TEST_CASE_FIXTURE(VerdictBench, "a pointer without --in warns if it is read before it is written") {
  for (const char *command : {"run", "explore"}) {
    CHECK(codes(irLoadsX, {}, command) == "input");
    CHECK(assumed(irLoadsX, {}, command) == "sync-auto zero-input");
    CHECK(run(irLoadsX, {}, command).status == 0);
    CHECK(run(irLoadsX, {"--strict"}, command).status == 1);
  }
  CHECK(mentions(run(irLoadsX).err, "x[4] is read before"));
  CHECK(codes(irLoadsX, {"--allow", "input"}) == "");
  CHECK(assumed(irLoadsX, {"--allow", "input"}) == "sync-auto zero-input");
  CHECK(codes(irLoadsX, {"--in", array({8})}) == "");
  CHECK(mentions(run(irLoadsX, {"--ranks", "2", "--in", "x@0=x.npy"}).err, "x[4]@1 is read"));
  CHECK(codes(".global x, i32[4]\nldgm %v, x[0]") == "");

  // Row 0 and the start of row 1 are written, and the loads go by rows of the same pitch.
  const auto loadsRows = [](int rows) {
    return formatText(".entry f\n.arg %x, f32*\n.sync auto\n"
                      ".tile %t, vec, f32[1,24]\n.tile %u, vec, f32[{},16]\n"
                      "view.f32 %all, [%x], shape=[1,24]\nview.f32 %rows, [%x], shape=[{},16]\n"
                      "texpands %t, 0\ntstore %all, %t\ntload %u, %rows\n",
                      rows, rows);
  };
  CHECK(codes(loadsRows(1)) == "");
  CHECK(mentions(run(loadsRows(2)).err, "x[24:32] is read before"));
}

TEST_CASE_FIXTURE(VerdictBench, "an input is held against the kernel's view of it") {
  const std::string rows = irKernel(irView("x", "%c8, %c16", "%c16, %c1"));
  for (const std::vector<int64_t> &shape :
       {std::vector<int64_t>{8, 16}, {128}, {1, 8, 16}, {2, 4, 16}, {8, 2, 8}, {2, 64}})
    CHECK(codes(rows, {"--in", array(shape)}) == "");
  for (const std::vector<int64_t> &shape : {std::vector<int64_t>{16, 8}, {256}, {16, 16}, {64}}) {
    CHECK(codes(rows, {"--in", array(shape)}) == "input");
    CHECK(codes(rows, {"--in", array(shape)}, "explore") == "input");
  }
  CHECK(mentions(run(rows, {"--in", array({16, 8})}).err, "transpose"));
  CHECK(run(rows, {"--in", array({16, 8}), "--strict"}).status == 1);
  folder.write("x.bin", std::string(1024, '\0'));
  CHECK(mentions(run(rows, {"--in", "x=x.bin"}).err, "'x.bin' holds 256 elements of f32"));

  const std::string columns = irKernel(irView("x", "%c8, %c16", "%c1, %c8"));
  CHECK(codes(columns, {"--in", array({16, 8})}) == "");
  CHECK(codes(columns, {"--in", array({8, 16})}) == "input");

  const std::string twelves = irKernel(irView("x", "%c4, %n", "%n, %c1"), ", %n: index");
  CHECK(codes(twelves, {"--arg", "n=12", "--in", array({4, 12})}) == "");
  CHECK(codes(twelves, {"--arg", "n=12", "--in", array({3, 16})}) == "input");
}

TEST_CASE_FIXTURE(VerdictBench, "a view of a part of an input is no contradiction") {
  const std::string first = irView("x", "%c8, %c16", "%c16, %c1");
  const std::string atOffset = "%p = pto.addptr %x, %n : !pto.ptr<f32> -> !pto.ptr<f32>\n" +
                               irView("p", "%c8, %c16", "%c16, %c1", "w");
  for (const std::string &body :
       {atOffset, first + atOffset, first + irView("x", "%c16, %c16", "%c16, %c1", "w"),
        irView("x", "%c4, %c8", "%c16, %c1")})
    for (const char *offset : {"n=0", "n=128", "n=%block"})
      CHECK(codes(irKernel(body, ", %n: index"), {"--arg", offset, "--in", array({16, 16})}) == "");
}

TEST_CASE_FIXTURE(VerdictBench, "an offset or a scalar load does not excuse a wrong input") {
  const auto viewAt = [](llvm::StringRef offset, llvm::StringRef rows) {
    return formatText("%p = pto.addptr %x, {} : !pto.ptr<f32> -> !pto.ptr<f32>\n", offset) +
           irView("p", rows.str() + ", %c16", "%c16, %c1");
  };
  const auto rowsUpTo = [&](llvm::StringRef end) {
    return formatText("scf.for %i = %c0 to {} step %c1 ", end) +
           "{\n%o = arith.muli %i, %c16 : index\n" + viewAt("%o", "%c1") + "}\n";
  };
  const auto warns = [&](const std::string &body, const std::vector<int64_t> &shape) {
    const CommandResult result =
        run(irKernel(body, ", %n: index"), {"--arg", "n=8", "--in", array(shape)});
    REQUIRE(result.status == 0);
    return llvm::StringRef(result.err).contains("warning: 'x.npy'");
  };
  const std::string whole = irView("x", "%c8, %c16", "%c16, %c1");
  const std::string loadsOne = "%a = pto.load_scalar %x[%c4] : !pto.ptr<f32> -> f32\n";
  for (const std::string &body : {viewAt("%c0", "%c8"), whole + loadsOne}) {
    CHECK(warns(body, {16, 8}));
    CHECK(warns(body, {256}));
    CHECK(!warns(body, {8, 16}));
    CHECK(!warns(body, {384}));
  }
  CHECK(warns(rowsUpTo("%c8"), {256}));
  CHECK(!warns(rowsUpTo("%c8"), {128}));

  // Another argument, or another block, may reach the second half.
  const std::string rowPerBlock =
      "%b = pto.get_block_num\n%rows = arith.index_cast %b : i64 to index\n" +
      irView("x", "%rows, %c16", "%c16, %c1");
  CHECK(!warns(rowPerBlock, {2, 16}));
  CHECK(!warns(rowPerBlock + loadsOne, {2, 16}));
  CHECK(warns(rowPerBlock, {8}));
  CHECK(!warns(rowsUpTo("%n"), {256}));
  CHECK(!warns(whole + "%a = pto.load_scalar %x[%n] : !pto.ptr<f32> -> f32\n", {256}));
  CHECK(!warns(whole + "%b = arith.cmpi eq, %n, %c1 : index\nscf.if %b {\n" + loadsOne + "}\n",
               {256}));
  CHECK(!warns("%b = pto.get_block_idx\n%i = arith.index_cast %b : i64 to index\n"
               "%o = arith.muli %i, %c32 : index\n" +
                   viewAt("%o", "%c1"),
               {32}));
}

TEST_CASE_FIXTURE(VerdictBench, "a compared file is held against the kernel's view too") {
  const std::string source =
      irKernel(irView("x", "%c8, %c16", "%c16, %c1") +
               "%last = arith.constant 127 : index\n%zero = arith.constant 0.0 : f32\n"
               "pto.store_scalar %zero, %x[%last] : !pto.ptr<f32>, f32");
  CHECK(codes(source, {"--compare", array({8, 16})}) == "");
  CHECK(codes(source, {"--compare", array({128})}) == "");
  CHECK(mentions(run(source, {"--compare", array({16, 8})}).err, "warning: 'x.npy' has the shape"));
  CHECK(run(source, {"--compare", "x=x.npy"}).status == 0);
  CHECK(run(source, {"--compare", "x=x.npy", "--strict"}).status == 1);
  CHECK(codes(source, {"--compare", "x=x.npy", "--allow", "input"}) == "");
}

TEST_CASE_FIXTURE(VerdictBench, "bytes that nothing wrote are reported in every kind of result") {
  const std::string source = storesPadding;
  folder.write("y.bin", std::string(64, '\0'));
  CHECK(codes(source) == "");
  CHECK(codes(source, {"--show", "y[0, 0:8]"}) == "");
  CHECK(codes(source + ".expect y[0, 0:8] == 1") == "");
  CHECK(codes(source, {"--out", "y=out.bin", "--show", "y"}) == "uninitialized");
  for (const char *command : {"run", "explore"}) {
    CHECK(codes(source, {"--show", "y[0, 15]"}, command) == "uninitialized");
    CHECK(codes(source, {"--compare", "y=y.bin", "--atol", "1"}, command) == "uninitialized");
    CHECK(codes(source + ".expect y[0, 8:] == 0", {}, command) == "uninitialized");
  }
  const std::string report = run(source, {"--out", "y=out.bin"}).err;
  CHECK(mentions(report, "<stdin>:7:1: warning: y[0, 8:16] is saved"));
  CHECK(mentions(report, "copies them from %t"));

  const std::string undefined = ".global u, i32[2] = undef\n";
  CHECK(codes(undefined + "nop", {"--show", "u"}) == "uninitialized");
  CHECK(codes(undefined + "stgm u[0], 1", {"--show", "u"}) == "uninitialized");
  CHECK(codes(undefined + "stgm u[0], 1", {"--show", "u[0]"}) == "");
}

TEST_CASE_FIXTURE(VerdictBench, "the share of a result that was written is given") {
  const auto writes = [](int rows) {
    return formatText(".sync auto\n.global y, u8[8, 32768]\n.tile %t, vec, u8[1,32768]\n"
                      ".global x, u8[1, 32768]\ntload %t, x\n"
                      ".for %i, 0, {}\ntstore y[%i, 0], %t\ntstore y[0, 0], %t\n.endfor\n",
                      rows);
  };
  CHECK(assumed(writes(8), {"--out", "y=y.bin"}) == "");
  CHECK(assumed(writes(3), {"--show", "y[7, 0]"}) == "");
  CHECK(assumed(writes(3), {"--compare", "y=y.bin"}, "explore") == "partly-written");
  CHECK(
      mentions(run(writes(3), {"--out", "y=y.bin"}).err, "37.5% of y (98304 of 262144 elements)"));
  CHECK(mentions(run(".ranks 2\n.global y, i32[4]\nstgm y[1], 0", {"--out", "y@1=y.bin"}).err,
                 "25% of y@1 (1 of 4 elements)"));
}

TEST_CASE_FIXTURE(VerdictBench, "a program of which nothing runs is refused") {
  const std::pair<const char *, const char *> cases[] = {
      {"", "empty"},
      {"; only a comment\n", "empty"},
      {".core vector, block=1\nnop\n", "no core runs"},
      {".core vector, rank=1\nnop\n", "no core runs"},
      {".func f\nnop\n.endfunc\n", "no core runs"}};
  for (const auto &[source, reason] : cases)
    for (const char *command : {"run", "explore"}) {
      const CommandResult result = run(source, {"--allow", "input"}, command);
      CHECK(result.status == 2);
      CHECK(mentions(result.err, reason));
    }
  CHECK(run(".global x, u8[1]\n.core vector, rank=1\nnop", {"--out", "x=x.bin"}).status == 2);
  CHECK(folder.list().empty());
  for (const char *source : {"halt", ".global x, i32[1]", "func.func @f() { return }",
                             ".core vector, block=1\nnop\n.core vector\nnop"})
    CHECK(run(source).status == 0);
  CHECK(run(".core vector, block=1\nnop", {"--blocks", "2"}).status == 0);
  CHECK(runPtovm({"repl"}, "print \"hi\"\n").status == 0);
}

TEST_CASE_FIXTURE(VerdictBench, "--compare checks every rank unless it names one") {
  folder.write("a.bin", "A");
  folder.write("b.bin", "B");
  const std::string source = ".ranks 4\n.global y, u8[1] = %rank % 2 + 65";
  const CommandResult result = run(source, {"--compare", "y=a.bin"});
  CHECK(result.status == 1);
  CHECK(mentions(result.err, "y@1 differs"));
  CHECK(mentions(result.err, "also differs on rank 3"));
  CHECK(run(source, {"--compare", "y=a.bin"}, "explore").status == 1);
  CHECK(run(source, {"--compare", "y@0=a.bin"}).status == 0);
  CHECK(run(source, {"--compare", "y@1=b.bin", "--compare", "y=a.bin", "--compare", "y@3=b.bin"})
            .status == 0);
}

TEST_CASE_FIXTURE(VerdictBench, "a tolerance holds for all tensors or for one") {
  folder.write("w.bin", "dddd"); // 100 each.
  const auto status = [&](VerdictOptions options) {
    llvm::append_range(options, VerdictOptions{"--compare", "p=w.bin", "--compare", "q=w.bin"});
    return run(".global p, u8[4] = {100, 100, 100, 105}\n.global q, u8[4] = 101", options).status;
  };
  CHECK(status({"--atol", "5", "--atol", "5.0"}) == 0);
  CHECK(status({"--atol", "p=5"}) == 1);
  CHECK(status({"--atol", "p=5", "--rtol", "q=0.02"}) == 0);
  CHECK(status({"--atol", "p=0", "--atol", "5"}) == 1);
  CHECK(status({"--atol", "1", "--mismatches", "0.25"}) == 0);
  CHECK(status({"--atol", "1", "--mismatches", "p=0.24"}) == 1);
  CHECK(status({"--rtol", "0", "--rtol", "0.1"}) == 2);
  CHECK(status({"--rtol", "p=0", "--rtol", "p=0.1"}) == 2);
  CHECK(status({"--rtol", "r=0.1"}) == 2);
  CHECK(status({"--mismatches", "5"}) == 2);
}

TEST_CASE_FIXTURE(VerdictBench, "no line of the program lets a comparison go unchecked") {
  folder.write("a.bin", "A");
  for (const std::string lines : {".allow expect", "assert 0\n.expect finding assert"})
    CHECK(run(".global y, u8[1]\n" + lines, {"--compare", "y=a.bin"}).status == 1);
  const CommandResult allowed = run(".global y, u8[1]", {"--compare", "y=a.bin", "--allow=expect"});
  CHECK(allowed.status == 0);
  CHECK(mentions(allowed.err, "ok: 0 instructions, no findings"));
}

TEST_CASE("the API gives the same warnings and assumptions") {
  const api::Result zeros = api::Program::fromText(irLoadsX).run();
  CHECK(zeros.status() == api::Result::Status::Ok);
  CHECK(zeros.findings().at(0).code == "input");
  CHECK(zeros.assumed().at(0).kind == "sync-auto");
  CHECK(zeros.assumed().at(1).kind == "zero-input");
  CHECK(api::Program::fromText(irLoadsX).run({.strict = true}).status() ==
        api::Result::Status::Error);

  const auto viewer = api::Program::fromText(irKernel(irView("x", "%c8, %c16", "%c16, %c1")));
  CHECK(viewer.run(api::RunSettings().setInput("x", std::vector<float>(128))).findings().empty());
  CHECK(viewer.run(api::RunSettings().setInput("x", std::vector<float>(256))).findings().size() ==
        1);

  const auto padded = api::Program::fromText(storesPadding);
  CHECK(padded.run().findings().empty());
  CHECK(padded.run({.outputs = {{"y"}}}).findings().at(0).code == "uninitialized");
  CHECK(padded.run({.outputs = {{"x"}}}).assumed().at(0).kind == "partly-written");
  CHECK_THROWS_AS(api::Program::fromText("").run(), api::Error);
}

} // namespace ptovm::test
