#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

std::string tilesAtOneAddress(size_t count) {
  std::string source = ".sync auto\n";
  for (size_t index = 0; index < count; ++index)
    source += formatText(".tile %t{}, vec, f32[1,8], at=0\ntexpands %t{}, 1\n", index, index);
  return source;
}

size_t countInStatistics(const std::string &source, std::vector<std::string> options,
                         llvm::StringRef text) {
  options.emplace_back("--stats");
  return llvm::StringRef(runOnSource("run", source, std::move(options)).out).count(text);
}

} // namespace

TEST_CASE("--stats names the aliases of a tile, and counts those that are too many to name") {
  const std::string seven = tilesAtOneAddress(7);
  CHECK(countInStatistics(seven, {}, "shares bytes with %t0, %t1, %t2, %t4, %t5, %t6\n") == 1);
  CHECK(countInStatistics(seven, {"--json"}, R"(["%t0","%t1","%t2","%t4","%t5","%t6"])") == 1);
  CHECK(countInStatistics(seven, {"--json"}, R"("more_aliases":0)") == 7);

  const std::string many = tilesAtOneAddress(5000);
  CHECK(countInStatistics(many, {"--no-check"}, " and 4983 more\n") == 5000);
  CHECK(countInStatistics(many, {"--no-check", "--json"}, R"("more_aliases":4983)") == 5000);
}

TEST_CASE("tiles that only touch are no aliases") {
  const std::string map = runOnSource("run", R"(.tile %a, vec, f32[3,8], at=0
                                                .tile %b, vec, f32[1,8], at=32
                                                .tile %c, vec, f32[2,8], at=64
                                                .tile %d, vec, f32[1,8], at=128
                                                texpands %a, 1)",
                                      {"--stats"})
                              .out;
  CHECK(mentions(map, "%a  f32[3,8]  shares bytes with %b, %c\n"));
  CHECK(mentions(map, "%b  f32[1,8]  shares bytes with %a\n"));
  CHECK(mentions(map, "%c  f32[2,8]  shares bytes with %a\n"));
  CHECK(mentions(map, "%d  f32[1,8]\n"));
}

TEST_CASE("a map that leaves out places says so") {
  const std::string roaming = R"(.param PLACES = 1
                                 .tile %t, vec, f32[1,8]
                                 .for %at, 0, PLACES * 32, 32
                                   tassign %t, %at
                                   texpands %t, 1
                                 .endfor)";
  CHECK(countInStatistics(roaming, {"-D", "PLACES=4000"}, "cut: ") == 0);
  CHECK(countInStatistics(roaming, {"-D", "PLACES=5000"}, "cut: ") == 1);
  CHECK(countInStatistics(roaming, {"-D", "PLACES=5000", "--json"}, R"("cut":true)") == 1);
}

} // namespace ptovm::test
