#include "tests/unit/support/paths.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>
#include <ptovm/ptovm.h>

namespace ptovm::test {

TEST_CASE("the API runs a program on its caller's data, from text and from bytecode") {
  const auto text = api::Program::fromFile(sourcePath("programs/first/add.pto"));
  api::RunSettings settings;
  settings.setInput("x", std::vector<float>(256, 3));
  for (const api::Program &program : {text, api::Program::fromText(text.bytecode()),
                                      api::Program::fromText(text.disassembly())}) {
    const api::Result result = program.run(settings);
    CHECK(result.status() == api::Result::Status::Ok);
    CHECK(result.tensor<float>("z") == std::vector<float>(256, 3.5F));
  }
}

TEST_CASE("the API gives findings and printed text") {
  api::AssemblySettings settings;
  settings.defines["N"] = "4";
  const api::Result result =
      api::Program::fromText(".param N = 0\nprint \"{}\", N\nassert 0\n", settings, "k.pto").run();
  CHECK(result.status() == api::Result::Status::Error);
  CHECK(result.output() == "4\n");
  CHECK(result.instructionCount() > 0);
  REQUIRE(result.findings().size() == 1);
  CHECK(result.findings()[0].code == "assert");
  CHECK(result.findings()[0].sites.at(0).line == 3);
  CHECK(mentions(result.report(), "k.pto:3"));
}

TEST_CASE("the API keeps the consequences of a lost wait, after their cause") {
  const api::Result result = api::Program::fromText(".global x, f32[8]\n.tile %t, vec, f32[1,8]\n"
                                                    "texpands %t, 1\nset_flag v, mte3, 0\n"
                                                    "tstore x, %t\n")
                                 .run();
  REQUIRE(result.findings().size() == 3);
  CHECK(result.findings()[0].help == "insert `wait_flag v, mte3, 0` before line 5");
  CHECK(!result.findings()[0].cause);
  CHECK(result.findings()[1].code == "pipe-race");
  CHECK(result.findings()[1].cause == size_t{0});
}

TEST_CASE("the API throws its own error for what it cannot use") {
  CHECK_THROWS_AS(api::Program::fromText("frob"), api::Error);
  CHECK_THROWS_AS(api::Program::fromFile("absent.pto"), api::Error);
  CHECK_THROWS_AS(api::Program::fromText("halt", {"a9"}), api::Error);
  CHECK_THROWS_AS(api::Program::fromText("halt", {"a5", 0}), api::Error);
  const auto program = api::Program::fromText(".global x, f32[2]");
  CHECK_THROWS_AS(program.run({.inputs = {{"x", "short"}}}), api::Error);
  CHECK_THROWS_AS(program.run({.inputs = {{"y", "12345678"}}}), api::Error);
  CHECK_THROWS_AS(program.run().tensor<double>("x"), api::Error);
  CHECK_THROWS_AS(program.run().tensor<float>("x", 1), api::Error);
}

} // namespace ptovm::test
