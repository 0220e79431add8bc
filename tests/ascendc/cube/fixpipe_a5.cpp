// What only a5's fixpipe does: columns, scales for floats, and the way to UB.
#include "product.h"

constexpr int m = 32, n = 64, k = 32;
constexpr FixpipeConfig rowsToUb = {CO2Layout::ROW_MAJOR, true}, nzToUb = {CO2Layout::NZ, true},
                        columnsToUb = {CO2Layout::COLUMN_MAJOR, true};

/// Room for the sums in each vector core's UB.
template <typename T = float>
__aicore__ LocalTensor<T> slot(int index) {
  return LocalTensor<T>(TPosition::VECCALC, index * m * n * sizeof(float), m * n);
}

__aicore__ void toUb(const LocalTensor<float> &sums, const LocalTensor<uint64_t> &table) {
  FixpipeParamsArch3510<> rows(n, m, m, n);
  Fixpipe<float, float, rowsToUb>(slot(0), sums, rows);
  FixpipeParamsC310<CO2Layout::NZ> nz(n, m, m, m * 16);
  nz.subBlockId = true;
  Fixpipe<float, float, nzToUb>(slot(0), sums, nz);

  FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> columns(n, m, m, m);
  columns.params = {1, 0, 0, 1};
  Fixpipe<float, float, columnsToUb>(slot(1), sums, columns);
  rows.subBlockId = rows.reluEn = true;
  rows.quantPre = QuantMode_t::VQF322F32_PRE;
  Fixpipe<float, float, rowsToUb>(slot(1), sums, table, rows);

  FixpipeParamsArch3510<> shared(n, m, m, n);
  shared.dualDstCtl = 1;
  Fixpipe<float, float, rowsToUb>(slot(2), sums, shared);
  shared.dualDstCtl = 2;
  shared.dstStride = n / 2;
  Fixpipe<float, float, rowsToUb>(slot(3), sums, shared);
}

__global__ __mix__(1, 2) void fixpipe_a5(GM_ADDR a, GM_ADDR bT, GM_ADDR scales, uint64_t word,
                                         GM_ADDR columns, GM_ADDR batch, GM_ADDR halves,
                                         GM_ADDR brains, GM_ADDR floats, GM_ADDR each,
                                         GM_ADDR byRows, GM_ADDR byColumns) {
  if ASCEND_IS_AIC {
    const LocalTensor<uint64_t> table = at<uint64_t>(TPosition::C1);
    DataCopy(table, gm<uint64_t>(scales), n);
    loadFactors<half>(a, bT, m, n, k);
    const LocalTensor<float> sums = multiply<half>(m, n, k);

    FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> turned(n / 2, m, m, m);
    turned.params = {2, n / 2 * m / 16, n / 2 * m, 1};
    Fixpipe<float, float, CFG_COLUMN_MAJOR>(gm<float>(columns), sums, turned);
    FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params(n, m / 2, m, n);
    params.params = {2, m / 2, m * n};
    Fixpipe(gm<float>(batch), sums, params);

    params = {n, m, m, n};
    params.deqScalar = word;
    params.quantPre = QuantMode_t::QF322F16_PRE;
    Fixpipe(gm<half>(halves), sums, params);
    params.quantPre = QuantMode_t::QF322F32_PRE;
    Fixpipe(gm<float>(floats), sums, params);
    params.quantPre = QuantMode_t::VQF322BF16_PRE;
    Fixpipe(gm<bfloat16_t>(brains), sums, table, params);
    toUb(sums, table);
  }
  settle();
  SyncAll<false>();
  if ASCEND_IS_AIV {
    const int core = GetSubBlockIdx();
    DataCopy(gm<float>(each)[core * 2 * m * n], slot(0), m * n);
    DataCopy(gm<float>(each)[(core * 2 + 1) * m * n], slot(1), m * n);
    DataCopy(gm<float>(byRows)[core * m * n / 2], slot(2), m * n / 2);
    DataCopy(gm<float>(byColumns)[core * m * n / 2], slot(3), m * n / 2);
  }
}
