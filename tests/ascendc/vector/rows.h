// Gives each call of a test its own row of z. `Sheet` in cases.py takes the rows in the same order.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

/// Holds all of x and z in UB, and stores z at the end of its life.
class Rows {
public:
  __aicore__ Rows(GM_ADDR x, GM_ADDR z) {
    GlobalTensor<uint8_t> xGm;
    xGm.SetGlobalBuffer(x);
    zGm_.SetGlobalBuffer(z);
    DataCopy(sources_, xGm, sources_.GetSize());
    DataCopy(results_, zGm_, results_.GetSize());
    PipeBarrier<PIPE_ALL>();
  }
  __aicore__ ~Rows() {
    PipeBarrier<PIPE_ALL>();
    DataCopy(zGm_, results_, results_.GetSize());
  }

  template <typename T>
  __aicore__ LocalTensor<T> source() {
    return cut(sources_, sourcesTaken_++, sourceBytes).ReinterpretCast<T>();
  }
  template <typename T>
  __aicore__ LocalTensor<T> next() {
    return cut(results_, resultsTaken_++, resultBytes).ReinterpretCast<T>();
  }

private:
  static constexpr uint32_t sourceBytes = 2048, resultBytes = 1024;

  __aicore__ static LocalTensor<uint8_t> cut(const LocalTensor<uint8_t> &all, uint32_t row,
                                             uint32_t bytes) {
    LocalTensor<uint8_t> part = all[row * bytes];
    part.SetSize(bytes);
    return part;
  }

  GlobalTensor<uint8_t> zGm_;
  LocalTensor<uint8_t> sources_{TPosition::VECCALC, 0, 24 * sourceBytes};
  LocalTensor<uint8_t> results_{TPosition::VECCALC, 24 * sourceBytes, 128 * resultBytes};
  uint32_t sourcesTaken_ = 0, resultsTaken_ = 0;
};

inline constexpr bool isA5 = __NPU_ARCH__ != 2201;

// Every stride differs from the others, so that no two can be swapped unnoticed.
inline constexpr UnaryRepeatParams unaryStrides(2, 1, 15, 9);
inline constexpr BinaryRepeatParams binaryStrides(2, 1, 3, 15, 9, 4);

/// Two masks that leave lanes off, for a repeat of `T`.
template <typename T>
inline constexpr uint64_t firstLanes = 256 / sizeof(T) - 27;
template <typename T>
inline constexpr uint64_t someLanes[2] = {0xF0F0'0000'1234'8001,
                                          sizeof(T) == 2 ? 0x8000'00FF'0000'0102 : 0};

/// Calls `call(dst, ...)` with a count, with a number as the mask, and with bits as the mask.
template <typename T, typename Widest = T, typename Call, typename... Strides>
__aicore__ void inEachForm(Rows &rows, Call call, Strides... strides) {
  call(rows.next<T>(), 150);
  call(rows.next<T>(), firstLanes<Widest>, 2, strides...);
  call(rows.next<T>(), someLanes<Widest>, 2, strides...);
}

template <typename T, typename Widest = T, typename Call>
__aicore__ void unary(Rows &rows, Call call) {
  inEachForm<T, Widest>(rows, call, unaryStrides);
}

template <typename T, typename Widest = T, typename Call>
__aicore__ void binary(Rows &rows, Call call) {
  inEachForm<T, Widest>(rows, call, binaryStrides);
}
