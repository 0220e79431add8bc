// The API and the command line are two ways into one session.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tools/session/prepared_run.h"

#include <doctest/doctest.h>

#include <ostream>
#include <ptovm/ptovm.h>
#include <thread>

namespace ptovm::test {
namespace {

using ApiStatus = api::Result::Status;

// It would have no verdict to give.
static_assert(!std::is_default_constructible_v<api::Result>);
static_assert(!std::is_default_constructible_v<api::Fix>);

constexpr const char *unorderedCopy = ".global x, f32[8] = 3\n.global y, f32[8]\n"
                                      ".tile %t, vec, f32[1,8]\ntload %t, x\ntstore y, %t\n";
constexpr const char *twoWriters = ".blocks 2\n.global x, i64[1]\n"
                                   "add %v, %block, 9007199254740992\nstgm.bypass x[0], %v\n";
constexpr const char *pointerAndScalar = "func.func @f(%x: !pto.ptr<f32>, %n: i32) { return }";

} // namespace

TEST_CASE("the API takes the options of the command line, and gives its report") {
  const auto program = api::Program::fromText(unorderedCopy, {}, "<stdin>");
  for (const std::vector<std::string> &options :
       std::vector<std::vector<std::string>>{{},
                                             {"--allow", "pipe-race"},
                                             {"--schedule", "lazy", "--show", "y[0]"},
                                             {"--replay", "v1-lazy", "--no-check", "--stats"},
                                             {"--max-steps", "1"}}) {
    const api::Result result = program.run({.options = options});
    std::vector<std::string> quiet = options;
    quiet.emplace_back("-q");
    const CommandResult command = runOnSource("run", unorderedCopy, quiet);
    CHECK(static_cast<int>(result.status()) == command.status);
    CHECK(result.report() == command.err);
    CHECK(result.output() == command.out);
  }
  CHECK(program.run().status() == ApiStatus::Error);
  CHECK(program.run({.options = {"--allow", "pipe-race"}}).status() == ApiStatus::Ok);
  CHECK(api::Program::fromText(unorderedCopy, {.options = {"--sync", "auto"}}).run().status() ==
        ApiStatus::Ok);
  CHECK_THROWS_AS(program.run({.options = {"--frob"}}), api::Error);
  CHECK_THROWS_AS(program.run({.seed = 1, .options = {"--schedule", "lazy"}}), api::Error);
  CHECK_THROWS_AS(program.fix({.check = false}), api::Error);
}

TEST_CASE("the API reads and writes the files that its options name") {
  const ScratchFolder folder;
  const auto program = api::Program::fromText(".global x, u8[2]\nstgm x[1], 66\n");
  const api::Result result = program.run({.options = {"--in", "x=" + folder.write("in.bin", "AA"),
                                                      "--out", "x=" + folder.path("out.bin")}});
  CHECK(result.status() == ApiStatus::Ok);
  CHECK(folder.read("out.bin") == "AB");
}

TEST_CASE("one rank's input beats the input for all ranks, in either order") {
  const auto program = api::Program::fromText(".ranks 2\n.global x, i32[1]\nnop");
  const std::vector<int> own{1};
  const std::vector<int> all{2};
  for (const api::RunSettings &settings :
       {api::RunSettings().setInput("x", own, 1).setInput("x", all),
        api::RunSettings().setInput("x", all).setInput("x", own, 1)}) {
    const api::Result result = program.run(settings);
    CHECK(result.tensor<int>("x", 0) == all);
    CHECK(result.tensor<int>("x", 1) == own);
  }
}

TEST_CASE("a borrowed input is read where it lies, and never written") {
  std::vector<int> values(1 << 16, 5);
  const api::Result result =
      api::Program::fromText(".global x, i32[1 << 16]\nstgm x[0], 6")
          .run(api::RunSettings().setInput("x", api::Values::borrowed(values.data(), 1 << 16)));
  CHECK(values[0] == 5);
  values.back() = 7; // Only a run that has made no copy can show this.
  std::vector<int> room(values.size());
  result.copyTensor("x", room.data(), room.size());
  CHECK(room.front() == 6);
  CHECK(room.back() == 7);
  CHECK_THROWS_AS(result.copyTensor("x", room.data(), room.size() - 1), api::Error);
}

TEST_CASE("the API explores, and each outcome's token replays it") {
  const auto program = api::Program::fromText(twoWriters);
  const api::Exploration exploration = program.explore({.check = false});
  CHECK(exploration.isComplete);
  REQUIRE(exploration.outcomes.size() == 2);
  int64_t wanted = 9007199254740992;
  for (const api::Outcome &outcome : exploration.outcomes) {
    CHECK(outcome.end == "halted");
    CHECK(outcome.memory.at("x") == std::vector{static_cast<long double>(wanted)});
    CHECK(program.run({.options = {"--replay", outcome.replay}}).tensor<int64_t>("x")[0] == wanted);
    ++wanted;
  }
  CHECK(program.explore().findings().at(0).code == "core-race");
  CHECK_FALSE(program.explore({.options = {"--runs", "3"}}).isComplete);
}

TEST_CASE("the API fixes a program as the command does") {
  const api::Fix fix = api::Program::fromText(unorderedCopy, {}, "-").fix();
  CHECK(fix.status() == ApiStatus::Ok);
  CHECK(fix.diff == runOnSource("fix", unorderedCopy).out);
  CHECK(mentions(fix.diff, "+wait_flag mte2, mte3, 0"));
  CHECK(api::Program::fromText(fix.text).run().findings().empty());
}

TEST_CASE("work that would not end can be cancelled, and writes no file") {
  const ScratchFolder folder;
  const auto program =
      api::Program::fromText(std::string(unorderedCopy) + "dsb.all\nl: add %i, %i, 1\njmp l\n");
  std::atomic<bool> cancel = false;
  api::RunSettings settings{.maxSteps = UINT64_MAX, .options = {"--allow", "pipe-race"}};
  settings.cancel = &cancel;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    cancel = true;
  });
  for (const api::Report &report : std::vector<api::Report>{
           program.run(settings), program.explore(settings), program.fix(settings)}) {
    CHECK(report.status() == ApiStatus::Limit);
    CHECK(mentions(report.report(), "cancelled"));
  }
  settings.options = {"--trace", folder.path("trace.json")};
  CHECK(program.run(settings).status() == ApiStatus::Limit);
  CHECK(folder.list().empty());
}

