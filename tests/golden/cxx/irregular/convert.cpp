// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

void roundsAndSaturates() {
  Vec<float, 1, 16> reals, tmp;
  Vec<int16_t, 1, 16> whole;
  place(reals, whole, tmp);
  fill(reals, 16, [](int i) { return i == 0 ? 70000 : i + 0.5F; });
  TCVT(whole, reals, tmp, RoundMode::CAST_RINT);
  check(whole, 16, [](int i) { return i == 0 ? 70000 - 65536 : i + i % 2; });
  // The mode need not be a constant.
  for (int up = 0; up < 2; ++up) {
    TCVT(whole, reals, up ? RoundMode::CAST_CEIL : RoundMode::CAST_FLOOR, SaturationMode::ON);
    check(whole, 16, [&](int i) { return i == 0 ? 32767 : i + up; });
  }
}

void packsFourBits() {
  Vec<half, 2, 32> halves;
  Vec<int4b_t, 2, 32> packed;
  Vec<uint8_t, 2, 32> bytes;
  place(halves, packed);
  TRESHAPE(bytes, packed);
  fill(bytes, 64, [](int) { return 0xEE; });
  fill(halves, 64, [](int i) { return i % 2 ? 1 : i / 32 + 2; });
  TCVT(packed, halves, RoundMode::CAST_RINT);
  check(bytes, 64, [](int i) { return i % 32 < 16 ? 0x12 + i / 32 : 0xEE; });
}

void quantisesRows() {
  Vec<float, 2, 32> reals, tmp;
  Vec<int8_t, 2, 32> symmetric;
  Vec<uint8_t, 2, 32> shifted;
  Column<float, 8, 2> scale, offset;
  place(reals, tmp, symmetric, shifted, scale, offset);
  fill(scale, 2, [](int row) { return row + 2; });
  fill(offset, 2, [](int row) { return row + 5; });
  fill(reals, 64, [](int i) { return i; });
  TQUANT<QuantType::INT8_ASYM>(shifted, reals, scale, tmp, &offset);
  check(shifted, 64, [](int i) { return i * (i / 32 + 2) + i / 32 + 5; });
  fill(reals, 64, [](int i) { return -i; });
  TQUANT<QuantType::INT8_SYM>(symmetric, reals, scale, tmp);
  check(symmetric, 64, [](int i) { return i < 32 ? -2 * i : i < 43 ? -3 * i : -128; });
  fill(symmetric, 64, [](int i) { return i; });
  TDEQUANT(reals, symmetric, scale, offset);
  check(reals, 64, [](int i) { return (i - i / 32 - 5) * (i / 32 + 2); });
}

// A group whose largest magnitude is 2^k gets the exponent 127 + k - 8, and 2^k becomes 256 (0x78).
void quantisesGroups() {
  Vec<float, 64, 32> reals;
  Vec<uint8_t, 64, 32> codes;
  Vec<uint8_t, 1, 64> exponents;
  Vec<float, 2, 32> maxima, factors;
  place(reals, codes, exponents, maxima, factors);
  fill(reals, 2048, [](int i) { return 1 << (i / 32 % 4); });
  TQUANT<QuantType::MXFP8>(codes, reals, &exponents, &maxima, &factors);
  check(exponents, 64, [](int row) { return 119 + row % 4; });
  check(codes, 2048, [](int) { return 0x78; });
  fill(reals, 2048, [](int i) { return 1 << (i % 4 + i / 1024 * 4); });
  TQUANT<0, MxQuantAlg::OcpMxFp8E4M3, true>(codes, reals, &exponents, &maxima, &factors);
  check(exponents, 64, [](int i) { return 119 + i / 2 % 4 + i % 2 * 4; });
  check(maxima, 64, [](int i) { return 1 << (i % 4 + i / 32 * 4); });
}

__global__ AICORE void convert() {
  roundsAndSaturates();
  quantisesRows();
#ifdef PTO_NPU_ARCH_A5
  quantisesGroups();
#else
  packsFourBits();
#endif
}
