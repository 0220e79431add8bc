// Sorting and merging, of records that hold a value and its index.
#include "rows.h"

template <typename T>
__aicore__ void sorts(Rows &rows) {
  const auto values = rows.source<T>(), runs = rows.source<T>();
  const auto indices = rows.source<uint32_t>();
  auto work = rows.source<T>();

  Sort32(rows.next<T>(), values, indices, 3);
  LocalTensor<T> prepared;
  Concat(prepared, values, work, 3);
  Sort<T, false>(rows.next<T>(), prepared, indices, work, 3);

  // Five runs take two rounds of merging, and more room than a row.
  const auto sorted = rows.source<T>();
  Sort<T, true>(sorted, prepared, indices, work, 5);
  PipeBarrier<PIPE_V>();
  const auto sortedValues = rows.next<T>();
  Extract(sortedValues, rows.next<uint32_t>(), sorted, 5);

  const MrgSortSrcList<T> lists(runs, runs[GetSortOffset<T>(16)], runs[GetSortOffset<T>(32)],
                                runs[GetSortLen<T>(48)]);
  const uint16_t whole[] = {16, 16, 16, 16}, ragged[] = {16, 5, 11, 9};
  MrgSort(rows.next<T>(), lists, MrgSort4Info(whole, false, 15, 2));
  MrgSort(rows.next<T>(), lists, MrgSort4Info(ragged, false, 7, 1));
  MrgSortSrcList<T> two;
  two.src1 = lists.src1;
  two.src2 = lists.src2;
  uint32_t taken[4];
  MrgSort<T, false>(rows.next<T>(), two, ragged, taken, 3, 1);

  // These stop when a list runs out.
  const auto counts = rows.next<uint32_t>();
  uint16_t results[4];
  MrgSort(rows.next<T>(), lists, MrgSort4Info(ragged, true, 15, 1));
  GetMrgSortResult(results[0], results[1], results[2], results[3]);
  MrgSort<T, true>(rows.next<T>(), lists, whole, taken, 15, 1);
  for (int list = 0; list < 4; ++list) {
    counts.SetValue(list, results[list]);
    counts.SetValue(4 + list, taken[list]);
  }
}

__global__ __vector__ void sort(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  sorts<half>(rows);
  sorts<float>(rows);
}
