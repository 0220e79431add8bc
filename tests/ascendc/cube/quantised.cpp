// The fixpipe's scales: one for all, or one for each column from a table.
#include "product.h"

/// More columns than the fixpipe's buffer has scales for on a2a3, and an odd count of fractals.
constexpr int m = 16, n = 304, k = 32, few = 48;

__aicore__ FixpipeParamsV220 scaled(int cols, int stride, QuantMode_t mode, uint64_t word = 0) {
  FixpipeParamsV220 params(cols, m, m, stride, false);
  params.quantPre = mode;
  params.deqScalar = word;
  return params;
}

__aicore__ DataCopyCO12DstParams copied(QuantMode_t mode, bool toRows) {
  return {few, m, toRows ? few : m, m, mode, 0, false, toRows};
}

__global__ __cube__ void quantised(GM_ADDR a, GM_ADDR bT, GM_ADDR halfA, GM_ADDR halfBT,
                                   GM_ADDR scales, uint64_t word, uint64_t unsignedWord,
                                   GM_ADDR toHalves, GM_ADDR toBytes, GM_ADDR toUnsigned,
                                   GM_ADDR latched, GM_ADDR bytesNz, GM_ADDR tableToHalves,
                                   GM_ADDR tableToBytes, GM_ADDR tableHalvesNz,
                                   GM_ADDR tableBytesNz, GM_ADDR copiedScalar, GM_ADDR copiedTable,
                                   GM_ADDR copiedTableNz, GM_ADDR namedTable, GM_ADDR again,
                                   GM_ADDR floatsToBytes, GM_ADDR floatsByTable) {
  const LocalTensor<uint64_t> table = at<uint64_t>(TPosition::C1);
  DataCopy(table, gm<uint64_t>(scales), n);
  loadFactors<int8_t>(a, bT, m, n, k);
  const LocalTensor<int32_t> sums = multiply<int8_t>(m, n, k);
  constexpr int byteColumn = nzStride<int8_t>(m * 32);

  Fixpipe(gm<half>(toHalves), sums, scaled(n, n, DEQF16, word));
  FixpipeParamsV220 rectifying = scaled(few, few, REQ8, unsignedWord);
  rectifying.reluEn = true;
  Fixpipe(gm<uint8_t>(toUnsigned), sums, rectifying);
  Fixpipe<int8_t, int32_t, CFG_NZ>(gm<int8_t>(bytesNz), sums, scaled(few, byteColumn, REQ8, word));
  Fixpipe(gm<int8_t>(toBytes), sums, scaled(few, few, REQ8, word));
  // Fixpipe leaves its scale and its count of matrices in the registers that DataCopy reads.
  DataCopy(gm<int8_t>(latched), sums, copied(REQ8, true));

  Fixpipe(gm<half>(tableToHalves), sums, table, scaled(n, n, VDEQF16));
  Fixpipe(gm<int8_t>(tableToBytes), sums, table, scaled(n, n, VREQ8));
  Fixpipe<half, int32_t, CFG_NZ>(gm<half>(tableHalvesNz), sums, table,
                                 scaled(n, nzStride<half>(m * 16), VDEQF16));
  Fixpipe<int8_t, int32_t, CFG_NZ>(gm<int8_t>(tableBytesNz), sums, table,
                                   scaled(few, byteColumn, VREQ8));

  SetFixpipeNz2ndFlag(1, 0, 0);
  SetFixpipePreQuantFlag(unsignedWord);
  DataCopy(gm<half>(copiedScalar), sums, copied(DEQF16, true));

  const LocalTensor<uint64_t> first(TPosition::C2PIPE2GM, 0, few);
  const LocalTensor<uint64_t> second(TPosition::C2PIPE2GM, 1024, few);
  PipeBarrier<PIPE_FIX>();
  DataCopy(first, table[16], few);
  DataCopy(second, table[100], DataCopyParams(1, few * 8 / 128, 0, 0));
  SetFixPipeConfig(second);
  PipeBarrier<PIPE_FIX>();
  DataCopy(gm<int8_t>(copiedTableNz), sums, copied(VREQ8, false));
  DataCopy(gm<half>(copiedTable), sums, copied(VDEQF16, true));
  SetFixPipeConfig(LocalTensor<uint64_t>(), first);
  PipeBarrier<PIPE_FIX>();
  Fixpipe(gm<half>(namedTable), sums, scaled(few, few, VDEQF16));

  const LocalTensor<int8_t> l1 = at<int8_t>(TPosition::A1);
  Fixpipe<int8_t, int32_t, CFG_NZ>(l1, sums, table, scaled(k, byteColumn, VREQ8));
  settle();
  loadLeft(at<int8_t>(TPosition::A2), l1, m, k);
  store(again, multiply<int8_t>(m, n, k), m, n);

  loadFactors<half>(halfA, halfBT, m, few, k);
  const LocalTensor<float> floats = multiply<half>(m, few, k);
  Fixpipe(gm<int8_t>(floatsToBytes), floats, scaled(few, few, QF322B8_PRE, word));
  Fixpipe(gm<int8_t>(floatsByTable), floats, table, scaled(few, few, VQF322B8_PRE));
}
