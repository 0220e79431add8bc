// The way out of L0C.
#pragma once

#include "../tile/raw_fixpipe.h"
#include "copy.h"
#include "mmad.h"

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR},
    CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  PTOVM_INLINE constexpr FixpipeParamsV220(long n, long m, long srcStride, long dstStride,
                                           bool relu, QuantMode_t quant = NoQuant,
                                           uint64_t deqScalar = 0, long ndNum = 1,
                                           long srcNdStride = 0, long dstNdStride = 0,
                                           long unitFlag = 0, bool splits = false)
      : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride), ndNum(ndNum),
        srcNdStride(srcNdStride), dstNdStride(dstNdStride), unitFlag(unitFlag), quantPre(quant),
        deqScalar(deqScalar), reluEn(relu), isChannelSplit(splits) {}

  long nSize = 0, mSize = 0, srcStride = 0, dstStride = 0, ndNum = 1, srcNdStride = 0,
       dstNdStride = 0, unitFlag = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false, isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct Nz2NdParams {
  long ndNum = 1, srcNdStride = 0, dstNdStride = 0;
};

struct Nz2DnParams {
  long dnNum = 1, srcNzMatrixStride = 0, dstDnMatrixStride = 0, srcNzC0Stride = 0;
};

template <CO2Layout Format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  PTOVM_INLINE constexpr FixpipeParamsArch3510(long n, long m, long srcStride, long dstStride)
      : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride) {}

  long nSize = 0, mSize = 0, srcStride = 0, dstStride = 0, unitFlag = 0, dualDstCtl = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false, subBlockId = false, isChannelSplit = false;
  std::conditional_t<Format == CO2Layout::COLUMN_MAJOR, Nz2DnParams, Nz2NdParams> params;
};
template <CO2Layout Format = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<Format>;

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  PTOVM_INLINE constexpr DataCopyCO12DstParams(long n, long m, long dstStride, long srcStride,
                                               QuantMode_t quant, long relu, bool splits,
                                               bool toRows)
      : nSize(n), mSize(m), dstStride(dstStride), srcStride(srcStride), reluPre(relu),
        quantPre(quant), channelSplit(splits), nz2ndEn(toRows) {}

  long sid = 0, nSize = 0, mSize = 0, dstStride = 0, srcStride = 0, unitFlag = 0, reluPre = 0;
  QuantMode_t quantPre = NoQuant;
  bool channelSplit = false, nz2ndEn = false;
  // Only other products read these.
  long clipReluPre = 0, eltWiseOp = 0;
};

} // namespace AscendC

