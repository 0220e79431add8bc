// The API's types and limits.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <array>
#include <ostream>
#include <ptovm/ptovm.h>

namespace ptovm::test {
namespace {

/// Whether 16 bytes of `T` can fill a tensor of `type`. Reading it must agree.
template <typename T>
bool carries(const std::string &type) {
  const auto program =
      api::Program::fromText("func.func @f(%x: !pto.ptr<" + type + ">) { return }");
  const auto succeeds = [](const auto &work) {
    try {
      work();
      return true;
    } catch (const api::Error &) {
      return false;
    }
  };
  const bool fills = succeeds(
      [&] { program.run(api::RunSettings().setInput("x", std::vector<T>(16 / sizeof(T)))); });
  CHECK(succeeds([&] { program.run().tensor<T>("x"); }) == fills);
  return fills;
}

std::string apiReportOf(const std::string &source, const api::AssemblySettings &assembly = {}) {
  try {
    return api::Program::fromText(source, assembly).run().report();
  } catch (const api::Error &error) {
    return error.what();
  }
}

} // namespace

TEST_CASE("the API takes a tensor's own type, its bits if C++ lacks it, or bytes") {
  struct Half {
    uint16_t bits;
  };
  CHECK(carries<float>("f32"));
  CHECK(carries<int>("i32"));
  CHECK(carries<long long>("i64"));
  CHECK(carries<int8_t>("i8"));
  CHECK(carries<uint16_t>("bf16"));
  CHECK(carries<Half>("f16"));
  CHECK(carries<std::byte>("f32"));
  CHECK(carries<char>("f32"));
  CHECK(carries<uint8_t>("f32"));

  CHECK_FALSE(carries<int>("f32"));
  CHECK_FALSE(carries<uint32_t>("f32"));
  CHECK_FALSE(carries<double>("f32"));
  CHECK_FALSE(carries<Half>("f32"));
  CHECK_FALSE(carries<float>("i32"));
  CHECK_FALSE(carries<float>("f16"));
  CHECK_FALSE(carries<int16_t>("f16"));
  CHECK_FALSE(carries<int8_t>("ui8"));

  const std::vector<std::array<float, 2>> rows = {{1, 2}, {3, 4}};
  const auto program = api::Program::fromText(".global x, f32[2,2]");
  CHECK(program.run(api::RunSettings().setInput("x", rows)).tensor<float>("x")[3] == 4);
}

TEST_CASE("the API sets each limit by its name") {
  const std::string big = ".global x, f32[4000000000]";
  CHECK(mentions(apiReportOf(big), "--limit tensor-bytes="));
  CHECK(apiReportOf(big, {.limits = {{"tensor-bytes", uint64_t{1} << 35}}}).empty());
  CHECK(mentions(apiReportOf("again: print \"a\"\njmp again", {.limits = {{"output", 9}}}),
                 "--limit output="));
  CHECK(
      mentions(apiReportOf(".global x, i32[4]\n.tile %t, vec, i32[1,8], valid=[1,4]\ntstore x, %t",
                           {.limits = {{"memory", 1}}}),
               "--limit memory="));
  CHECK(mentions(apiReportOf("nop", {.limits = {{"patience", 1}}}), "include-depth"));
}

} // namespace ptovm::test
