// C++ kernels through the public API.
#include <doctest/doctest.h>

#include <ostream>
#include <ptovm/ptovm.h>

namespace ptovm::test {
namespace {

constexpr std::string_view scalingKernels = R"(
#include <pto/pto-inst.hpp>
struct Tiling { int count; float bias; };
template <typename T>
__global__ AICORE void scale(__gm__ uint8_t *x, __gm__ void *y, Tiling t) {
  for (int i = 0; i < t.count; ++i)
    static_cast<__gm__ T *>(y)[i] = reinterpret_cast<__gm__ T *>(x)[i] * FACTOR + t.bias;
}
__global__ AICORE void side(__gm__ int32_t *which) {
#ifdef __DAV_CUBE__
  *which = 1;
#else
  *which = 2;
#endif
}
__global__ AICORE void peer(__gm__ int32_t *own, __gm__ uint64_t *all, __gm__ int32_t *got) {
  got[get_block_idx()] = *reinterpret_cast<__gm__ int32_t *>(all[1]);
}
__global__ AICORE void twice(__gm__ int32_t *x) {
  st_dev(1, x, 0);
  st_dev(2, x, 0);
}
)";

api::Program scalingProgram(api::AssemblySettings settings) {
  settings.defines = {{"FACTOR", "3"}};
  return api::Program::fromText(scalingKernels, settings, "kernels.cpp");
}

} // namespace

TEST_CASE("api: a C++ template instance takes a struct, and values of any type") {
  const api::Program program = scalingProgram({.entry = "scale<float>"});
  api::RunSettings settings;
  settings.arguments = {{"t.count", "3"}, {"t.bias", "0.5"}};
  api::Device device;
  const api::Tensor x = device.tensor(std::vector<float>{1, 2, 3});
  const api::Tensor y = device.tensor(std::vector<float>(3));
  CHECK(device.launch(program, {{"x", x}, {"y", y}}, settings).findings().empty());
  CHECK(y.values<float>() == std::vector<float>{3.5, 6.5, 9.5});

  settings.setInput("x", std::vector<float>{4, 5, 6});
  CHECK(program.run(settings).tensor<float>("y") == std::vector<float>{12.5, 15.5, 18.5});
}

TEST_CASE("api: the settings choose a C++ kernel's core") {
  CHECK(scalingProgram({.entry = "side", .core = "cube"}).run().tensor<int32_t>("which") ==
        std::vector{1});
  CHECK(scalingProgram({.entry = "side", .core = "vector"}).run().tensor<int32_t>("which") ==
        std::vector{2});
}

TEST_CASE("api: a C++ kernel reaches a peer, and its count of blocks is assumed") {
  api::RunSettings settings;
  settings.entry = "peer";
  settings.options = {"--in", "all=&own"};
  settings.setInput("own", std::vector<int32_t>{10}, 0);
  settings.setInput("own", std::vector<int32_t>{11}, 1);
  const api::Result result = scalingProgram({.ranks = 2}).run(settings);
  CHECK(result.tensor<int32_t>("got", 0) == std::vector{11});
  REQUIRE(result.assumed().size() == 1);
  CHECK(result.assumed()[0].kind == "blocks");
}

TEST_CASE("api: findings and fix speak C++") {
  const api::Program program = scalingProgram({.entry = "twice"});
  const api::Result result = program.run();
  REQUIRE(result.findings().size() == 1);
  CHECK(result.findings()[0].help == "insert `dsb(DSB_DDR);` before the st_dev at line 21");
  CHECK(
      program.fix().text.ends_with("  st_dev(1, x, 0);\n  dsb(DSB_DDR);\n  st_dev(2, x, 0);\n}\n"));
}

} // namespace ptovm::test
