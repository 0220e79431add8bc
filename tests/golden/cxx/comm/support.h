// What the tests of this folder share.
#pragma once

#include <cassert>
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T, int Rows, int Cols, int Pitch = Cols>
using Matrix = GlobalTensor<T, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, Pitch, 1>>;

/// Stores `formula(i)` to each element, where every pipe and core can see it.
template <typename T, typename Formula>
void fill(T *data, int count, Formula formula) {
  for (int i = 0; i < count; ++i)
    data[i] = formula(i);
  dcci(data, ENTIRE_DATA_CACHE);
  dsb(DSB_DDR);
  PtoSetWaitFlag<PIPE_S, PIPE_MTE2>();
}

/// Once the pipes are empty, each element must be `formula(i)`.
template <typename T, typename Formula>
void expect(T *data, int count, Formula formula) {
  pipe_barrier(PIPE_ALL);
  dcci(data, ENTIRE_DATA_CACHE);
  for (int i = 0; i < count; ++i)
    assert(data[i] == formula(i));
}

/// One buffer on every rank, with a counter in its first bytes.
struct Window {
  uint64_t *addresses;
  int rank, ranks;
  int arrivals = 0;

  int32_t *on(int peer, int offset) const {
    return reinterpret_cast<int32_t *>(addresses[peer % ranks]) + offset;
  }

  void meet() {
    pipe_barrier(PIPE_ALL);
    dsb(DSB_DDR);
    for (int peer = 0; peer < ranks; ++peer) {
      comm::Signal counter(on(peer, 16 * arrivals));
      comm::TNOTIFY(counter, 1, comm::NotifyOp::AtomicAdd);
    }
    comm::Signal own(on(rank, 16 * arrivals++));
    comm::TWAIT(own, ranks, comm::WaitCmp::GE);
  }
};
