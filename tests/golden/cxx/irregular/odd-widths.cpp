// What a5's library makes of an odd number of columns, and its gather of 8-bit floats.
// ;; run: --arch a5
#include "fixture.h"

void interleavesFromTheMiddleColumn() {
  Vec<int32_t, 1, 8, 1, 5> a, b, low, high;
  place(a, b, low, high);
  fill(a, 8, [](int i) { return i; });
  fill(b, 8, [](int i) { return 10 + i; });
  TINTERLEAVE(high, low, b, a);
  check(low, 5, [](int i) { return i / 2 + i % 2 * 10; });
  check(high, 5, [](int i) { return 2 + i / 2 + i % 2 * 10; });
  TDEINTERLEAVE(high, low, b, a);
  check(low, 4, [](int i) { return i % 2 * 2 + i / 2 * 10; });
  check(high, 4, [](int i) { return 1 + i % 2 * 2 + i / 2 * 10; });
}

void convertsOnlyWholeBytes() {
  Vec<bfloat16_t, 1, 64, 1, 5> ones;
  Vec<float4_e2m1x2_t, 1, 64, 1, 5> nibbles;
  Vec<uint8_t, 1, 32> bytes;
  place(ones, nibbles);
  TASSIGN(bytes, 16384);
  fill(ones, 64, [](int) { return 1.0f; });
  fill(bytes, 32, [](int) { return 0xFF; });
  TCVT(nibbles, ones, RoundMode::CAST_RINT);
  check(bytes, 32, [](int i) { return i < 2 ? 0x22 : 0; });
}

void gathersEightBitFloats() {
  Vec<float8_e5m2_t, 1, 32> table, picked;
  Vec<uint8_t, 1, 32> tableBits, pickedBits;
  Vec<uint16_t, 1, 32> indices, tmp;
  place(table, picked, indices); // a5 never uses the tmp.
  place(tableBits, pickedBits);
  fill(tableBits, 32, [](int i) { return 100 + i; });
  fill(indices, 32, [](int i) { return 31 - i; });
  TGATHER(picked, table, indices, tmp);
  check(pickedBits, 32, [](int i) { return 131 - i; });
}

__global__ AICORE void oddWidths() {
  interleavesFromTheMiddleColumn();
  convertsOnlyWholeBytes();
  gathersEightBitFloats();
}
