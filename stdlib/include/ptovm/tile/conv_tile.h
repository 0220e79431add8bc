// A feature map or a filter in L1, with the geometry of its convolution.
#pragma once

#include "transfer_kit.h"

namespace pto {

template <int... Extents>
struct ConvTileShape {
  static constexpr int totalDimCount = sizeof...(Extents);
  static constexpr int dynamicDimCount = (0 + ... + (Extents == DYNAMIC));
  static constexpr int64_t staticShape[6] = {Extents...};
  /// 0 if an extent is dynamic.
  static constexpr int64_t staticCount = dynamicDimCount > 0 ? 0 : (1L * ... * Extents);

  int64_t shape[6] = {Extents...};

  /// Takes the dynamic extents, in order.
  template <typename... Values>
  PTOVM_INLINE ConvTileShape(Values... values) {
    static_assert(sizeof...(Values) == 0 || sizeof...(Values) == dynamicDimCount,
                  "a convolution tile takes one value for each DYNAMIC extent");
    int given = 0;
    (setDynamic(given++, values), ...);
  }

private:
  PTOVM_INLINE void setDynamic(int which, int64_t value) {
    int dim = 0;
    ((Extents == DYNAMIC && which-- == 0 ? shape[dim] = value : 0, ++dim), ...);
  }
};

#define PTOVM_CONV_FIELD(Type, Name, initial)                                                      \
  Type held##Name = initial;                                                                       \
  PTOVM_INLINE Type Get##Name() const { return held##Name; }                                       \
  PTOVM_INLINE void Set##Name(Type value) { held##Name = value; }

template <TileType Buffer, typename Element, int Capacity, Layout Kind, typename Extents>
struct ConvTile {
  using DType = Element;
  using TileDType = Element *;
  using ShapeType = Extents;

  static constexpr TileType Loc = Buffer;
  static constexpr int bufferSize = Capacity;
  static constexpr Layout layout = Kind;
  static constexpr int totalDimCount = Extents::totalDimCount;
  static constexpr int dynamicDimCount = Extents::dynamicDimCount;
  static constexpr const int64_t (&staticShape)[6] = Extents::staticShape;

  PTOVM_INLINE ConvTile() {}
  template <typename... Values>
  PTOVM_INLINE explicit ConvTile(Values... values) : extents_(int64_t(values)...) {}

  template <typename... Values>
  PTOVM_INLINE void SetDynamicShape(Values... values) {
    extents_ = Extents(int64_t(values)...);
  }

  PTOVM_INLINE int64_t GetShape(int dim) const {
    return dim >= 0 && dim < totalDimCount ? extents_.shape[dim] : -1;
  }

  PTOVM_INLINE TileDType &data() { return data_.value; }
  PTOVM_INLINE const TileDType &data() const { return data_.value; }

  PTOVM_CONV_FIELD(uint16_t, FmapH, 0)
  PTOVM_CONV_FIELD(uint16_t, FmapW, 0)
  PTOVM_CONV_FIELD(uint16_t, FilterH, 1)
  PTOVM_CONV_FIELD(uint16_t, FilterW, 1)
  PTOVM_CONV_FIELD(uint8_t, DilationH, 1)
  PTOVM_CONV_FIELD(uint8_t, DilationW, 1)
  PTOVM_CONV_FIELD(uint8_t, StrideH, 1)
  PTOVM_CONV_FIELD(uint8_t, StrideW, 1)
  PTOVM_CONV_FIELD(Element, PadValue, Element())
  PTOVM_CONV_FIELD(uint16_t, ChannelSize, 0)
  PTOVM_CONV_FIELD(uint16_t, RepeatStride, 0)
  PTOVM_CONV_FIELD(uint8_t, RepeatTime, 1)
  PTOVM_CONV_FIELD(uint8_t, RepeatMode, 0)
  PTOVM_CONV_FIELD(uint16_t, DstStride, 0)
  PTOVM_CONV_FIELD(uint16_t, DstMposition, 0)
  PTOVM_CONV_FIELD(bool, Transpose, false)

  /// The margins are left, right, top and bottom.
  PTOVM_INLINE uint8_t GetPadList(uint8_t side) const { return margins_[side]; }
  PTOVM_INLINE void SetPadList(uint8_t side, uint8_t width) { margins_[side] = width; }
  PTOVM_INLINE const uint8_t *GetPadListArray() const { return margins_; }
  PTOVM_INLINE void SetPadListArray(const uint8_t widths[4]) {
    margins_[0] = widths[0];
    margins_[1] = widths[1];
    margins_[2] = widths[2];
    margins_[3] = widths[3];
  }

  PTOVM_INLINE long address() const { return (long)data_.value; }

  /// Rows of 32 bytes from row `first` on, of which a load zeroes what it does not fill.
  PTOVM_INLINE ptovm_kit::Operand blocks(long first, long count, long channels = width) const {
    constexpr long rows =
        ptovm_kit::unitsIn(ptovm_kit::greater(Capacity, Extents::staticCount), width);
    return handle<rows>(first, count, channels);
  }

  PTOVM_INLINE ptovm_kit::Operand asOperand() const {
    constexpr long rows = (Extents::staticCount > 0 ? Extents::staticCount : Capacity) / width;
    return handle<rows>(0, rows, width);
  }

private:
  static constexpr long width = ptovm_kit::perBlock<Element>;

  template <long Rows>
  PTOVM_INLINE ptovm_kit::Operand handle(long first, long count, long channels) const {
    constexpr const char *buffer = ptovm_kit::bufferWord(Buffer);
    return __ptovm_tile(__ptovm_name(this), buffer, ptovm_kit::elementWord<Element>, "nd", Rows,
                        width, Rows, width, 512, "zero", 0, address() + 32 * first, count,
                        channels);
  }

  ptovm_kit::TileAddress<TileDType> data_;
  Extents extents_;
  uint8_t margins_[4] = {};
};

#undef PTOVM_CONV_FIELD

template <TileType Buffer, typename Element, int Capacity, Layout Kind, typename Extents>
struct is_conv_tile<ConvTile<Buffer, Element, Capacity, Kind, Extents>> : std::true_type {};

} // namespace pto
