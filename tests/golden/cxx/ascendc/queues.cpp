// Queues give out their buffers in turn, and take event ids as the vendor's library does.
#include "kernel_operator.h"

using namespace AscendC;

void inOrder(TPipe &pipe) {
  TQue<TPosition::VECIN, 2> queue;
  TBuf<> after;
  pipe.InitBuffer(queue, 3, 40);
  pipe.InitBuffer(after, 64);
  assert(after.Get<float>().GetPhyAddr() == 192 && after.Get<float>().GetSize() == 16);
  assert(after.Get<half>(8).GetSize() == 8 && after.GetWithOffset<half>(8, 32).GetPhyAddr() == 224);

  LocalTensor<float> first = queue.AllocTensor<float>();
  LocalTensor<float> second = queue.AllocTensor<float>();
  assert(first.GetPhyAddr() == 0 && second.GetPhyAddr() == 64 && first.GetSize() == 16);
  second.SetUserTag(42);
  queue.EnQue(second);
  assert(queue.VacantInQue() && queue.HasTensorInQue() && queue.HasIdleBuffer());
  queue.EnQue(first);
  assert(!queue.VacantInQue() && queue.GetTensorCountInQue() == 2);
  assert(queue.GetState(first) == TBufState::ENQUE);
  assert(pipe.FetchEventID(HardEvent::MTE2_V) == 2);

  LocalTensor<float> taken = queue.DeQue<float>();
  assert(taken.GetPhyAddr() == 64 && taken.GetUserTag() == 42);
  assert(pipe.FetchEventID<HardEvent::MTE2_V>() == 0);
  queue.FreeTensor(taken);
  assert(GetTPipePtr()->FetchEventID(HardEvent::V_MTE2) == 1);

  // The third buffer comes before the one that was freed.
  assert(queue.AllocTensor<float>().GetPhyAddr() == 128);
  queue.FreeAllEvent();
  assert(pipe.FetchEventID(HardEvent::V_MTE2) == 0);
  assert(queue.AllocTensor<float>().GetPhyAddr() == 64 && !queue.HasIdleBuffer());
  queue.DeQue(taken);
  queue.FreeTensor(taken);
}

void ownIds(TPipe &pipe) {
  const TEventID first = pipe.AllocEventID<HardEvent::V_MTE3>();
  assert(first == 0 && pipe.AllocEventID<HardEvent::V_MTE3>() == 1);
  pipe.ReleaseEventID<HardEvent::V_MTE3>(first);
  assert(pipe.FetchEventID(HardEvent::V_MTE3) == 0);
}

/// out = 2 * out, through queues that keep no tensors.
void inPlace(TPipe &pipe, const GlobalTensor<int32_t> &out) {
  TQue<TPosition::VECIN, 0> in;
  TQue<TPosition::VECOUT, 0> doubled;
  pipe.InitBuffer(in, 1, 32);
  pipe.InitBuffer(doubled, 1, 32);
  LocalTensor<int32_t> x;
  LocalTensor<int32_t> y;
  for (int at = 0; at < 16; at += 8) {
    in.AllocTensor(x);
    DataCopy(x, out[at], 8);
    in.EnQue(x);
    in.DeQue(x);
    doubled.AllocTensor(y);
    Add(y, x, x, 8);
    in.FreeTensor(x);
    doubled.EnQue(y);
    doubled.DeQue(y);
    DataCopy(out[at], y, 8);
    doubled.FreeTensor(y);
  }
}

/// One buffer goes from GM to GM, first untouched and then through the vector unit.
void bound(TPipe &pipe, const GlobalTensor<int32_t> &out) {
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 32);
  for (int round = 0; round < 2; ++round) {
    LocalTensor<int32_t> x = queue.AllocTensor<int32_t>();
    DataCopy(x, out[8], 8);
    if (round == 0) {
      queue.EnQue(x);
      x = queue.DeQue<int32_t>();
    } else {
      queue.EnQue<TPosition::GM, TPosition::VECIN>(x);
      x = queue.DeQue<TPosition::GM, TPosition::VECIN, int32_t>();
      Adds(x, x, 100, 8);
      queue.EnQue<TPosition::VECOUT, TPosition::GM>(x);
      x = queue.DeQue<TPosition::VECOUT, TPosition::GM, int32_t>();
    }
    DataCopy(out[16 + 8 * round], x, 8);
    queue.FreeTensor(x);
  }
}

__global__ __vector__ void queues(__gm__ int32_t *out) {
  GlobalTensor<int32_t> outGm;
  outGm.SetGlobalBuffer(out);
  TPipe pipe;
  inOrder(pipe);
  ownIds(pipe);
  pipe.Reset();
  InitOutput(outGm, 16, 3);
  pipe.Destroy();
  pipe.Init();
  inPlace(pipe, outGm);
  pipe.DestroyWithoutPipeAll();
  PipeBarrier<PIPE_ALL>();
  pipe.Init();
  bound(pipe, outGm);
}

// ;; run: --strict --show out[0] --show out[23:25]
// ;; run: --strict --arch a5 --show out[23:25]
// ;; output:
// ;; out[0] = 6
// ;; out[23:25] = {6, 106}
// ;; out[23:25] = {6, 106}
