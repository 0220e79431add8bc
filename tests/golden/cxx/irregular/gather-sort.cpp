// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

using Ints = Vec<int32_t, 2, 16>;

void generates() {
  Vec<int32_t, 1, 16> row;
  Vec<float, 1, 512> tmp;
  Ints square;
  place(row, tmp, square);
  TCI<decltype(row), int32_t, 1>(row, 7);
  check(row, 16, [](int i) { return 7 - i; });
  TCI<decltype(row), decltype(tmp), int32_t, 0>(row, 7, tmp);
  check(row, 16, [](int i) { return 7 + i; });
  TTRI<Ints, 1>(square, 3);
  check(square, 32, [](int i) { return i % 16 >= i / 16 + 3; });
}

void gathersAndScatters() {
  Ints source, indices, result, tmp;
  Vec<int32_t, 2, 8> odd;
  place(source, indices, result, tmp, odd);
  fill(source, 32, [](int i) { return 100 + i; });
  fill(indices, 32, [](int i) { return (i + 5) % 32; });
  TGATHER(result, source, indices, tmp);
  check(result, 32, [](int i) { return 100 + (i + 5) % 32; });
  TSCATTER(result, source, indices);
  check(result, 32, [](int i) { return 100 + (i + 27) % 32; });
  TGATHER<decltype(odd), Ints, MaskPattern::P1010>(odd, source);
  check(odd, 16, [](int i) { return 101 + 2 * i; });
  TSCATTER<MaskPattern::P0101>(result, odd);
  check(result, 32, [](int i) { return i % 2 ? 0 : 101 + i; });
  fill(odd, 16, [](int i) { return 96 - 32 * (i % 2) - 64 * (i / 8); });
  TGATHERB(result, source, odd);
  check(result, 32, [](int i) { return 124 - i / 8 * 8 + i % 8; });
}

void findsLargeElements() {
  Vec<float, 1, 64> values;
  Vec<uint32_t, 1, 64> places;
  Column<uint32_t, 8, 1> threshold, count;
  Vec<uint8_t, 1, 32> tmp;
  place(values, places, threshold, count, tmp);
  fill(values, 64, [](int i) { return i; });
  fill(threshold, 1, [](int) { return 59; });
  TGATHER<decltype(places), decltype(values), decltype(threshold), decltype(count), decltype(tmp),
          CmpMode::GT>(places, values, threshold, count, tmp, 1000);
  check(places, 4, [](int i) { return 1060 + i; });
}

// A record is a value and then an index.
void sorts() {
  using List = Vec<float, 1, 64>;
  using Merged = Vec<float, 1, 128>;
  Vec<float, 1, 32> values;
  Vec<uint32_t, 1, 32> indices;
  List first, second;
  Merged merged, tmp;
  place(values, indices, first, second, merged, tmp);
  fill(indices, 32, [](int) { return 0; });
  fill(values, 32, [](int i) { return 2 * i + 11; });
  TSORT32(first, values, indices);
  fill(values, 32, [](int i) { return 2 * i; });
  TSORT32(second, values, indices);
  check(second, 64, [](int i) { return i % 2 ? 0 : 62 - i; });
  MrgSortExecutedNumList taken;
  TMRGSORT<Merged, Merged, List, List, true>(merged, taken, tmp, first, second);
  // The first list ends at 11, when the second has given 62 down to 12.
  assert(taken.mrgSortList0 == 32 && taken.mrgSortList1 == 26);
  check(merged, 16, [](int i) { return i % 2 ? 0 : i <= 10 ? 73 - i : 68 - i / 2; });
}

void countsAndDraws() {
  Vec<uint16_t, 1, 16> keys;
  Vec<uint32_t, 1, 256> counts;
  Column<uint8_t, 32, 1> high;
  place(keys, counts, high);
  fill(keys, 16, [](int i) { return i / 4 * 256 + i; });
  fill(high, 1, [](int) { return 1; });
  THISTOGRAM<HistByte::BYTE_1>(counts, keys, high);
  check(counts, 256, [](int bin) { return bin < 4 ? 4 * bin + 4 : 16; });
  THISTOGRAM<HistByte::BYTE_0>(counts, keys, high);
  check(counts, 256, [](int bin) { return bin < 4 ? 0 : bin < 8 ? bin - 3 : 4; });
  TRandomKey key = {};
  TRandomCounter counter = {};
  TRANDOM(counts, key, counter);
  // Philox4x32-10's published answer for a key and counter of zero.
  check(counts, 2, [](int i) { return i == 0 ? 0x6627E8D5 : 0xE169C58D; });
}

__global__ AICORE void irregular() {
  generates();
  gathersAndScatters();
  findsLargeElements();
  sorts();
#ifdef PTO_NPU_ARCH_A5
  countsAndDraws();
#endif
}
