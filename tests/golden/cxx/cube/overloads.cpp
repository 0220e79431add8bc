// Each way of spelling a move or a product gives the instruction and the options that it names.
#include "fixture.h"

constexpr auto relu = ReluPreMode::NormalRelu;
constexpr auto add = AtomicType::AtomicAdd;
constexpr auto second = AccToVecMode::SingleModeVec1;
constexpr auto phase = STPhase::Unspecified;
constexpr uint64_t twice = 0x40000000;
#ifdef __DAV_CUBE__
constexpr bool onCube = true;
#else
constexpr bool onCube = false;
#endif

using Acc = TileAcc<float, 16, 16>;
using Left = TileLeft<half, 16, 16>;
using Right = TileRight<half, 16, 16>;
using Table = Tile<TileType::Scaling, uint64_t, 1, 16>;
using Rows = Tile<TileType::Vec, float, 16, 16>;
using Out = Matrix<float, 16, 16>;

/// Column 0 of the sums is -32 and column 1 is 32, and the table's scale is 3.
void multiply(Acc &acc, Table &table, half *x, uint64_t *words) {
  fill(x, 256, [](int i) { return i % 2 ? 1 : -1; });
  fill(x + 256, 256, [](int) { return 1; });
  fill(words, 16, [](int) { return 0x40400000; });
  auto signs = placed<Boxed<half, 16, 16>>(0), ones = placed<Boxed<half, 16, 16>>(512);
  auto staged = placed<Tile<TileType::Mat, uint64_t, 1, 16>>(1024);
  Matrix<half, 16, 16> signsIn(x), onesIn(x + 256);
  Matrix<uint64_t, 1, 16> wordsIn(words);
  auto left = placed<Left>(0);
  auto right = placed<Right>(0);
  TLOAD(signs, signsIn);
  TLOAD(staged, wordsIn);
  Event<Op::TLOAD, Op::TMOV_M2L> loaded = TLOAD(ones, onesIn);
  TMOV(left, ones, loaded);
  Event<Op::TMOV_M2R, Op::TMATMUL> moved = TEXTRACT(right, signs);
  TMATMUL<AccPhase::Unspecified, Acc, Left, Right>(acc, left, right, moved);
  settle();
  TMATMUL_ACC(acc, left, right);
  TMOV(table, staged);
  settle();
}

/// Runs `move`, and checks the first two sums where they arrive in the second vector core.
template <typename Move>
void expect(float first, float next, Move move) {
  if (onCube) {
    move();
    set_intra_block(PIPE_FIX, 16);
    wait_intra_block(PIPE_FIX, 17);
  } else if (get_subblockid() == 1) {
    wait_intra_block(PIPE_S, 0);
    const auto rows = placed<Rows>(0);
    assert(rows.GetValue(0) == first && rows.GetValue(1) == next);
    set_intra_block(PIPE_S, 1);
  }
}

__global__ AICORE void spell(__gm__ half *x, __gm__ uint64_t *words, __gm__ float *out) {
  auto acc = placed<Acc>(0);
  auto table = placed<Table>(0);
  auto rows = placed<Rows>(0);
#ifdef __DAV_CUBE__
  multiply(acc, table, x, words);
  Out result(out);
  TSTORE<phase, Acc, Out, AtomicType::AtomicNone, relu>(result, acc, twice);
  check(out, 2, [](int i) { return 64 * i; });
  TSTORE<phase, Acc, Out, add>(result, acc);
  check(out, 2, [](int i) { return i ? 96 : -32; });
  TSTORE_FP<Acc, Out, Table, add, relu>(result, acc, table);
  check(out, 2, [](int i) { return i ? 192 : -32; });
#endif
  expect(-32, 32, [&] { TMOV<Rows, Acc, second>(rows, acc); });
  expect(0, 32, [&] { TMOV<phase, Rows, Acc, second, relu>(rows, acc); });
  expect(-64, 64, [&] { TMOV<phase, Rows, Acc, second>(rows, acc, twice); });
  expect(0, 96, [&] { TMOV<phase, Rows, Acc, Table, second, relu>(rows, acc, table); });
  expect(-32, 32, [&] { TEXTRACT<Rows, Acc, second>(rows, acc, 0, 0); });
  expect(0, 64, [&] { TEXTRACT<Rows, Acc, second, relu>(rows, acc, twice, 0, 0); });
  expect(-96, 96, [&] { TEXTRACT<Rows, Acc, Table, second>(rows, acc, table, 0, 0); });
  expect(0, 32, [&] { TINSERT<Rows, Acc, second, relu>(rows, acc, 0, 0); });
  expect(-64, 64, [&] { TINSERT<Rows, Acc, second>(rows, acc, twice, 0, 0); });
  expect(0, 96, [&] { TINSERT<Rows, Acc, Table, second, relu>(rows, acc, table, 0, 0); });
}

// ;; run: --arch a5
// ;; output:
