// What the kernels of this folder share: the plain way from GM to a product in L0C, and back.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr bool isA5 = __NPU_ARCH__ == 3510;

/// The elements in 32 bytes.
template <typename T>
constexpr int c0 = std::is_same_v<T, int4b_t> ? 64 : 32 / sizeof(T);

template <typename T>
using SumOf = std::conditional_t<SupportType<T, int8_t, int4b_t>(), int32_t, float>;

__aicore__ constexpr int parts(int count, int part) { return (count + part - 1) / part; }
__aicore__ constexpr int whole(int count, int part = 16) { return parts(count, part) * part; }

__aicore__ inline void settle() { PipeBarrier<PIPE_ALL>(); }

template <typename T>
__aicore__ GlobalTensor<T> gm(GM_ADDR start) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)start);
  return tensor;
}

/// 64 KiB at the usual place for this position.
template <typename T>
__aicore__ LocalTensor<T> at(TPosition position) {
  const uint32_t address = position == TPosition::B1   ? 65536
                           : position == TPosition::C1 ? 131072
                                                       : 0;
  return LocalTensor<T>(position, address, 2048 * c0<T>);
}

template <typename T>
__aicore__ void copyAsNz(const LocalTensor<T> &to, const GlobalTensor<T> &from, int rows,
                         int cols) {
  const int width = std::is_same_v<T, int4b_t> ? cols / 2 : cols;
  DataCopy(to, from, Nd2NzParams(1, rows, width, 0, width, whole(rows), 1, 0));
}

template <typename T>
__aicore__ LocalTensor<T> inL1(TPosition position, const GlobalTensor<T> &from, int rows,
                               int cols) {
  settle();
  copyAsNz(at<T>(position), from, rows, cols);
  settle();
  return at<T>(position);
}

/// From NZ. L0A is ZZ on a2a3 and NZ on a5.
template <typename T>
__aicore__ void loadLeft(const LocalTensor<T> &to, const LocalTensor<T> &from, int m, int k) {
  const int down = parts(m, 16), across = parts(k, c0<T>);
  if constexpr (isA5)
    LoadData(to, from, LoadData2DParamsV2(0, 0, down, across, down, down, false, 0));
  else
    for (int i = 0; i < down; ++i)
      LoadData(to[i * across * 16 * c0<T>], from,
               LoadData2DParams(i, across, down, 0, 0, false, 0));
}

/// From the transpose in NZ, which has the same bytes as the matrix in ZN.
template <typename T>
__aicore__ void loadRight(const LocalTensor<T> &to, const LocalTensor<T> &from, int n, int k) {
  const int down = parts(n, 16), across = parts(k, c0<T>);
  if constexpr (isA5)
    LoadData(to, from, LoadData2DParamsV2(0, 0, down, across, down, down, false, 0));
  else
    LoadData(to, from, LoadData2DParams(0, down * across, 1, 0, 0, false, 0));
}

/// `a` is m x k, and `bT` is n x k.
template <typename T>
__aicore__ void loadFactors(GM_ADDR a, GM_ADDR bT, int m, int n, int k) {
  loadLeft(at<T>(TPosition::A2), inL1(TPosition::A1, gm<T>(a), m, k), m, k);
  loadRight(at<T>(TPosition::B2), inL1(TPosition::B1, gm<T>(bT), n, k), n, k);
  settle();
}

/// Of what lies in L0A and L0B.
template <typename T>
__aicore__ LocalTensor<SumOf<T>> multiply(const MmadParams &params) {
  settle();
  Mmad(at<SumOf<T>>(TPosition::CO1), at<T>(TPosition::A2), at<T>(TPosition::B2), params);
  settle();
  return at<SumOf<T>>(TPosition::CO1);
}

template <typename T>
__aicore__ LocalTensor<SumOf<T>> multiply(int m, int n, int k) {
  return multiply<T>(MmadParams(m, n, k, 0, false, true));
}

template <typename Sum>
__aicore__ void store(GM_ADDR result, const LocalTensor<Sum> &sums, int m, int n) {
  settle();
  Fixpipe(gm<Sum>(result), sums, FixpipeParamsV220(n, m, whole(m), n, false));
  settle();
}

/// Fixpipe's `dstStride` for NZ, which a2a3 counts in blocks and a5 in elements.
template <typename T>
__aicore__ constexpr int nzStride(int elements) {
  return isA5 ? elements : elements / c0<T>;
}
