// Each comparison on both sides of its boundary, and a signal that is part of a matrix.
#include "support.h"

extern "C" __global__ void signals(int32_t *cells) {
  using comm::WaitCmp;
  comm::Signal one(cells);
  comm::TNOTIFY(one, 7, comm::NotifyOp::Set);
  comm::TNOTIFY(one, -2, comm::NotifyOp::AtomicAdd);
  for (int value = 4; value <= 6; ++value) {
    const bool holds[] = {5 == value, 5 != value, 5 > value, 5 >= value, 5 < value, 5 <= value};
    const WaitCmp comparisons[] = {WaitCmp::EQ, WaitCmp::NE, WaitCmp::GT,
                                   WaitCmp::GE, WaitCmp::LT, WaitCmp::LE};
    for (int k = 0; k < 6; ++k)
      assert(comm::TTEST(one, value, comparisons[k]) == holds[k]);
  }

  fill(cells + 16, 16, [](int i) { return i % 8 < 2; });
  comm::Signal2D<2, 2> corner(cells + 16, 8), packed(cells + 16);
  comm::TWAIT(corner, 1, WaitCmp::EQ);
  assert(!comm::TTEST(packed, 1, WaitCmp::EQ));
}
