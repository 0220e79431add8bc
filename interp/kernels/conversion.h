// Conversions of many elements, with the results of `convert` in isa/numeric/scalar.h.
#pragma once

#include "interp/kernels/block.h"

namespace ptovm {

/// The blocks are apart, or the same bytes with one element size. Returns `out`.
BlockOut convertBlock(const BlockOut &out, const BlockIn &in, Rounding rounding = Rounding::None,
                      Saturation saturation = Saturation::Off);

/// The same for `count` packed elements.
inline void convertRow(void *to, ElementType toType, const void *from, ElementType fromType,
                       int64_t count, Rounding rounding = Rounding::None,
                       Saturation saturation = Saturation::Off) {
  convertBlock({static_cast<std::byte *>(to), 0, toType, {1, count}},
               {static_cast<const std::byte *>(from), 0, fromType}, rounding, saturation);
}

/// `roundToIntegral` on blocks of f32.
void roundBlockToIntegral(const BlockOut &out, const BlockIn &in, Rounding rounding);

} // namespace ptovm