TEST_CASE("a program is decoded once for each way of binding it") {
  const Surroundings silent{llvm::nulls()};
  const auto decoded = [&](const LoadedProgram &loaded, const char *n, size_t bytes) {
    RunRequest request;
    if (n) {
      static constexpr std::array<std::byte, 8> zeros{};
      request.arguments = {{"n", n}};
      const RawTensor raw = RawTensor::inHostMemory({zeros.data(), bytes}, nullptr);
      request.inputs = {{"x", {}, "x", TensorFile(raw, "x")}};
    }
    return PreparedRun(loaded, request, silent).program();
  };
  const LoadedProgram assembly({"a.pto"}, unorderedCopy, silent);
  CHECK(&decoded(assembly, nullptr, 0)->module() == &assembly.module());

  const LoadedProgram function({"f.pto"}, pointerAndScalar, silent);
  const auto first = decoded(function, "1", 4);
  CHECK(decoded(function, "2", 4) != first);
  CHECK(decoded(function, "1", 8) != first);
  CHECK(decoded(function, "1", 4) == first);
}

TEST_CASE("a device's tensors last from launch to launch, and from program to program") {
  // Three pages, of which the launches write different ones.
  constexpr size_t length = 40'000;
  const auto incrementAt = [](int index) {
    return api::Program::fromText(
        ".param I = 0\n.global x, i32[40000]\nldgm %v, x[I]\nadd %v, %v, 1\nstgm x[I], %v\n",
        {.defines = {{"I", std::to_string(index)}}});
  };
  const api::Device device;
  std::vector<int> wanted(length, 10);
  const api::Tensor tensor = device.tensor(wanted);
  const api::Result first = device.launch(incrementAt(0), {{"x", tensor}});
  for (const int index : {39'999, 0, 39'999, 1})
    CHECK(device.launch(incrementAt(index), {{"x", tensor}}).status() == ApiStatus::Ok);
  wanted[0] = wanted[length - 1] = 12;
  wanted[1] = 11;
  CHECK(tensor.values<int>() == wanted);
  CHECK(first.tensor<int>("x")[0] == 11);

  const auto pointer = api::Program::fromText("func.func @f(%p: !pto.ptr<i32>) { return }");
  CHECK(device.launch(pointer, {{"p", tensor}}).tensor<int>("p") == wanted);

  const auto stops = api::Program::fromText(".global x, i32[40000]\nstgm.bypass x[0], 0\n"
                                            "dsb.ddr\nassert 0");
  CHECK(device.launch(stops, {{"x", tensor}}).status() == ApiStatus::Error);
  CHECK(tensor.values<int>() == wanted);
}

