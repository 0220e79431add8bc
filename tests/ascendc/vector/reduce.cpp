// Sums, maxima and minima.
#include "rows.h"

#ifndef TYPE
#define TYPE half
#endif
using T = TYPE;

constexpr ReduceOrder orders[] = {ReduceOrder::ORDER_VALUE_INDEX, ReduceOrder::ORDER_INDEX_VALUE,
                                  ReduceOrder::ORDER_ONLY_VALUE, ReduceOrder::ORDER_ONLY_INDEX};

template <typename Mask>
__aicore__ void reduceWith(Rows &rows, const LocalTensor<T> &a, const LocalTensor<T> &work,
                           Mask mask) {
  ReducePairElem<ReduceType::SUM>(rows.next<T>(), a, mask, 3, 3, 2, 9);
  PairReduceSum(rows.next<T>(), a, 3, mask, 3, 2, 9);
  ReduceDataBlock<ReduceType::SUM>(rows.next<T>(), a, mask, 3, 4, 2, 9);
  BlockReduceSum(rows.next<T>(), a, 3, mask, 4, 2, 9);
  BlockReduceMax(rows.next<T>(), a, 3, mask, 4, 2, 9);
  BlockReduceMin(rows.next<T>(), a, 3, mask, 4, 2, 9);
  ReduceRepeat<ReduceType::SUM>(rows.next<T>(), a, mask, 3, 4, 2, 9);
  WholeReduceSum(rows.next<T>(), a, mask, 3, 4, 2, 9);
  for (const ReduceOrder order : orders) {
    ReduceRepeat<ReduceType::MAX>(rows.next<T>(), a, mask, 3, 4, 2, 9, order);
    WholeReduceMax(rows.next<T>(), a, mask, 3, 4, 2, 9, order);
    WholeReduceMin(rows.next<T>(), a, mask, 3, 4, 2, 9, order);
  }
  ReduceSum(rows.next<T>(), a, work, mask, 3, 9);
  PipeBarrier<PIPE_V>();
  ReduceMax(rows.next<T>(), a, work, mask, 3, 9);
  PipeBarrier<PIPE_V>();
  ReduceMin(rows.next<T>(), a, work, mask, 3, 8, true);
  PipeBarrier<PIPE_V>();
}

__global__ __vector__ void reduce(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<T>(), work = rows.source<T>();
  reduceWith(rows, a, work, firstLanes<T>);
  reduceWith(rows, a, work, someLanes<T>);
  RepeatReduceSum(rows.next<T>(), a, 3, firstLanes<T>, 0, 2, 4, 9);
  ReduceMax(rows.next<T>(), a, work, 300, true);
  PipeBarrier<PIPE_V>();
  ReduceMin(rows.next<T>(), a, work, 300);

  // This form does not write its work tensor, and on a5 none does.
  const auto total = rows.next<T>(), untouched = rows.next<T>();
  ReduceSum(total, a, untouched, 300);
  if constexpr (isA5) {
    ReduceMax(rows.next<T>(), a, untouched, 300);
  } else {
    const auto registers = rows.next<T>();
    registers.SetValue(0, GetReduceRepeatSumSpr<T>());
    registers.SetValue(1, GetAccVal<T>());
    const int64_t bits = GetAccVal();
    registers.SetValue(2, *reinterpret_cast<const T *>(&bits));
    T value, index;
    WholeReduceMax(rows.next<T>(), a, 256 / sizeof(T), 3, 1, 1, 8);
    GetReduceRepeatMaxMinSpr(value, index);
    registers.SetValue(3, value);
    registers.SetValue(4, index);
    WholeReduceMin(rows.next<T>(), a, 256 / sizeof(T), 3, 1, 1, 8);
    GetReduceMaxMinCount(value, index);
    registers.SetValue(5, value);
    registers.SetValue(6, index);
  }
}
