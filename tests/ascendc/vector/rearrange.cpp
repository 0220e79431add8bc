// Gathers, broadcasts and transpositions.
#include "rows.h"

template <typename T>
__aicore__ void gathers(Rows &rows) {
  const auto a = rows.source<T>(), bits = rows.source<T>();
  const auto offsets = rows.source<uint32_t>(), blockOffsets = rows.source<uint32_t>();

  Copy(rows.next<T>(), a, firstLanes<T>, 2, {2, 1, 15, 9});
  Copy(rows.next<T>(), a, someLanes<T>, 2, {2, 1, 15, 9});
  Brcb(rows.next<T>(), a, 2, {2, 15});
  inEachForm<T>(rows, [&](auto dst, auto... form) { Gather(dst, a, offsets, 64, form...); }, 15);
  Gatherb(rows.next<T>(), a, blockOffsets, 2, {2, 15});
  Gatherb(rows.next<T>(), a, blockOffsets, 2, {0, 15});

  uint64_t kept = 0;
  const auto counts = rows.next<int64_t>();
  for (uint8_t pattern = 1; pattern <= 7; ++pattern) {
    GatherMask(rows.next<T>(), a, pattern, false, 0, {2, 3, 9, 0}, kept);
    counts.SetValue(pattern - 1, kept);
  }
  GatherMask(rows.next<T>(), a, bits, false, 0, {1, 2, 9, 0}, kept);
  counts.SetValue(7, kept);
  GatherMask(rows.next<T>(), a, bits, true, 70, {1, 2, 9, 1}, kept);
  counts.SetValue(8, isA5 ? kept : GetGatherMaskRemainCount());
}

/// From every second block, once by tensors and once by addresses.
template <typename T>
__aicore__ void transposeBlocks(Rows &rows, const TransDataTo5HDParams &params) {
  constexpr int perBlock = 32 / sizeof(T);
  const auto src = rows.source<T>(), first = rows.next<T>(), second = rows.next<T>();
  LocalTensor<T> to[16], from[16];
  uint64_t toAddresses[16], fromAddresses[16];
  for (int block = 0; block < 16; ++block) {
    to[block] = first[block * perBlock];
    from[block] = src[2 * block * perBlock];
    toAddresses[block] = second[block * perBlock].GetPhyAddr();
    fromAddresses[block] = from[block].GetPhyAddr();
  }
  TransDataTo5HD(to, from, params);
  TransDataTo5HD<T>(toAddresses, fromAddresses, params);
}

__global__ __vector__ void rearrange(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  gathers<uint16_t>(rows);
  gathers<uint32_t>(rows);

  const auto a = rows.source<half>();
  const auto work = rows.source<uint8_t>();
  Transpose(rows.next<half>(), a);
  Transpose(rows.next<half>(), a, work, {1, 1, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16});
  Transpose(rows.next<half>(), a, work, {2, 3, 2, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
  PipeBarrier<PIPE_V>();
  Transpose(rows.next<half>(), a, work, {2, 3, 2, 8, TransposeType::TRANSPOSE_NHWC2NCHW});

  transposeBlocks<half>(rows, {false, false, 2, 16, 1});
  transposeBlocks<float>(rows, {false, false, 1, 3, 1});
  transposeBlocks<int8_t>(rows, {true, false, 1, 0, 0});
  transposeBlocks<uint8_t>(rows, {false, true, 2, 16, 1});
}