namespace ptovm_asc {

/// One transfer out of L0C, whichever struct describes it. The strides count elements.
struct Drain {
  CO2Layout layout;
  long rows, cols, rowsOfColumn, toStride;
  Nz2NdParams batch;
  QuantMode_t quant;
  uint64_t scale;
  long unitFlag;
  bool relu, splits;
  long dual = 0, sub = 0;
};

PTOVM_INLINE bool takesTable(QuantMode_t mode) {
  return (mode == VREQ8) | (mode == VDEQF16) | (mode == VQF322B8_PRE) | (mode == VSHIFTS322S16) |
         (mode == VQF322HIF8_PRE) | (mode == VQF322F16_PRE) | (mode >= VQF322BF16_PRE);
}

PTOVM_INLINE bool takesScalar(QuantMode_t mode) {
  return (mode != NoQuant) & (mode != F322F16) & (mode != F322BF16) & !takesTable(mode);
}

template <typename To, typename From>
PTOVM_INLINE bool converts(QuantMode_t mode) {
  constexpr bool isByte = isOneOf<To, int8_t, uint8_t>;
  const auto among = [mode](auto... modes) __attribute__((always_inline, nodebug)) {
    return ((mode == modes) | ...);
  };
  if constexpr (isOneOf<From, int32_t>)
    return isByte                    ? among(REQ8, VREQ8)
           : isOneOf<To, half>       ? among(DEQF16, VDEQF16)
           : isOneOf<To, int16_t>    ? among(SHIFTS322S16, VSHIFTS322S16)
           : isOneOf<To, bfloat16_t> ? among(QS322BF16_PRE, VQS322BF16_PRE)
                                     : mode == NoQuant;
  return isByte                       ? among(QF322B8_PRE, VQF322B8_PRE)
         : isOneOf<To, half>          ? among(F322F16, QF322F16_PRE, VQF322F16_PRE)
         : isOneOf<To, bfloat16_t>    ? among(F322BF16, QF322BF16_PRE, VQF322BF16_PRE)
         : isOneOf<To, hifloat8_t>    ? among(QF322HIF8_PRE, VQF322HIF8_PRE)
         : isOneOf<To, float8_e4m3_t> ? among(QF322FP8_PRE, VQF322FP8_PRE)
                                      : among(NoQuant, QF322F32_PRE, VQF322F32_PRE);
}

/// The part of a `Drain` that one instruction moves.
struct Piece {
  long firstRow, firstCol, rows, cols;
  long toOffset, fromOffset; ///< In elements.
  long width;                ///< Of a column of NZ.
  long sub;
};

template <typename T, typename Sum, typename... Scale>
PTOVM_INLINE void emptyInto(const GlobalTensor<T> &dst, const Piece &piece, Operand sums,
                            const Scale &...rest) {
  issueCopy("store_acc", targetIn(dst[piece.toOffset]), sums, typeOption<T>(), rest...);
}

template <typename T, typename Sum, typename... Scale>
PTOVM_INLINE void emptyInto(const LocalTensor<T> &dst, const Piece &piece, Operand sums,
                            const Scale &...rest) {
  const Place to = dst[piece.toOffset].place();
  if constexpr (onA5)
    if (to.liesIn(Hardware::UB))
      return issue("move_acc", to.row<T, Hardware::UB>(written), sums, rest...,
                   option("sub", piece.sub));
  issue("move_acc", to.row<T, Hardware::L1>(written), sums, rest...);
}

template <typename Sum, typename Destination>
PTOVM_INLINE void emptyPiece(const Destination &dst, const Place &from, const Drain &drain,
                             const Piece &piece) {
  using T = typename Destination::PrimType;
  constexpr bool mayBePlain = isOneOf<T, Sum> || (isOneOf<Sum, float> && sizeof(T) == 2);
  constexpr bool mayScale = !mayBePlain || (onA5 && isOneOf<Sum, float>);
  const long start = piece.fromOffset + piece.firstCol * drain.rowsOfColumn + piece.firstRow * 16;
  const Operand sums = sumsIn<Sum>(from.from(bytesOf<Sum>(start)), PIPE_FIX,
                                   {piece.rows, piece.cols}, drain.rowsOfColumn);
  const bool isNz = drain.layout == CO2Layout::NZ, isDn = drain.layout == CO2Layout::COLUMN_MAJOR;
  const Operand steps = list(isNz   ? piece.width
                             : isDn ? 1
                                    : drain.toStride,
                             isDn ? drain.toStride : 1, isNz ? piece.width : 0, drain.toStride);
  const Operand relu = switchIf("relu", drain.relu), unit = unitFlagOption(drain.unitFlag);
  if constexpr (mayScale) {
    if (takesTable(drain.quant))
      return emptyInto<T, Sum>(dst, piece, sums, steps, word("mode", "vquant", 0), relu, unit);
    if (!mayBePlain || takesScalar(drain.quant))
      return emptyInto<T, Sum>(dst, piece, sums, steps, drain.scale, word("mode", "quant", 0), relu,
                               unit);
  }
  if constexpr (mayBePlain)
    emptyInto<T, Sum>(dst, piece, sums, steps, relu, unit);
}

PTOVM_INLINE Place tableAt(long address) {
  return {address, factsOf<Hardware::FIXBUF>.bytes - address, TPosition::C2PIPE2GM};
}

PTOVM_INLINE void nameTable(const Place &table, bool clearsUnits = false) {
  quantTables = table.address >> 7 << 8;
  // Kernels that only want to clear the unit flags pass any tensor.
  if (clearsUnits && !table.liesIn(Hardware::FIXBUF))
    return issue("setfpc.unitflag");
  issue("setfpc", table.row<uint64_t, Hardware::FIXBUF>(PIPE_FIX),
        switchIf("unitflag", clearsUnits));
}

/// `cols` columns of every matrix, from `firstCol` on. The table starts with their scales.
template <typename Sum, typename Destination>
PTOVM_INLINE void emptyColumns(const Destination &dst, const Place &from, const Drain &drain,
                               long firstCol, long cols) {
  using T = typename Destination::PrimType;
  const bool isNz = drain.layout == CO2Layout::NZ;
  const long width = sizeof(T) == 1 ? 32 : drain.splits ? 8 : 16;
  // Of bytes, an odd column of fractals at the end stays 16 wide.
  const long odd = sizeof(T) == 1 && isNz && (cols + 15) % 32 >= 16 ? (cols - 1) % 32 + 1 : 0;
  const long toOffset = isNz                                   ? firstCol / width * drain.toStride
                        : drain.layout == CO2Layout::ROW_MAJOR ? firstCol
                                                               : firstCol * drain.toStride;
  const long matrices = isNz ? 1 : drain.batch.ndNum;
  const long rows = drain.dual == 1 ? drain.rows / 2 : drain.rows;
  const long each = drain.dual == 2 ? cols / 2 : cols - odd;
  for (long matrix = 0; each != 0 && matrix < matrices; ++matrix)
    for (long half = 0; half < (drain.dual != 0 ? 2 : 1); ++half)
      emptyPiece<Sum>(
          dst, from, drain,
          {drain.dual == 1 ? half * rows : 0, firstCol + (drain.dual == 2 ? half * each : 0), rows,
           each, toOffset + matrix * drain.batch.dstNdStride, matrix * drain.batch.srcNdStride,
           width, drain.dual != 0 ? half : drain.sub});
  if constexpr (sizeof(T) == 1) {
    if (odd == 0)
      return;
    const long table = quantTables >> 8 << 7;
    if (takesTable(drain.quant))
      nameTable(tableAt(table + bytesOf<uint64_t>(each)));
    emptyPiece<Sum>(dst, from, drain,
                    {0, firstCol + each, rows, odd, toOffset + each / width * drain.toStride, 0, 16,
                     drain.sub});
    if (takesTable(drain.quant))
      nameTable(tableAt(table));
  }
}

template <typename T, typename Sum>
PTOVM_INLINE Drain checked(Drain drain) {
  drain.cols = PTOVM_FIELD("nSize", drain.cols, 12, true);
  drain.rows = PTOVM_FIELD("mSize", drain.rows, 16, true);
  drain.rowsOfColumn = drain.cols <= 16 ? ::max(drain.rowsOfColumn, drain.rows)
                                        : PTOVM_FIELD("srcStride", drain.rowsOfColumn, 16, true);
  drain.batch.dstNdStride =
      PTOVM_FIELD("dstNdStride", drain.batch.dstNdStride, onA5 ? 32 : 16, drain.batch.ndNum > 1);
  drain.batch.srcNdStride *= onA5 ? 16 : 256;
  require(
      "require.device_differs.stop", converts<T, Sum>(drain.quant),
      "quantPre does not convert from the type in L0C to that of the destination, and a card "
      "goes by quantPre; set it to the matching QuantMode_t, such as F322F16 for float to half");
  insist(drain.rowsOfColumn >= drain.rows,
         "srcStride is {}, which is less than the {} rows of the matrix; it is mSize, rounded up "
         "to a multiple of 16",
         drain.rowsOfColumn, drain.rows);
  return drain;
}

/// In NZ, a2a3 counts the stride of the destination in blocks.
template <typename T>
PTOVM_INLINE long strideInElements(long stride, CO2Layout layout) {
  return layout == CO2Layout::NZ ? stride * perBlock<T> : stride;
}

template <typename T>
PTOVM_INLINE Drain drainOf(const FixpipeParamsV220 &params, CO2Layout layout) {
  return {layout,
          params.mSize,
          params.nSize,
          params.srcStride,
          onA5 ? params.dstStride : strideInElements<T>(params.dstStride, layout),
          {params.ndNum, params.srcNdStride, params.dstNdStride},
          params.quantPre,
          params.deqScalar,
          params.unitFlag,
          params.reluEn,
          params.isChannelSplit};
}

PTOVM_INLINE Nz2NdParams batchOf(const Nz2NdParams &params) { return params; }
PTOVM_INLINE Nz2NdParams batchOf(const Nz2DnParams &params) {
  insist(params.srcNzC0Stride == 1, "ptovm runs Fixpipe to columns only with a srcNzC0Stride of 1");
  return {params.dnNum, params.srcNzMatrixStride, params.dstDnMatrixStride};
}

template <typename T, CO2Layout Format>
PTOVM_INLINE Drain drainOf(const FixpipeParamsArch3510<Format> &params, CO2Layout layout) {
  PTOVM_NEEDS_A5("FixpipeParamsArch3510");
  return {layout,           params.mSize,           params.nSize,          params.srcStride,
          params.dstStride, batchOf(params.params), params.quantPre,       params.deqScalar,
          params.unitFlag,  params.reluEn,          params.isChannelSplit, params.dualDstCtl,
          params.subBlockId};
}

template <typename T, typename Params>
PTOVM_INLINE Drain drainInto(const GlobalTensor<T> &dst, const Params &params,
                             FixpipeConfig config) {
  return drainOf<T>(params, config.format);
}

template <typename T, typename Params>
PTOVM_INLINE Drain drainInto(const LocalTensor<T> &dst, const Params &params,
                             FixpipeConfig config) {
  expect(onA5 || config.format == CO2Layout::NZ,
         "on a2a3 a card writes only NZ to L1, whatever the FixpipeConfig says; pass CFG_NZ");
  expect(isOneOf<Params, FixpipeParamsV220> || config.isToUB == dst.place().liesIn(Hardware::UB),
         "a card chooses between L1 and UB by the isToUB of the FixpipeConfig, and the destination "
         "lies in the other; set isToUB only for UB");
  expect(!params.isChannelSplit,
         "a card ignores isChannelSplit except on the way to GM; leave it false");
  Drain drain = drainOf<T>(params, onA5 ? config.format : CO2Layout::NZ);
  drain.splits = false;
  return drain;
}

/// Fixpipe leaves its batch and its scale in the registers that a later DataCopy reads.
template <typename Sum, typename Destination, typename Params>
PTOVM_INLINE Drain latched(const Destination &dst, const Params &params, FixpipeConfig config) {
  const Drain drain = drainInto(dst, params, config);
  if (drain.layout != CO2Layout::NZ)
    set_nd_para(drain.batch.ndNum | drain.batch.srcNdStride << 16 | drain.batch.dstNdStride << 32);
  if (takesScalar(drain.quant))
    set_quant_pre(drain.scale);
  return checked<typename Destination::PrimType, Sum>(drain);
}

template <typename Sum, typename Destination, typename Params>
PTOVM_INLINE void fixpipe(const Destination &dst, const Place &from, const Params &params,
                          FixpipeConfig config) {
  using T = typename Destination::PrimType;
  if (!__ptovm_on_cube() || params.mSize == 0 || params.nSize == 0)
    return;
  const Drain drain = latched<Sum>(dst, params, config);
  if (onA5 || isOneOf<Destination, GlobalTensor<T>>)
    pipe_barrier(PIPE_FIX);
  emptyColumns<Sum>(dst, from, drain, 0, drain.cols);
}

/// The library brings the scales from L1, as many at a time as its part of the table holds.
template <typename Sum, typename Destination, typename Params>
PTOVM_INLINE void fixpipe(const Destination &dst, const Place &from, const Place &scales,
                          const Params &params, FixpipeConfig config) {
  using T = typename Destination::PrimType;
  if (!__ptovm_on_cube() || params.mSize == 0)
    return;
  const Drain drain = latched<Sum>(dst, params, config);
  expect(takesTable(drain.quant), "with a table of scales and a quantPre that takes none, a card "
                                  "would write nothing; use a mode such as VDEQF16");
  expect(sizeof(T) > 1 || drain.layout != CO2Layout::NZ || drain.cols <= (onA5 ? 1024 : 256),
         "with a table this long, the vendor's library puts the later columns of 8-bit NZ too far "
         "on; store at most 256 columns at a time");
  // Buffers end on whole blocks, so the rest of the last one is nobody else's.
  Place blocks = scales;
  blocks.bytes = wholeUnits(scales.bytes, blockBytes);
  const long most = drain.cols <= 256 ? 256 : 128;
  for (long first = 0; first < drain.cols; first += most) {
    const long cols = ::min(most, drain.cols - first);
    // The library has no barrier here, but the table is its own, so no kernel is to blame.
    pipe_barrier(PIPE_FIX);
    transfer("move_bursts", bytesIn<Hardware::FIXBUF>(tableAt(0), written),
             bytesIn<Hardware::L1>(blocks.from(bytesOf<uint64_t>(first)), PIPE_FIX),
             {1, wholeUnits(bytesOf<uint64_t>(cols), blockBytes), 0, 0});
    nameTable(tableAt(0));
    pipe_barrier(PIPE_FIX);
    emptyColumns<Sum>(dst, from, drain, first, cols);
  }
}

template <typename Sum, typename Destination>
PTOVM_INLINE void copySums(const Destination &dst, const Place &from,
                           const DataCopyCO12DstParams &params) {
  using T = typename Destination::PrimType;
  if (!__ptovm_on_cube() || params.mSize == 0 || params.nSize == 0)
    return;
  const CO2Layout layout = params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ;
  insist(params.reluPre <= 1, "ptovm runs reluPre only as 0 or 1: a leaky ReLU is not supported");
  const Nz2NdParams batch{long(matrixRepeats & 0xFFFF), long(matrixRepeats >> 16 & 0xFFFF),
                          long(matrixRepeats >> 32)};
  expect(!params.nz2ndEn | (batch.ndNum != 0),
         "nz2ndEn is set, but the count of matrices is 0, so a card would write nothing; call "
         "SetFixpipeNz2ndFlag(1, 0, 0) first");
  const Drain drain =
      checked<T, Sum>({layout, params.mSize, params.nSize, params.srcStride,
                       strideInElements<T>(params.dstStride, layout), batch, params.quantPre,
                       quantWord, params.unitFlag, params.reluPre != 0, params.channelSplit});
  emptyColumns<Sum>(dst, from, drain, 0, drain.cols);
}

} // namespace ptovm_asc

