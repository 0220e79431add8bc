#include "isa/module/tile_type.h"

#include <limits>

namespace ptovm {

int64_t TileType::spanBytes() const {
  if (shape.empty())
    return 0;
  if (layout == Layout::ND)
    return bytesOf(element, (shape.rows - 1) * pitch.cols + shape.cols);
  const MatrixLayout axes = matrixLayout();
  return bytesOf(element, axes.rows.reach(shape.rows) + axes.cols.reach(shape.cols) + 1);
}

std::optional<Scalar> TileType::padValue() const {
  if (pad == PadKind::Null)
    return std::nullopt;
  if (pad == PadKind::Custom)
    return Scalar::fromBits(customPad, element);
  if (pad == PadKind::Zero || !types::numeric.contains(element))
    return Scalar{0, element};
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return convert(Scalar::ofDouble(pad == PadKind::Max ? infinity : -infinity), element,
                 Rounding::None, isInteger(element) ? Saturation::On : Saturation::Off);
}

TileType usualTileType(const Profile &profile, Space space, ElementType element, Extent shape) {
  TileType type{.space = space, .element = element, .shape = shape, .pitch = shape};
  switch (space) {
  case Space::Mat:
    type.layout = shape.rows == 1 ? Layout::ND : Layout::NZ;
    break;
  case Space::Left:
    type.layout = profile.isA5() && profile.arch != Arch::KirinX90 ? Layout::NZ : Layout::ZZ;
    break;
  case Space::Right:
    type.layout = Layout::ZN;
    break;
  case Space::Acc:
    type.layout = Layout::NZ;
    type.fractalBytes = 1024;
    break;
  case Space::ScaleLeft:
  case Space::ScaleRight:
    type.layout = space == Space::ScaleLeft ? Layout::ZZ : Layout::NN;
    type.fractalBytes = 32;
    break;
  case Space::Vec:
    // One value a row cannot fill a row of 32 bytes.
    type.layout = shape.cols == 1 ? Layout::DN : Layout::ND;
    break;
  case Space::Bias:
  case Space::Scaling:
    break;
  }
  return type;
}

} // namespace ptovm
