// Mmad, with sizes that are known only at run time and fill no whole fractals.
#include "product.h"

struct Sizes {
  int m, n, k;
};

/// The factors lie one after the other.
template <typename T>
__aicore__ void loadBoth(GM_ADDR factors, Sizes size) {
  loadFactors<T>(factors, factors + size.m * size.k * sizeof(T), size.m, size.n, size.k);
}

template <typename T>
__aicore__ void plain(GM_ADDR factors, GM_ADDR result, Sizes size) {
  loadBoth<T>(factors, size);
  store(result, multiply<T>(size.m, size.n, size.k), size.m, size.n);
}

/// 64 elements, at `address` of the bias table.
template <typename Sum, typename Given>
__aicore__ LocalTensor<Sum> biasAt(uint32_t address, GM_ADDR values) {
  const LocalTensor<Given> l1 = at<Given>(TPosition::C1);
  const LocalTensor<Sum> table(TPosition::C2, address, 64);
  DataCopy(l1, gm<Given>(values), 64);
  settle();
  if constexpr (std::is_same_v<Sum, Given>)
    DataCopy(table, l1, 64);
  else
    DataCopy(table, l1, DataCopyParams(1, isA5 ? 4 : 2, 0, 0));
  settle();
  return table;
}

template <typename T>
__aicore__ void addTo(const LocalTensor<SumOf<T>> &start, GM_ADDR result, Sizes size) {
  const LocalTensor<SumOf<T>> sums = at<SumOf<T>>(TPosition::CO1);
  Mmad(sums, at<T>(TPosition::A2), at<T>(TPosition::B2), start,
       MmadParams(size.m, size.n, size.k, 0, false, false));
  store(result, sums, size.m, size.n);
}

/// The flags alone order the products and the stores.
__aicore__ void withUnitFlags(GM_ADDR result, Sizes size) {
  const auto [m, n, k] = size;
  const LocalTensor<float> sums = at<float>(TPosition::CO1);
  const LocalTensor<half> left = at<half>(TPosition::A2), right = at<half>(TPosition::B2);
  FixpipeParamsV220 out(n, m, whole(m), n, false);
  out.unitFlag = 3;
  SetMMColumnMajor();
  Mmad(sums, left, right, MmadParams(m, n, k, 2, false, true));
  PipeBarrier<PIPE_M>();
  Mmad(sums, left, right, MmadParams(m, n, k, 3, false, false));
  Fixpipe(gm<float>(result), sums, out);
  Mmad(sums, left, right, MmadParams(m, n, k, 3, false, true));
  // This store leaves the flags set, so the next product would wait for ever without the reset.
  out.unitFlag = 2;
  Fixpipe(gm<float>(result)[m * n], sums, out);
  settle();
  SetFixPipeConfig(sums, true);
  settle();
  Mmad(sums, left, right, MmadParams(m, n, k, 3, false, false));
  DataCopyCO12DstParams copy(n, m, n, whole(m), QuantMode_t::NoQuant, 0, false, true);
  copy.unitFlag = 3;
  SetFixpipeNz2ndFlag(1, 0, 0);
  DataCopy(gm<float>(result)[2 * m * n], sums, copy);
  SetMMRowMajor();
  SetMMLayoutTransform(false);
  settle();
}

/// With m = 1, the left factor is a plain row.
__aicore__ void oneRow(GM_ADDR halves, const LocalTensor<float> &bias, GM_ADDR result, Sizes size) {
  const int n = size.n, k = size.k;
  DataCopy(at<half>(TPosition::A1), gm<half>(halves), 256);
  settle();
  LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1), {0, 1, 1, 0, 0, false, 0});
  store(result, multiply<half>(1, n, k), 1, n);
  store(result + 4 * n, multiply<half>({1, n, k, 0, false, false}), 1, n);
  addTo<half>(bias, result + 8 * n, {1, n, k});
}

__global__ __cube__ void mmad(Sizes size, GM_ADDR halves, GM_ADDR brains, GM_ADDR floats,
                              GM_ADDR bytes, GM_ADDR eighths, GM_ADDR bias, GM_ADDR halfBias,
                              GM_ADDR intBias, GM_ADDR ofHalves, GM_ADDR ofBrains, GM_ADDR ofFloats,
                              GM_ADDR ofBytes, GM_ADDR ofEighths, GM_ADDR twice, GM_ADDR thrice,
                              GM_ADDR fourTimes, GM_ADDR biased, GM_ADDR halfBiased,
                              GM_ADDR intBiased, GM_ADDR fromTable, GM_ADDR flagged, GM_ADDR rows,
                              GM_ADDR boxedRow, GM_ADDR aligned, GM_ADDR nibbles,
                              GM_ADDR ofNibbles) {
  const auto [m, n, k] = size;
  SetHF32Mode(false);
  SetHF32Mode(HF32Mode::DISABLE);
  SetHF32TransMode(HF32TransMode::NEAREST_EVEN);
  SetHF32TransMode(false);
  plain<bfloat16_t>(brains, ofBrains, size);
  plain<float>(floats, ofFloats, size);
#if __NPU_ARCH__ == 3510
  plain<fp8_e5m2_t>(eighths, ofEighths, size);
#else
  // The rows of fractals in L0A are as long as for a multiple of 16.
  loadLeft(at<float>(TPosition::A2), at<float>(TPosition::A1), m, whole(k));
  MmadParams wide(m, n, k, 0, false, true);
  wide.kDirectionAlign = true;
  store(aligned, multiply<float>(wide), m, n);
  loadFactors<int4b_t>(nibbles, nibbles + m * k / 2, m, n, k);
  store(ofNibbles, multiply<int4b_t>(m, n, k), m, n);
#endif
  plain<int8_t>(bytes, ofBytes, size);
  addTo<int8_t>(biasAt<int32_t, int32_t>(0, intBias), intBiased, size);

  plain<half>(halves, ofHalves, size);
  store(twice, multiply<half>({m, n, k, 0, false, false}), m, n);
  store(thrice, multiply<half>({m, n, k, true, 0, false, false, false}), m, n);
  multiply<half>(m, 0, k);
  addTo<half>(at<float>(TPosition::CO1), fourTimes, size);

  const LocalTensor<float> floatBias = biasAt<float, float>(0, bias);
  addTo<half>(biasAt<float, half>(256, halfBias), halfBiased, size);
  addTo<half>(floatBias, biased, size);
  store(fromTable, multiply<half>({m, n, k, 0, true, false}), m, n);

  withUnitFlags(flagged, size);
#if __NPU_ARCH__ == 3510
  loadLeft(at<half>(TPosition::A2), inL1(TPosition::A1, gm<half>(halves), 1, k), 1, k);
  MmadParams boxed(1, n, k, 0, false, true);
  boxed.disableGemv = true;
  store(boxedRow, multiply<half>(boxed), 1, n);
#endif
  oneRow(halves, floatBias, rows, size);
}
