// An ordinary kernel of about a hundred lines, for the time from an edit to its result.
// It normalises each row of a matrix, with two sets of tiles so that loads overlap the arithmetic.
#include <initializer_list>
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int columns = 256;
constexpr int bandRows = 8;
constexpr int bands = 8;
constexpr int bandBytes = bandRows * columns * sizeof(float);
constexpr float epsilon = 1e-5F;

template <int Rows>
using Matrix = GlobalTensor<float, Shape<1, 1, 1, Rows, columns>, Stride<1, 1, 1, columns, 1>>;
using Band = Tile<TileType::Vec, float, bandRows, columns>;
using Row = Tile<TileType::Vec, float, 1, columns>;
using Column = Tile<TileType::Vec, float, bandRows, 1, BLayout::ColMajor>;
/// The same bytes as a `Column`, in the layout that elementwise instructions take.
using FlatColumn = Tile<TileType::Vec, float, 1, bandRows>;

struct Workspace {
  Band squares;
  Band scratch;
  Column statistic;
  FlatColumn flatStatistic;
  Row gain;

  AICORE explicit Workspace(int address) {
    TASSIGN(squares, address);
    TASSIGN(scratch, address + bandBytes);
    TASSIGN(statistic, address + 2 * bandBytes);
    TASSIGN(flatStatistic, address + 2 * bandBytes);
    TASSIGN(gain, address + 2 * bandBytes + 256);
  }
};

AICORE inline void rowMeans(Workspace &work, Band &band) {
  TROWSUM(work.statistic, band, work.scratch);
  pipe_barrier(PIPE_V);
  TMULS(work.flatStatistic, work.flatStatistic, 1.0F / columns);
  pipe_barrier(PIPE_V);
}

AICORE inline void normalise(Workspace &work, Band &result, Band &band) {
  rowMeans(work, band);
  TROWEXPANDSUB(result, band, work.statistic);
  pipe_barrier(PIPE_V);
  TMUL(work.squares, result, result);
  pipe_barrier(PIPE_V);
  rowMeans(work, work.squares);
  TADDS(work.flatStatistic, work.flatStatistic, epsilon);
  pipe_barrier(PIPE_V);
  TSQRT(work.flatStatistic, work.flatStatistic);
  pipe_barrier(PIPE_V);
  TROWEXPANDDIV(result, result, work.statistic);
  pipe_barrier(PIPE_V);
  TCOLEXPANDMUL(result, result, work.gain);
  pipe_barrier(PIPE_V);
}

extern "C" __global__ AICORE void layerNorm(__gm__ float *y, __gm__ float *x, __gm__ float *gain) {
  Workspace work(4 * bandBytes);
  Matrix<1> gainRow(gain);
  TLOAD(work.gain, gainRow);

  for (const event_t slot : {EVENT_ID0, EVENT_ID1}) {
    set_flag(PIPE_V, PIPE_MTE2, slot);
    set_flag(PIPE_MTE3, PIPE_V, slot);
  }
  for (int index = 0; index < bands; ++index) {
    const auto slot = static_cast<event_t>(index % 2);
    const int64_t start = (get_block_idx() * bands + index) * bandRows * columns;
    Matrix<bandRows> from(x + start);
    Matrix<bandRows> to(y + start);
    Band band;
    Band result;
    TASSIGN(band, slot * bandBytes);
    TASSIGN(result, (2 + slot) * bandBytes);

    wait_flag(PIPE_V, PIPE_MTE2, slot);
    TLOAD(band, from);
    set_flag(PIPE_MTE2, PIPE_V, slot);

    wait_flag(PIPE_MTE2, PIPE_V, slot);
    wait_flag(PIPE_MTE3, PIPE_V, slot);
    normalise(work, result, band);
    set_flag(PIPE_V, PIPE_MTE2, slot);
    set_flag(PIPE_V, PIPE_MTE3, slot);

    wait_flag(PIPE_V, PIPE_MTE3, slot);
    TSTORE(to, result);
    set_flag(PIPE_MTE3, PIPE_V, slot);
  }
  for (const event_t slot : {EVENT_ID0, EVENT_ID1}) {
    wait_flag(PIPE_V, PIPE_MTE2, slot);
    wait_flag(PIPE_MTE3, PIPE_V, slot);
  }
}
