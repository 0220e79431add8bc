#include "interp/check/report/describe_bytes.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// `%t[2, 0:16]`, or `%t[0:4, :]` for several rows; only the name where the layout is boxed.
std::optional<std::string> describeTileBytes(const Machine &machine, Buffer buffer, ByteRange bytes,
                                             TileId id) {
  const TileDecl &tile = machine.module().tiles[id];
  const std::vector<TileBinding> &bindings = machine.core(buffer.core()).frame.tiles;
  const size_t first = machine.program().firstBindingOf(id);
  for (size_t slot = 0; slot < tile.count && first + slot < bindings.size(); ++slot) {
    const int64_t offset = bytes.begin - bindings[first + slot].address;
    if (offset < 0 || offset + bytes.size() > tile.type.spanBytes())
      continue;
    std::string name = tile.count > 1 ? formatText("%{}[{}]", tile.name, slot) : "%" + tile.name;
    if (tile.type.layout != Layout::ND || bytes.size() == tile.type.spanBytes())
      return name;
    const int64_t bits = bitsOf(tile.type.element);
    const int64_t begin = offset * 8 / bits;
    const int64_t last = ((offset + bytes.size()) * 8 - 1) / bits;
    const int64_t cols = tile.type.pitch.cols;
    if (begin / cols != last / cols)
      return formatText("{}[{}:{}, :]", name, begin / cols, last / cols + 1);
    return begin == last
               ? formatText("{}[{}, {}]", name, begin / cols, begin % cols)
               : formatText("{}[{}, {}:{}]", name, begin / cols, begin % cols, last % cols + 1);
  }
  return std::nullopt;
}

} // namespace

std::string describeBytes(const Machine &machine, Buffer buffer, ByteRange bytes,
                          std::optional<TileId> tile) {
  if (buffer.isGm())
    return describeElements(machine, buffer, bytes);
  std::string place = formatText("{} bytes {}:{}", nameOf(buffer.space()), bytes.begin, bytes.end);
  if (!tile)
    return place;
  return formatText("{} ({})",
                    describeTileBytes(machine, buffer, bytes, *tile)
                        .value_or("%" + machine.module().tiles[*tile].name),
                    place);
}

} // namespace ptovm
