// Gathers and scatters. On a2a3 the library's own flags order them, and on a5 the caller's must.
// ;; run:
// ;; run: --arch a5
#include "support.h"

template <pipe_t From, pipe_t To>
void orderOnA5() {
#ifdef PTO_NPU_ARCH_A5
  PtoSetWaitFlag<From, To>();
#endif
}

extern "C" __global__ void indexed(int32_t *table, int32_t *out, int32_t *sums) {
  Tile<TileType::Vec, int32_t, 1, 8> indices, picked;
  Tile<TileType::Vec, int32_t, 8, 8> rows;
  TASSIGN(indices, 0);
  TASSIGN(picked, 32);
  TASSIGN(rows, 64);
  constexpr int given[] = {3, 0, 5, 1, 1, 40, 2, 7};
  for (int i = 0; i < 8; ++i)
    indices.SetValue(i, given[i]);
  fill(table, 32, [](int i) { return 100 + i; });
  PtoSetWaitFlag<PIPE_S, PIPE_V>();

  Matrix<int32_t, 4, 8> source(table), totals(sums);
  Matrix<int32_t, 8, 8> wrapped(out);
  Matrix<int32_t, 1, 8> elements(out + 64), scattered(sums + 32);
  MGATHER<Coalesce::Row, GatherOOB::Wrap>(rows, source, indices);
  MGATHER<Coalesce::Elem, GatherOOB::Zero>(picked, source, indices);
  orderOnA5<PIPE_V, PIPE_MTE3>();
  TSTORE(wrapped, rows);
  TSTORE(elements, picked);
  orderOnA5<PIPE_MTE3, PIPE_V>();
  MSCATTER<Coalesce::Row, ScatterAtomicOp::Add, ScatterOOB::Skip>(totals, rows, indices);
  MSCATTER<Coalesce::Elem, ScatterAtomicOp::None, ScatterOOB::Clamp>(scattered, picked, indices);
#ifdef PTO_NPU_ARCH_A5
  pipe_barrier(PIPE_ALL);
  dsb(DSB_DDR);
#endif

  expect(out, 64, [&](int i) { return 100 + given[i / 8] % 4 * 8 + i % 8; });
  expect(out + 64, 8, [&](int i) { return given[i] < 32 ? 100 + given[i] : 0; });
  expect(sums, 32, [](int i) { return (i / 8 == 1 ? 2 : 1) * (100 + i); });
  expect(sums + 32, 8, [](int i) { return i == 4 || i == 6 ? 0 : 100 + i; });
}