TEST_CASE("the atomic mode lasts from one launch on a device to the next") {
  const auto storesFive = api::Program::fromText(
      ".sync auto\n.global x, i32[8]\n.tile %t, vec, i32[1,8]\ntexpands %t, 5\ntstore x, %t");
  const api::Device device;
  const api::Tensor tensor = device.tensor(std::vector<int>(8, 100));
  device.launch(api::Program::fromText("set_atomic_add"), {});
  const api::Result changed = device.launch(storesFive, {{"x", tensor}});
  REQUIRE(changed.findings().size() == 1);
  CHECK(changed.findings()[0].code == "device-differs");
  CHECK(tensor.values<int>() == std::vector(8, 105));

  device.launch(api::Program::fromText("set_atomic_none"), {});
  CHECK(device.launch(storesFive, {{"x", tensor}}).status() == ApiStatus::Ok);
  CHECK(tensor.values<int>() == std::vector(8, 5));
}

TEST_CASE("each rank of a device has its own copy") {
  const api::Device device(2);
  const api::Tensor tensor = device.tensor(std::vector<int>{5, 6});
  device.launch(api::Program::fromText(".ranks 2\n.global x, i32[2]\nstgm x[0], %rank"),
                {{"x", tensor}});
  CHECK(tensor.values<int>(0) == std::vector{0, 6});
  CHECK(tensor.values<int>(1) == std::vector{1, 6});
  CHECK_THROWS_AS(tensor.values<int>(2), api::Error);
  CHECK_THROWS_AS(tensor.values<float>(), api::Error);
}

TEST_CASE("a launch refuses tensors that do not fit") {
  const api::Device device;
  const api::Tensor pair = device.tensor(std::vector<float>{1, 2});
  const auto program = api::Program::fromText(".global x, f32[2]\n.global y, f32[2]\nnop");
  const auto refuses = [&](const std::map<std::string, api::Tensor> &tensors, const char *reason,
                           const api::RunSettings &settings = {}) {
    CHECK_THROWS_WITH_AS(device.launch(program, tensors, settings), doctest::Contains(reason),
                         api::Error);
  };
  refuses({{"z", pair}}, "no tensor 'z'");
  refuses({{"x", pair}, {"y", pair}}, "one tensor");
  refuses({{"x", device.tensor(std::vector<float>(3))}}, "12 bytes");
  refuses({{"x", device.tensor(std::vector<int>(2))}}, "int32_t");
  refuses({{"x", api::Device().tensor(std::vector<float>(2))}}, "another device");
  refuses({{"x", pair}}, "both", api::RunSettings().setInput("x", std::vector<float>(2)));
  CHECK_THROWS_AS(api::Device(2).launch(program, {}), api::Error);
  CHECK_THROWS_WITH_AS(
      device.launch(api::Program::fromText(".global x, f32[2], grow=on"), {{"x", pair}}),
      doctest::Contains("keeps its size"), api::Error);
  CHECK_THROWS_AS(api::Device(0), api::Error);
}

} // namespace ptovm::test
