// Block 0 hands a number to block 1. `dcci` only starts the write-back, so without a `dsb` the
// signal can reach GM before the number does.
//
//   ptovm run signal_overtakes_data.cpp --blocks 2 --arg number=21 --allow input [-D FIXED=1]
#include <pto/pto-inst.hpp>

struct Mailbox {
  alignas(64) int32_t number;
  alignas(64) volatile int32_t isFull;
};

__global__ AICORE void handOver(__gm__ Mailbox *box, __gm__ int32_t *doubled, int32_t number) {
  if (get_block_idx() == 0) {
    box->number = number; // <-
    dcci(&box->number, SINGLE_CACHE_LINE, CACHELINE_OUT);
#if FIXED
    dsb(DSB_DDR);
#endif
    box->isFull = 1;
    dcci(&box->isFull, SINGLE_CACHE_LINE, CACHELINE_OUT);
  } else {
    while (!box->isFull)
      dcci(&box->isFull, SINGLE_CACHE_LINE, CACHELINE_OUT);
    *doubled = 2 * box->number; // <-
  }
}
