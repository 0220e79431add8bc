#include "assembler/builder/placement.h"

#include "isa/support/format.h"
#include "isa/support/multiples.h"

#include <algorithm>
#include <map>

namespace ptovm {
namespace {

/// The stretches of one buffer that no tile covers.
class FreeBytes {
public:
  explicit FreeBytes(int64_t capacity) : gaps_{{0, capacity}} {}

  void take(int64_t begin, int64_t end) {
    for (auto gap = gaps_.lower_bound(end); gap != gaps_.begin();) {
      const auto [first, last] = *--gap;
      if (last <= begin)
        break;
      gap = gaps_.erase(gap);
      if (last > end)
        gap = gaps_.emplace(end, last).first;
      if (first < begin)
        gaps_.emplace(first, begin);
    }
  }

  std::optional<int64_t> find(int64_t bytes, int64_t alignment) {
    for (auto gap = gaps_.begin(); gap != gaps_.end();) {
      const int64_t begin = roundUpTo(gap->first, alignment);
      if (begin + bytes <= gap->second)
        return begin;
      // All tiles of a buffer have one alignment, so none can ever start in such a gap.
      gap = begin >= gap->second ? gaps_.erase(gap) : std::next(gap);
    }
    return std::nullopt;
  }

  int64_t largest() const {
    int64_t bytes = 0;
    for (auto [first, last] : gaps_)
      bytes = std::max(bytes, last - first);
    return bytes;
  }

private:
  std::map<int64_t, int64_t> gaps_;
};

int64_t reservedBytes(const Module &module, Space space) {
  return space == Space::Vec ? module.profile().reservedVecBytes : 0;
}

} // namespace

void placeTiles(Module &module, llvm::ArrayRef<TileId> tiles, Diagnostics &diagnostics) {
  std::vector<FreeBytes> buffers;
  for (Space space : IdRange(Space{spaceCount}))
    buffers.emplace_back(module.capacity(space) - reservedBytes(module, space));
  for (const TileDecl &tile : module.tiles)
    if (tile.address && tile.hasSaneSize() && *tile.address < unboundedScratchBytes)
      buffers[indexOf(tile.type.space)].take(*tile.address, *tile.address + tile.totalBytes());
  for (TileId id : tiles) {
    TileDecl &tile = module.tiles[id];
    const Space space = tile.type.space;
    // The verifier explains these two.
    if (!tile.hasSaneSize() || module.capacity(space) == 0)
      continue;
    FreeBytes &buffer = buffers[indexOf(space)];
    tile.address = buffer.find(tile.totalBytes(), tile.alignment());
    if (tile.address) {
      buffer.take(*tile.address, *tile.address + tile.totalBytes());
    } else if (diagnostics.size() < maxReportedErrors) {
      const int64_t reserved = reservedBytes(module, space);
      diagnostics
          .emplace_back(Code::Assembly,
                        formatText("%{} does not fit in {}: it needs {} bytes, and the largest "
                                   "free stretch has {} of the {} on {}",
                                   tile.name, nameOf(space), tile.totalBytes(), buffer.largest(),
                                   module.capacity(space), module.profile().name))
          .at(tile.location)
          .withHelp(reserved == 0 ? "at= lets tiles share bytes"
                                  : formatText("at= lets tiles share bytes, or use the last {}, "
                                               "which are otherwise reserved",
                                               reserved));
    }
  }
}

} // namespace ptovm
