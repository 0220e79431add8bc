// What commands print must be usable as it stands.
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <ostream>
#include <set>

namespace ptovm::test {
namespace {

/// The rows of `explore` must be as many different ones as it has outcomes.
void checkRowsDiffer(const std::string &source, std::vector<std::string> options, size_t outcomes) {
  options.insert(options.end(), {"--no-check", "-q"});
  const CommandResult result = runOnSource("explore", source, options);
  std::multiset<llvm::StringRef> rows;
  for (const llvm::StringRef line : llvm::split(result.out, '\n'))
    if (line.starts_with("halted"))
      rows.insert(line);
  INFO(result.out, result.err);
  CHECK(rows.size() == outcomes);
  CHECK(std::set(rows.begin(), rows.end()).size() == outcomes);
}

} // namespace

TEST_CASE("explore prints different outcomes as different rows") {
  // One race decides the first 16 elements, and another the last.
  const std::string twoRaces = ".blocks 2\n.global x, i32[32]\n"
                               ".tile %t, vec, i32[1,16]\n.sync auto\ntexpands %t, %block\n"
                               "tstore x[0:16], %t\nstgm x[31], %block\ndcci x[31]\n";
  checkRowsDiffer(twoRaces, {}, 4);
  checkRowsDiffer(twoRaces, {"--runs", "100"}, 4);

  const std::string twoNans = ".blocks 2\n.global x, f32[1]\naddr %p, x\n"
                              "add %v, %block, 0x7fc00000\nstgm.bypass.i32 [%p], %v\n";
  checkRowsDiffer(twoNans, {}, 2);
  checkRowsDiffer(twoNans, {"--show", "x"}, 2);
}

TEST_CASE("fix lists no option that it refuses") {
  const std::string help = runPtovm({"fix", "--help"}).out;
  CHECK(mentions(help, "--in "));
  for (const char *option :
       {"--no-check", "--show", "--compare", "--rtol", "--mismatches", "bytecode"})
    CHECK_FALSE(mentions(help, option));
}

TEST_CASE("the diff of fix names a file as patch wants it, however it was typed") {
  const ScratchFolder folder;
  folder.write("sub/k.pto", ".global x, f32[8]\n.tile %t, vec, f32[1,8]\n"
                            "tload %t, x\ntstore x, %t\n");
  for (const std::string &path : {folder.path("sub/k.pto"), std::string("sub/../sub/k.pto")})
    CHECK(runPtovm({"fix", path}, "", folder.path())
              .out.starts_with("--- sub/k.pto\n+++ sub/k.pto\n"));
}

TEST_CASE("JSON holds a long array whole") {
  const CommandResult result =
      runOnSource("run", ".global x, u64[2049] = iota(-1, 1)", {"--show", "x", "--json"});
  const llvm::json::Object report = result.json();
  const llvm::json::Array &values = *report.getObject("memory")->getArray("x");
  REQUIRE(values.size() == 2049);
  CHECK(values[0].getAsUINT64() == UINT64_MAX);
  for (size_t index = 1; index < values.size(); ++index)
    REQUIRE(values[index].getAsUINT64() == index - 1);
}

TEST_CASE("the header that ml_dtypes gives e5m2 loads into that type alone") {
  const ScratchFolder folder;
  std::string header = "{'descr': '<f1', 'fortran_order': False, 'shape': (1,), }";
  header.resize(117, ' ');
  folder.write("x.npy", std::string("\x93NUMPY\1\0v\0", 10) + header + "\n\x3E");
  const auto load = [&](const char *type) {
    return runOnSource("run", formatText(".arch a5\n.global x, {}[1]", type),
                       {"--in", "x=x.npy", "--show", "x"}, folder.path());
  };
  CHECK(load("e5m2").out == "x = 1.5\n");
  CHECK(load("e4m3").status == 2);
}

} // namespace ptovm::test