namespace AscendC {

#define PTOVM_OUT_OF_L0C(Destination)                                                              \
  template <typename T, typename U, const FixpipeConfig &Config = CFG_ROW_MAJOR,                   \
            typename Params = FixpipeParamsV220>                                                   \
  PTOVM_INLINE void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src,                  \
                            const Params &params) {                                                \
    ptovm_asc::fixpipe<U>(dst, src.place(), params, Config);                                       \
  }                                                                                                \
  template <typename T, typename U, const FixpipeConfig &Config = CFG_ROW_MAJOR,                   \
            typename S = uint64_t, typename Params = FixpipeParamsV220>                            \
  PTOVM_INLINE void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src,                  \
                            const LocalTensor<S> &scales, const Params &params) {                  \
    ptovm_asc::fixpipe<U>(dst, src.place(), scales.place(), params, Config);                       \
  }                                                                                                \
  template <typename T, typename U>                                                                \
  PTOVM_INLINE void DataCopy(const Destination<T> &dst, const LocalTensor<U> &src,                 \
                             const DataCopyCO12DstParams &params) {                                \
    ptovm_asc::copySums<U>(dst, src.place(), params);                                              \
  }
PTOVM_OUT_OF_L0C(GlobalTensor)
PTOVM_OUT_OF_L0C(LocalTensor)
#undef PTOVM_OUT_OF_L0C

