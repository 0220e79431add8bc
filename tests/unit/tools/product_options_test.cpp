// `--arch` and `--card`.
#include "tests/unit/support/commands.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// The lines of the disassembly that name the hardware.
std::string productOf(const std::string &source, std::vector<std::string> options) {
  options.emplace_back("--no-locations");
  const CommandResult result = runOnSource("disasm", source + "\nmov %a, 1", options);
  if (result.status != 0)
    return result.err;
  const size_t begin = result.out.find(".arch");
  return result.out.substr(begin, result.out.find("\n\n", begin) - begin);
}

} // namespace

TEST_CASE("--arch takes the everyday names of products") {
  for (const auto &[name, profile] :
       std::initializer_list<std::pair<const char *, const char *>>{{"910B", "a2a3"},
                                                                    {"A3", "a2a3"},
                                                                    {"Ascend910_9382", "a2a3"},
                                                                    {"910c", "a2a3"},
                                                                    {"950", "a5"},
                                                                    {"Ascend950PR_9599", "a5"},
                                                                    {"950DT", "a5"},
                                                                    {"Ascend310P3", "2002"},
                                                                    {"310B", "3002"},
                                                                    {"910", "1001"},
                                                                    {"KirinX90", "3003"},
                                                                    {"kirin9030", "3113"}})
    CHECK(productOf("", {"--arch", name}) == std::string(".arch ") + profile);
  CHECK(productOf("", {"--arch", "910B9"}).find("expected one of") != std::string::npos);
}

TEST_CASE("a card chooses its profile, and an option overrides the program") {
  CHECK(productOf("", {"--card", "950pr"}) == ".arch a5\n.card 950PR");
  CHECK(productOf(".arch a5", {"--card", "Ascend910B4"}) == ".arch a2a3\n.card 910B4");
  CHECK(productOf(".card 910B3", {"--arch", "a2"}) == ".arch a2a3\n.card 910B3");
  CHECK(productOf(".card 910B3", {"--arch", "a5"}) == ".arch a5");
}

TEST_CASE("a card and a profile that do not fit are refused in either order") {
  const std::string why = "the card 910B2 has the profile a2a3, not a5";
  CHECK(productOf("", {"--card", "910B2", "--arch", "a5"}).find(why) != std::string::npos);
  CHECK(productOf("", {"--arch", "a5", "--card", "910B2"}).find(why) != std::string::npos);
  CHECK(productOf("", {"--card", "a5"}).find("expected one of 910B1") != std::string::npos);
}

} // namespace ptovm::test
