// The shapes of the vendor's TPut and TGet tests, under each kind of schedule.
#include "isa/support/format.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

struct TransferShape {
  const char *type;
  const char *tensor;
  const char *tile;
  uint32_t ranks = 2;
  bool pingPong = false;
};

constexpr TransferShape transferShapes[] = {
    {"f32", "256", "[1,256]", 4},
    {"i32", "4096", "[1,4096]"},
    {"u8", "512", "[1,512]", 8},
    {"f32", "16,16", "[16,16]"},
    {"f32", "8,32", "[8,32]"},
    {"i32", "4,64", "[4,64]"},
    {"f32", "128,64", "[16,64]"},
    {"f32", "512,32", "[64,32]"},
    {"f32", "2048,32", "[64,32]"},
    {"f32", "4096,32", "[64,32]"},
    {"f32", "2048,64", "[128,64]"},
    {"i32", "256,32", "[32,32]"},
    {"i32", "4096,64", "[128,64]"},
    {"f32", "2,2,1,32,32", "[16,32]"},
    {"i32", "4,1,1,32,64", "[16,64]"},
    {"f32", "2047,32", "[64,32]"},
    {"f32", "4095,32", "[128,32]"},
    {"i32", "1025,32", "[64,32]"},
    {"f32", "64,128", "[16,32]"},
    {"f32", "65,64", "[16,32]"},
    {"f32", "64,104", "[16,32]"},
    {"f32", "65,104", "[16,32]"},
    {"f32", "256,512", "[64,128]"},
    {"i32", "128,256", "[32,64]"},
    {"f32", "128,128", "[16,32]", 2, true},
    {"f32", "65,104", "[16,32]", 2, true},
    {"i32", "256,256", "[32,64]", 2, true},
    {"f32", "7,10", "[5,8], valid=[5,7]", 2, true},
};

/// Rank r must end with what rank r + 1 started with.
void checkTransfer(const TransferShape &shape, const char *transfer) {
  std::string source = formatText(".ranks {}\n", shape.ranks);
  source += formatText(".global x, {}[{}] = iota(10000 * %rank, 1)\n", shape.type, shape.tensor);
  source += formatText(".global y, {}[{}]\n", shape.type, shape.tensor);
  source += formatText(".tile %t, vec, {}{}, count=2\n", shape.type, shape.tile);
  source += formatText("{}, %t[0]{}\n", transfer, shape.pingPong ? ", %t[1]" : "");
  CAPTURE(source);
  const auto program = compileText(source);
  const int64_t mask = llvm::StringRef(shape.type) == "u8" ? 0xFF : -1;
  for (auto kind :
       {ScheduleSpec::Kind::Eager, ScheduleSpec::Kind::Lazy, ScheduleSpec::Kind::Seeded}) {
    const Simulation run = runProgram(program, {.schedule = {kind, 7}});
    CHECK(renderFindings(run).empty());
    for (uint32_t rank = 0; rank < shape.ranks; ++rank) {
      int64_t expected = (rank + 1) % shape.ranks * 10000;
      size_t wrong = 0;
      for (const Scalar &element : elementsOf(run, formatText("y@{}", rank)))
        wrong += element.toDouble() == static_cast<double>(expected++ & mask) ? 0U : 1U;
      CHECK(wrong == 0);
    }
  }
}

} // namespace

TEST_CASE("tput moves each of the vendor's shapes") {
  for (const TransferShape &shape : transferShapes)
    checkTransfer(shape, "add %p, %rank, %ranks\nsub %p, %p, 1\nrem %p, %p, %ranks\ntput y@%p, x");
}

TEST_CASE("tget moves each of the vendor's shapes") {
  for (const TransferShape &shape : transferShapes)
    checkTransfer(shape, "add %p, %rank, 1\nrem %p, %p, %ranks\ntget y, x@%p");
}

} // namespace ptovm::test
