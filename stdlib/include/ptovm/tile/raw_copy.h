// The compiler's own copies and fills, which take addresses. Each name implies its buffers.
#pragma once

#include "../operands.h"

namespace ptovm_kit {

using Address = const volatile void *;

/// What `set_mov_pad_val` was last given.
inline uint64_t burstPadBits = 0;

template <typename Element = uint8_t>
PTOVM_INLINE Operand startIn(const char *buffer, Address address) {
  constexpr long cols = 32 / sizeof(Element);
  return __ptovm_tile(__ptovm_name(address), buffer, elementWord<Element>, "nd", 1, cols, 1, cols,
                      512, "null", 0, (long)address, 1, cols);
}

/// The length and the gaps between the runs count blocks of 32 bytes.
template <typename... Options>
PTOVM_INLINE void copyBlocks(const char *mnemonic, Operand to, Operand from, long count,
                             long length, long fromGap, long toGap, Options... options) {
  issue(mnemonic, to, from, count, 32 * length, 32 * (length + toGap), 32 * (length + fromGap),
        options...);
}

/// A load whose runs lie between `before` and `after` bytes of the padding value.
template <typename Element>
PTOVM_INLINE void loadPadded(const char *buffer, Address to, Address from, long count, long length,
                             long toPitch, long fromPitch, long before, long after, uint64_t pad) {
  if (before == 0 && after == 0)
    issue("load_bursts", startIn(buffer, to), from, count, length, toPitch, fromPitch);
  else
    issue("load_bursts", startIn<Element>(buffer, to), from, count, length, toPitch, fromPitch,
          option("pads", __ptovm_list(before, after)), option("pad", Element(pad)));
}

PTOVM_INLINE long toWholeBlocks(long bytes) { return (bytes + 31) / 32 * 32; }

template <size_t Size>
using BitsOfSize =
    std::conditional_t<Size == 1, uint8_t, std::conditional_t<Size == 2, uint16_t, uint32_t>>;

template <typename T>
inline constexpr size_t sizeOrOne = sizeof(std::conditional_t<std::is_void_v<T>, char, T>);

/// a5's form. Unless the runs are packed, each is padded to a whole block if `padsRest` says so.
template <typename T>
PTOVM_INLINE void loadAligned(const char *buffer, T *to, Address from, long count, long length,
                              long left, long right, bool padsRest, long fromPitch, long toPitch,
                              uint64_t pad) {
  using Element = BitsOfSize<sizeOrOne<T>>;
  const long before = left * sizeof(Element), used = before + length + right * sizeof(Element);
  const long all = padsRest && toPitch != length ? toWholeBlocks(used) : used;
  loadPadded<Element>(buffer, to, from, count, length, toPitch, fromPitch, before,
                      all - before - length, pad);
}

/// Cuts rows of `length` bytes into columns of blocks. Zeros complete the last block of each.
PTOVM_INLINE void loadIntoBoxes(const char *to, const char *from, long rows, long length,
                                long columnPitch, long toPitch, long fromPitch) {
  for (long done = 0; done < length; done += 32) {
    const long part = length - done < 32 ? length - done : 32;
    issue("load_bursts.strided", startIn("mat", to + done / 32 * columnPitch), Address(from + done),
          rows, part, toPitch, fromPitch, option("pads", __ptovm_list(0L, 32 - part)));
  }
}

} // namespace ptovm_kit

enum pad_t { PAD_NONE };

PTOVM_INLINE void set_mov_pad_val(uint64_t bits) { ptovm_kit::burstPadBits = bits; }

PTOVM_INLINE void copy_gm_to_ubuf(void *dst, ptovm_kit::Address src, uint8_t, uint16_t count,
                                  uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  using namespace ptovm_kit;
  copyBlocks("load_bursts", startIn("vec", dst), operand(src), count, length, srcGap, dstGap);
}

