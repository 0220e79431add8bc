// Classes, calls that are chosen at run time, and variables that outlive a call.
// ;; run: --arg one=1 --blocks 2
#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <optional>
#include <tuple>
#include <variant>

struct Figure {
  virtual ~Figure() = default;
  virtual int area() const = 0;
  int twice() const { return 2 * area(); }
};
struct Square : Figure {
  int side;
  explicit Square(int length) : side(length) {}
  int area() const override { return side * side; }
};
struct Frame : Figure {
  const Figure &inner;
  explicit Frame(const Figure &framed) : inner(framed) {}
  int area() const override { return inner.area() + 1; }
};

int plus(int a, int b) { return a + b; }
int minus(int a, int b) { return a - b; }
constexpr int (*operations[])(int, int) = {plus, minus, [](int a, int b) { return a * b; }};

__aicore__ void calls(int one) {
  const Square square(3 * one);
  const Frame frame(square);
  const Figure *figures[] = {&square, &frame};
  assert(square.twice() == 18 && figures[one - 1]->area() == 9 && figures[one]->twice() == 20);
  assert(operations[one](7, 2) == 5 && operations[one + 1](7, 2) == 14);
  const auto member = one ? &Figure::area : &Figure::twice;
  assert((square.*member)() == 9);
  int total = 0;
  const auto add = [&total, one](auto... terms) { total += one * (terms + ...); };
  add(1, 2);
  add(4);
  assert(total == 7);
}

__aicore__ void library(int one) {
  std::array<int, 5> numbers{5, 3 * one, 9, -one, 4};
  assert(*std::max_element(numbers.begin(), numbers.end()) == 9 && numbers.at(one) == 3);
  std::reverse(numbers.begin(), numbers.end());
  assert((numbers == std::array{4, -1, 9, 3, 5}));
  assert(std::accumulate(numbers.begin(), numbers.end(), 0) == 20);
  const auto [count, share, letter] = std::tuple(one, 0.5f * one, 'a');
  assert(count == 1 && share == 0.5f && letter == 'a' && std::pair(one, 2) < std::pair(1, 3));
  const std::optional<int> maybe = one ? std::optional(4) : std::nullopt;
  std::variant<int, float> either = 1;
  if (one)
    either = 2.5f;
  assert(maybe.value_or(0) == 4 && std::visit([](auto each) { return 2.0 * each; }, either) == 5);
}

int launches = 10;
long history[300];
constexpr short table[2][3] = {{1, -2, 3}, {4, 5, -6}};

int next(int start) {
  static int counter = start;
  return counter++;
}

/// All its calls together would not fit in the stack.
int scratchSum(int count) {
  int scratch[4000];
  std::fill_n(scratch, count, 2);
  return scratch[count - 1];
}

__aicore__ void variables(int one) {
  // Each core starts with its own.
  ++launches;
  const int before = history[299 * one]++;
  assert(launches == 11 && before == 0 && history[299] == 1);
  assert(next(5 * one) == 5 && next(0) == 6 && table[one][one + 1] == -6);
  assert(scratchSum(one) + scratchSum(one + 1) + scratchSum(one + 2) == 6);
}

__aicore__ void layouts(int one) {
  struct {
    int low : 3;
    unsigned middle : 14;
    long high : 35;
  } fields{3, 0, -one};
  fields.low += one;
  fields.middle -= one;
  assert(fields.low == -4 && fields.middle == 16383 && fields.high == -1);
  union {
    float real;
    half halves[2];
    uint8_t bytes[4];
  } pun{1.0f * one};
  assert(pun.bytes[2 + one] == 0x3F && pun.halves[one] == half(1.875f));
  assert(half(2048 * one) + half(one) == 2048 && bfloat16_t(257.0f * one) == 256);
  using Lanes = int __attribute__((vector_size(16)));
  const Lanes lanes = __builtin_elementwise_abs(Lanes{1, 2, 3, 4} * -one);
  assert(lanes[0] == 1 && lanes[3] == 4);
}

__global__ __aicore__ void objects(int one) {
  calls(one);
  library(one);
  variables(one);
  layouts(one);
}