/// No mode that ptovm runs reads a table for the ReLU.
template <typename T>
PTOVM_INLINE void SetFixPipeConfig(const LocalTensor<T> &reluPre, const LocalTensor<T> &quantPre,
                                   bool isUnitFlag = false) {
  if (__ptovm_on_cube())
    ptovm_asc::nameTable(quantPre.place(), isUnitFlag);
}
/// A table for the ReLU alone leaves that for the scales at address 0.
template <typename T, bool SetRelu = false>
PTOVM_INLINE void SetFixPipeConfig(const LocalTensor<T> &preData, bool isUnitFlag = false) {
  if (__ptovm_on_cube())
    ptovm_asc::nameTable(SetRelu ? ptovm_asc::tableAt(0) : preData.place(), isUnitFlag);
}

PTOVM_INLINE void SetFixpipeNz2ndFlag(long ndNum, long srcNdStride, long dstNdStride) {
  set_nd_para(PTOVM_FIELD("ndNum", ndNum, 16, true) |
              PTOVM_FIELD("srcNdStride", srcNdStride, 16, ndNum > 1) << 16 |
              PTOVM_FIELD("dstNdStride", dstNdStride, ptovm_asc::onA5 ? 32 : 16, ndNum > 1) << 32);
}

PTOVM_INLINE void SetFixpipePreQuantFlag(uint64_t config) { set_quant_pre(config); }

} // namespace AscendC
