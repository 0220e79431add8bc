#include "interp/engine/derivation.h"

#include "interp/engine/describe.h"
#include "isa/module/spelling.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <cstring>

namespace ptovm {
namespace {

template <typename Bits>
bool hasFullExponent(llvm::ArrayRef<std::byte> dense, Bits exponent) {
  bool found = false;
  for (size_t at = 0; at < dense.size(); at += sizeof(Bits)) {
    Bits bits = 0;
    std::memcpy(&bits, dense.data() + at, sizeof bits);
    found |= (bits & exponent) == exponent;
  }
  return found;
}

/// Quickly rules out most windows.
bool mayHoldNonFinite(const WindowValues &values) {
  switch (values.window.type) {
  case ElementType::F32:
    return hasFullExponent<uint32_t>(values.dense, 0x7F800000);
  case ElementType::F16:
    return hasFullExponent<uint16_t>(values.dense, 0x7C00);
  case ElementType::BF16:
    return hasFullExponent<uint16_t>(values.dense, 0x7F80);
  default:
    return isFloat(values.window.type);
  }
}

/// `group` is what the first element of the result comes from, and the source lies from `first` on.
Rect partOfGroup(Derivation::Element result, Rect group, Rect first, Extent source) {
  const auto clip = [](int64_t begin, int64_t count, int64_t end) {
    const int64_t from = std::clamp<int64_t>(begin, 0, end);
    return std::pair(from, std::clamp<int64_t>(begin + count, 0, end) - from);
  };
  const auto [row, rows] =
      clip(group.row + result.row * group.extent.rows - first.row, group.extent.rows, source.rows);
  const auto [col, cols] =
      clip(group.col + result.col * group.extent.cols - first.col, group.extent.cols, source.cols);
  return {{rows, cols}, row, col};
}

std::string spellIndices(int64_t first, int64_t last) {
  return first == last ? std::to_string(first) : formatText("{}:{}", first, last + 1);
}

std::string describeRange(const WindowValues &values, Rect part) {
  Scalar least = values.at(part.row, part.col);
  Scalar most = least;
  for (int64_t row = part.row; row < part.row + part.extent.rows; ++row)
    for (int64_t col = part.col; col < part.col + part.extent.cols; ++col) {
      const Scalar value = values.at(row, col);
      least = value.toDouble() < least.toDouble() ? value : least;
      most = value.toDouble() > most.toDouble() ? value : most;
    }
  return least == most ? "= " + toString(least)
                       : formatText("({} to {})", toString(least), toString(most));
}

} // namespace

Finiteness finitenessOf(Scalar value) {
  if (isInteger(value.type))
    return Finiteness::Finite;
  const double number = value.toDouble();
  if (std::isnan(number))
    return Finiteness::NotANumber;
  return std::isinf(number) ? Finiteness::Infinite : Finiteness::Finite;
}

std::string describeMakingOf(Scalar result, llvm::ArrayRef<Scalar> sources) {
  const Finiteness made = finitenessOf(result);
  if (sources.empty() ||
      llvm::any_of(sources, [&](Scalar source) { return finitenessOf(source) >= made; }))
    return {};
  const auto spelled = llvm::map_range(sources, [](Scalar source) { return toString(source); });
  return formatText("makes {} from {}", toString(result), llvm::join(spelled, " and "));
}

std::optional<Derivation::Element> Derivation::resultAt(Buffer buffer, int64_t offset) const {
  for (const WindowValues &values : llvm::reverse(footprint_.values))
    if (values.isWritten && values.window.buffer == buffer)
      if (const auto place = findElementAt(values.window, offset))
        return Element{&values, place->first, place->second};
  return std::nullopt;
}

bool Derivation::computes() const {
  return !work_.instruction->has(Trait::Shuffles) ||
         std::ranges::count(footprint_.accesses, AccessKind::Accumulate, &Access::kind) > 0;
}

// Along an axis on which the two are equally long, an element comes from its like. Along any other
// it may come from all, as in a reduction or a broadcast.
Rect Derivation::partBehind(Element result, const WindowValues &values) const {
  const Window &source = values.window;
  Rect part{source.extent()};
  if (work_.instruction->has(Trait::Shuffles) || footprint_.mixing == Mixing::All)
    return part;
  if (footprint_.mixing == Mixing::Pairs)
    return partOfGroup(result, {{1, 2}}, {}, source.extent());
  if (result.values->lanes && values.lanes)
    return partOfGroup(result, *result.values->lanes, *values.lanes, source.extent());
  const Window &target = result.values->window;
  const auto isIn = [&](Space factor, Space scales) {
    return !source.buffer.isGm() &&
           (source.buffer.space() == factor || source.buffer.space() == scales);
  };
  if (source.rows.count == target.rows.count && !isIn(Space::Right, Space::ScaleRight))
    std::tie(part.row, part.extent.rows) = std::pair(result.row, 1);
  if (source.cols.count == target.cols.count && !isIn(Space::Left, Space::ScaleLeft))
    std::tie(part.col, part.extent.cols) = std::pair(result.col, 1);
  return part;
}

std::optional<Derivation::Element> Derivation::findIn(const WindowValues &source, Rect part,
                                                      Finiteness least) {
  Search &last = searches_[&source];
  if (last.least == least && std::tie(last.part.extent, last.part.row, last.part.col) ==
                                 std::tie(part.extent, part.row, part.col))
    return last.found;
  last = {part, least};
  for (int64_t row = part.row; row < part.row + part.extent.rows; ++row)
    for (int64_t col = part.col; col < part.col + part.extent.cols; ++col)
      if (finitenessOf(source.at(row, col)) >= least)
        return last.found = Element{&source, row, col};
  return std::nullopt;
}

std::optional<size_t> Derivation::findScalar(Finiteness least) const {
  for (const auto &[position, operand] : llvm::enumerate(work_.operands))
    if (const auto *value = std::get_if<Scalar>(&operand);
        value && finitenessOf(*value) >= least &&
        work_.instruction->operandForm().at(position).kind != OperandKind::Out)
      return position;
  return std::nullopt;
}

// A value that the work found in its own destination is the last resort, since the way back
// through an accumulator is long.
std::optional<Derivation::Source> Derivation::findSource(Element result, Finiteness least) {
  std::optional<Source> inPlace;
  for (const WindowValues &source : footprint_.values) {
    if (source.isWritten || isInteger(source.window.type))
      continue;
    const Rect part = partBehind(result, source);
    const std::optional<Element> found =
        part.extent.empty() ? std::nullopt : findIn(source, part, least);
    if (found && (source.window.buffer != result.values->window.buffer ||
                  found->byteOffset() != result.byteOffset()))
      return *found;
    if (found)
      inPlace = *found;
  }
  if (const std::optional<size_t> scalar = findScalar(least))
    return *scalar;
  return inPlace;
}

std::optional<Derivation::Element> Derivation::findMade(Finiteness finiteness) {
  for (const WindowValues &values : footprint_.values) {
    if (!values.isWritten || !mayHoldNonFinite(values) || !computes())
      continue;
    for (Element result{&values}; result.row < values.window.rows.count; ++result.row)
      for (result.col = 0; result.col < values.window.cols.count; ++result.col)
        if (finitenessOf(result.value()) == finiteness && !findSource(result, finiteness))
          return result;
  }
  return std::nullopt;
}

std::string Derivation::nameOfPart(const Machine &machine, const Window &window, Rect part) const {
  const int64_t first = window.byteOffset(part.row, part.col);
  const int64_t last =
      window.byteOffset(part.row + part.extent.rows - 1, part.col + part.extent.cols - 1);
  if (window.buffer.isGm())
    return describeElements(machine, window.buffer, {first, last + 1});
  if (!window.tile || !machine.module().tiles.contains(*window.tile))
    return formatText("byte {} of {}", first, nameOf(window.buffer.space()));
  std::string name = "%" + machine.module().tiles[*window.tile].name;
  // The window may run over the tile in another way than by its rows and columns.
  for (const OperandValue &operand : work_.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand); tile && tile->id == *window.tile) {
      // A `LocalTensor` may be passed with an offset, which leaves no trace here.
      if (tile->isShaped && work_.instruction->has(Trait::Lanes) && isFromCxx(machine.module()))
        return formatText("{}[{}] as passed (UB byte {})", name,
                          spellIndices((first - tile->address) * 8 / bitsOf(window.type),
                                       (last - tile->address) * 8 / bitsOf(window.type)),
                          first);
      const Window whole = windowOf(*tile, {tile->type.shape});
      const auto from = findElementAt(whole, first);
      if (const auto to = findElementAt(whole, last); from && to)
        return formatText("{}[{}, {}]", name, spellIndices(from->first, to->first),
                          spellIndices(from->second, to->second));
    }
  return name;
}

std::string Derivation::describe(const Machine &machine, Element element) const {
  return formatText("{} = {}",
                    nameOfPart(machine, element.values->window, {{1, 1}, element.row, element.col}),
                    toString(element.value()));
}

std::string Derivation::describeMaking(const Machine &machine, Element result) const {
  constexpr size_t mostListed = 5;
  std::vector<std::string> sources;
  for (const WindowValues &source : footprint_.values) {
    const Rect part = partBehind(result, source);
    if (source.isWritten || part.extent.empty())
      continue;
    std::string text = nameOfPart(machine, source.window, part) + " " + describeRange(source, part);
    if (!llvm::is_contained(sources, text))
      sources.push_back(std::move(text));
    if (sources.size() == mostListed)
      break;
  }
  for (const auto &[position, operand] : llvm::enumerate(work_.operands))
    if (const auto *value = std::get_if<Scalar>(&operand);
        value && work_.instruction->operandForm().at(position).kind == OperandKind::Num)
      sources.push_back("the scalar " + toString(*value));
  return formatText("makes {}{}{}", describe(machine, result), sources.empty() ? "" : " from ",
                    llvm::join(sources, " and "));
}

} // namespace ptovm