PTOVM_INLINE void copy_gm_to_cbuf(void *dst, ptovm_kit::Address src, uint8_t, uint16_t count,
                                  uint16_t length, uint16_t srcGap, uint16_t dstGap,
                                  pad_t padding = PAD_NONE) {
  using namespace ptovm_kit;
  if (padding != PAD_NONE)
    __ptovm_refuse("copy_gm_to_cbuf is supported only with PAD_NONE");
  copyBlocks("load_bursts", startIn("mat", dst), operand(src), count, length, srcGap, dstGap);
}

PTOVM_INLINE void copy_ubuf_to_gm(void *dst, ptovm_kit::Address src, uint8_t, uint16_t count,
                                  uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  using namespace ptovm_kit;
  copyBlocks("store_bursts", operand(dst), startIn("vec", src), count, length, srcGap, dstGap);
}

PTOVM_INLINE void copy_cbuf_to_gm(void *dst, ptovm_kit::Address src, uint8_t, uint16_t count,
                                  uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  using namespace ptovm_kit;
  copyBlocks("store_bursts", operand(dst), startIn("mat", src), count, length, srcGap, dstGap);
}

PTOVM_INLINE void copy_ubuf_to_ubuf(void *dst, ptovm_kit::Address src, uint16_t count,
                                    uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  using namespace ptovm_kit;
  copyBlocks("move_bursts", startIn("vec", dst), startIn("vec", src), count, length, srcGap,
             dstGap);
}

PTOVM_INLINE void copy_ubuf_to_ubuf(void *dst, ptovm_kit::Address src, uint8_t, uint16_t count,
                                    uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  copy_ubuf_to_ubuf(dst, src, count, length, srcGap, dstGap);
}

PTOVM_INLINE void copy_ubuf_to_cbuf(void *dst, ptovm_kit::Address src, uint8_t, uint16_t count,
                                    uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  using namespace ptovm_kit;
  copyBlocks("move_bursts", startIn("mat", dst), startIn("vec", src), count, length, srcGap,
             dstGap);
}

PTOVM_INLINE void copy_cbuf_to_ubuf(void *dst, ptovm_kit::Address src, bool secondCore,
                                    uint16_t count, uint16_t length, uint16_t srcGap,
                                    uint16_t dstGap) {
  using namespace ptovm_kit;
  copyBlocks("move_bursts", startIn("vec", dst), startIn("mat", src), count, length, srcGap, dstGap,
             option("sub", secondCore));
}

// a2a3: the length and the gap in GM count bytes, the padding elements, and the gap in UB blocks.
#define PTOVM_ALIGNING_COPIES(bits)                                                                \
  PTOVM_INLINE void copy_gm_to_ubuf_align_b##bits(                                                 \
      void *dst, ptovm_kit::Address src, uint8_t, uint16_t count, uint32_t length, uint8_t left,   \
      uint8_t right, uint32_t srcGap, uint32_t dstGap) {                                           \
    using namespace ptovm_kit;                                                                     \
    const long before = left * (bits / 8);                                                         \
    const long all = toWholeBlocks(before + length + right * (bits / 8));                          \
    loadPadded<uint##bits##_t>("vec", dst, src, count, length, all + 32L * dstGap,                 \
                               long{length} + srcGap, before,                                      \
                               left + right == 0 ? 0 : all - before - length, burstPadBits);       \
  }                                                                                                \
  PTOVM_INLINE void copy_ubuf_to_gm_align_b##bits(void *dst, ptovm_kit::Address src, uint8_t,      \
                                                  uint16_t count, uint32_t length, uint8_t,        \
                                                  uint8_t, uint32_t srcGap, uint32_t dstGap) {     \
    using namespace ptovm_kit;                                                                     \
    issue("store_bursts", dst, startIn("vec", src), count, length, long{length} + dstGap,          \
          toWholeBlocks(length) + 32L * srcGap);                                                   \
  }
PTOVM_ALIGNING_COPIES(8)
PTOVM_ALIGNING_COPIES(16)
PTOVM_ALIGNING_COPIES(32)
#undef PTOVM_ALIGNING_COPIES

