// Tensors know their place and size, and the scalar unit reaches their elements.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void tensors(__gm__ int32_t *out) {
  LocalMemAllocator<Hardware::UB> ub;
  LocalTensor<int32_t> words = ub.Alloc<int32_t, 16>();
  const LocalTensor<half> halves = ub.Alloc<TPosition::VECIN, half>(32);
  assert(words.GetPhyAddr() == 0 && halves.GetPhyAddr() == 64 && ub.GetCurAddr() == 128);
  assert(halves.GetPosition() == static_cast<int32_t>(TPosition::VECIN));
  assert(words[4].GetSize() == 12 && words.GetPhyAddr(4) == 16);
  assert(words.ReinterpretCast<int4b_t>().GetSize() == 128);

  words.SetValue(1, 0x04030281);
  words(2) = 7;
  halves.SetValue(31, 1.5);
  assert(words[1].ReinterpretCast<uint8_t>().GetValue(2) == 3);
  assert(words.GetValue(2) == 7 && halves(31) == 1.5);
  const LocalTensor<int4b_t> nibbles = words.ReinterpretCast<int4b_t>();
  assert(nibbles.GetValue(8) == 1 && nibbles.GetValue(9) == -8);
  nibbles.SetValue(9, 5);
  assert(words.GetValue(1) == 0x04030251);
  assert(LocalTensor<int32_t>(TPosition::VECCALC, 8, 1).GetValue(0) == 7);

  words.SetSize(8);
  assert(words.GetSize() == 8);
  words.SetBufferLen(8);
  assert(likely(words.GetSize() == 2) && words.GetLength() == 8);

  GlobalTensor<int32_t> outGm;
  outGm.SetGlobalBuffer(out, 4);
  outGm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  assert(outGm.GetSize() == 4 && outGm[1].GetSize() == 3 && outGm.GetPhyAddr(2) == out + 2);
  outGm.SetValue(0, 0x20001);
  outGm[1](0) = outGm.ReinterpretCast<int16_t>().GetValue(1);
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(outGm);
}

// ;; run: --allow input --show out[0:2]
// ;; output:
// ;; out[0:2] = {131073, 2}
