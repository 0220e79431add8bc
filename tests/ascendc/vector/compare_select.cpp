// Comparisons, and selections by their bits.
#include "rows.h"

#ifndef TYPE
#define TYPE half
#endif
using T = TYPE;

constexpr CMPMODE modes[] = {CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ,
                             CMPMODE::LE, CMPMODE::GE, CMPMODE::NE};

__global__ __vector__ void compare_select(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<T>(), b = rows.source<T>();
  const auto bits = rows.source<uint8_t>();
  const auto address = rows.source<uint32_t>();
  const T scalar = 0.75;
  constexpr uint32_t lanes = 256 / sizeof(T);

  for (const CMPMODE mode : modes) {
    Compare(rows.next<uint8_t>(), a, b, mode, 3 * lanes);
    Compare(rows.next<uint8_t>(), a, b, mode, lanes, 2, binaryStrides);
    Compare(rows.next<uint8_t>(), a, b, mode, someLanes<T>, 2, binaryStrides);
    Compares(rows.next<uint8_t>(), a, scalar, mode, 3 * lanes);
    Compares(rows.next<uint8_t>(), a, scalar, mode, someLanes<T>, 2, unaryStrides);
    CompareScalar(rows.next<uint8_t>(), a, scalar, mode, 3 * lanes);
    CompareScalar(rows.next<uint8_t>(), a, scalar, mode, lanes, 2, unaryStrides);
  }
  rows.next<uint8_t>() = a < b;
  rows.next<uint8_t>() = a > b;
  rows.next<uint8_t>() = a == b;
  rows.next<uint8_t>() = a <= b;
  rows.next<uint8_t>() = a >= b;
  rows.next<uint8_t>() = a != b;
  Compare(rows.next<uint8_t>(), a.ReinterpretCast<int32_t>(), b.ReinterpretCast<int32_t>(),
          CMPMODE::EQ, 128);

  const SELMODE ownBits = SELMODE::VSEL_TENSOR_TENSOR_MODE, sameBits = SELMODE::VSEL_CMPMASK_SPR,
                orNumber = SELMODE::VSEL_TENSOR_SCALAR_MODE;
  binary<T>(rows, [&](auto dst, auto... form) { Select(dst, bits, a, b, ownBits, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Select(dst, bits, a, b, sameBits, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Select(dst, bits, a, scalar, orNumber, form...); });
  // Select ignores isSetMask.
  Select<T, uint8_t, false>(rows.next<T>(), bits, a, b, ownBits, firstLanes<T>, 2, binaryStrides);

  // The compare register holds in turn a result, bits, a number and an address.
  Compare(a, b, CMPMODE::LT, lanes, binaryStrides);
  PipeBarrier<PIPE_V>();
  SetVectorMask<T>(lanes);
  Select<T, sameBits>(rows.next<T>(), a, b, 1, binaryStrides);
  SetCmpMask(bits);
  PipeBarrier<PIPE_V>();
  GetCmpMask(rows.next<uint8_t>());
  SetVectorMask<T>(firstLanes<T>);
  Select<T, sameBits>(rows.next<T>(), a, b, 2, binaryStrides);
  SetCmpMask(b);
  PipeBarrier<PIPE_V>();
  Select(rows.next<T>(), bits, a, 2, binaryStrides);
  address.SetValue(0, bits.GetPhyAddr());
  PipeBarrier<PIPE_ALL>();
  SetCmpMask(address);
  PipeBarrier<PIPE_V>();
  Select<T, ownBits>(rows.next<T>(), a, b, 2, binaryStrides);
}
