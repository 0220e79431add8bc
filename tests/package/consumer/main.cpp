#include <iostream>
#include <ptovm/ptovm.h>

int main() {
  const auto program = ptovm::api::Program::fromText(R"(
    .include <sync.pto>
    .sync auto
    .global x, f32[8]
    .global y, f32[8]
    .tile %t, vec, f32[1,8]
        tload %t, x
        tmuls %t, %t, 2
        tstore y, %t
  )");

  ptovm::api::RunSettings settings;
  settings.setInput("x", std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8});
  settings.outputs = {{"y"}};
  const ptovm::api::Result result = program.run(settings);

  std::cout << result.report();
  const std::vector<float> wanted = {2, 4, 6, 8, 10, 12, 14, 16};
  return result.findings().empty() && result.tensor<float>("y") == wanted ? 0 : 1;
}
