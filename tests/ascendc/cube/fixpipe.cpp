// The layouts in which Fixpipe and DataCopy empty L0C.
#include "product.h"

constexpr int m = 24, n = 64, k = 32, rows = whole(m);
/// From the left half of the sums to the right: in fractals on a2a3, in rows of them on a5.
constexpr int toRightHalf = n / 2 * rows / (isA5 ? 16 : 256);

/// The sums in L1 are the left factor of a second product.
__aicore__ void multiplyAgain(GM_ADDR result) {
  settle();
  loadLeft(at<half>(TPosition::A2), at<half>(TPosition::C1), m, k);
  store(result, multiply<half>(m, n, k), m, n);
}

__global__ __cube__ void fixpipe(GM_ADDR a, GM_ADDR bT, GM_ADDR nd, GM_ADDR rectified, GM_ADDR nz,
                                 GM_ADDR halfNz, GM_ADDR brains, GM_ADDR split, GM_ADDR batch,
                                 GM_ADDR copiedNd, GM_ADDR copiedNz, GM_ADDR copiedSplit,
                                 GM_ADDR copiedBatch, GM_ADDR added, GM_ADDR again,
                                 GM_ADDR copiedAgain) {
  loadFactors<half>(a, bT, m, n, k);
  const LocalTensor<float> sums = multiply<half>(m, n, k);

  Fixpipe(gm<float>(nd), sums, {41, m - 1, rows, 50, false});
  Fixpipe(gm<half>(rectified), sums[16 * rows], {32, m, rows, 32, true, F322F16, 0, 1, 0, 0, 0});
  Fixpipe(gm<bfloat16_t>(brains), sums, {n, m, rows, n, false, F322BF16, 0, 1, 0, 0, 0});
  Fixpipe<float, float, CFG_NZ>(gm<float>(nz), sums, {n, m, rows, nzStride<float>(26 * 16), false});
  FixpipeParamsV220 params(n, m, rows, nzStride<half>(m * 16), false);
  params.quantPre = QuantMode_t::F322F16;
  Fixpipe<half, float, CFG_NZ>(gm<half>(halfNz), sums, params);
  params = {40, m, rows, nzStride<float>(m * 8), false};
  params.isChannelSplit = true;
  Fixpipe<float, float, CFG_NZ>(gm<float>(split), sums, params);
  Fixpipe(gm<float>(batch), sums, {32, m, rows, 32, false, NoQuant, 0, 2, toRightHalf, m * 32, 0});

  SetFixpipeNz2ndFlag(1, 0, 0);
  DataCopy(gm<half>(copiedNd), sums, DataCopyCO12DstParams(n, m, n, rows, F322F16, 1, false, true));
  DataCopy(gm<float>(copiedNz), sums, {n, m, 26 * 2, rows, NoQuant, 0, false, false});
  DataCopy(gm<float>(copiedSplit), sums, {40, m, m, rows, NoQuant, 0, true, false});
  SetFixpipeNz2ndFlag(2, toRightHalf, m * 32);
  DataCopy(gm<float>(copiedBatch), sums, {32, m, 32, rows, NoQuant, 0, false, true});

  SetAtomicAdd<float>();
  Fixpipe(gm<float>(added), sums, {n, m, rows, n, false});
  SetAtomicNone();

  const LocalTensor<half> l1 = at<half>(TPosition::C1);
  params = {k, m, rows, nzStride<half>(rows * 16), false};
  params.quantPre = QuantMode_t::F322F16;
  Fixpipe<half, float, CFG_NZ>(l1, sums, params);
  multiplyAgain(again);
  loadFactors<half>(a, bT, m, n, k);
  DataCopy(l1, multiply<half>(m, n, k), {k, m, rows, rows, F322F16, 1, false, false});
  multiplyAgain(copiedAgain);
}