// a2a3: the strides of the source and of the matrices count elements, and the other two blocks.
#define PTOVM_BOXING_COPY(suffix, size)                                                            \
  PTOVM_INLINE void copy_gm_to_cbuf_multi_nd2nz_##suffix(                                          \
      void *dst, ptovm_kit::Address src, uint8_t, uint16_t matrices, uint16_t rows, uint16_t cols, \
      uint16_t srcMatrixStride, uint16_t srcRowStride, uint16_t dstBoxStride,                      \
      uint16_t dstRowStride, uint16_t dstMatrixStride) {                                           \
    for (long matrix = 0; matrix < matrices; ++matrix)                                             \
      ptovm_kit::loadIntoBoxes((char *)dst + matrix * dstMatrixStride * size,                      \
                               (const char *)src + matrix * srcMatrixStride * size, rows,          \
                               cols * size, 32L * dstBoxStride, 32L * dstRowStride,                \
                               srcRowStride * size);                                               \
  }
PTOVM_BOXING_COPY(b8, 1)
PTOVM_BOXING_COPY(b16, 2)
PTOVM_BOXING_COPY(b32s, 4)
#undef PTOVM_BOXING_COPY

// a5: the length and the pitches count bytes.

template <typename T>
PTOVM_INLINE void copy_gm_to_ubuf_align_v2(T *dst, ptovm_kit::Address src, uint8_t, uint32_t count,
                                           uint32_t length, uint8_t left, uint8_t right,
                                           bool padsRest, uint8_t, uint64_t srcPitch,
                                           uint32_t dstPitch) {
  ptovm_kit::loadAligned("vec", dst, src, count, length, left, right, padsRest, srcPitch, dstPitch,
                         ptovm_kit::burstPadBits);
}

template <typename T>
PTOVM_INLINE void copy_gm_to_cbuf_align_v2(T *dst, ptovm_kit::Address src, uint8_t, uint32_t count,
                                           uint32_t length, uint8_t left, uint8_t right,
                                           bool padsRest, uint8_t, uint64_t srcPitch,
                                           uint32_t dstPitch) {
  ptovm_kit::loadAligned("mat", dst, src, count, length, left, right, padsRest, srcPitch, dstPitch,
                         0);
}

PTOVM_INLINE void copy_ubuf_to_gm_align_v2(void *dst, ptovm_kit::Address src, uint8_t,
                                           uint32_t count, uint32_t length, uint8_t,
                                           uint64_t dstPitch, uint32_t srcPitch) {
  using namespace ptovm_kit;
  issue("store_bursts", dst, startIn("vec", src), count, length, dstPitch, srcPitch);
}

/// Bits 0 to 14 of `repeats` count the runs, 16 to 30 their blocks, and 32 to 46 those of a gap.
template <typename T, typename Value>
PTOVM_INLINE void create_cbuf_matrix(T *dst, int64_t repeats, Value value) {
  using namespace ptovm_kit;
  // An integer is a pattern of 32 bits, whatever it fills.
  using Pattern = std::conditional_t<std::is_integral_v<Value>, uint32_t, Value>;
  const long length = repeats >> 16 & 0x7FFF;
  issue("fill_bursts", startIn<Pattern>("mat", dst), Pattern(value), repeats & 0x7FFF, 32 * length,
        32 * (length + (repeats >> 32 & 0x7FFF)));
}

template <typename T>
PTOVM_INLINE void create_cbuf_matrix_bf16(T *dst, int64_t repeats, bfloat16_t value) {
  create_cbuf_matrix(dst, repeats, value);
}

namespace pto {

PTOVM_INLINE void pto_copy_ubuf_to_ubuf(void *dst, void *src, uint16_t count, uint16_t length,
                                        uint16_t srcGap, uint16_t dstGap) {
  copy_ubuf_to_ubuf(dst, src, count, length, srcGap, dstGap);
}

template <typename... Arguments>
PTOVM_INLINE void pto_copy_gm_to_ubuf_align_v2(Arguments... arguments) {
  copy_gm_to_ubuf_align_v2(arguments...);
}

template <typename... Arguments>
PTOVM_INLINE void pto_copy_ubuf_to_gm_align_v2(Arguments... arguments) {
  copy_ubuf_to_gm_align_v2(arguments...);
}

} // namespace pto
