// A pointer to HCCL's context needs no input, and a pointer may be null.
// ;; run: --ranks 3 --arg bias=nullptr --show out@0 --show out@2
// ;; expect-line: out@0 = 32
// ;; expect-line: out@2 = 31
#include "support.h"

struct Context {
  uint64_t workSpace, workSpaceSize;
  uint32_t rankId, rankNum;
  uint64_t winSize;
  uint64_t windowsIn[64];
};

extern "C" __global__ void ring(int32_t *signal, int32_t *out, int32_t *bias, Context *context) {
  const uint32_t rank = context->rankId, ranks = context->rankNum;
  const uint64_t offset = reinterpret_cast<uint64_t>(signal) - context->windowsIn[rank];
  comm::Signal next(reinterpret_cast<int32_t *>(context->windowsIn[(rank + 1) % ranks] + offset));
  comm::Signal own(signal);
  comm::TNOTIFY(next, 10 * ranks + rank, comm::NotifyOp::Set);
  comm::TWAIT(own, 0, comm::WaitCmp::NE);
  *out = *signal + (bias ? 100 : 0);
  assert(*out == 30 + (rank + 2) % 3);
}
