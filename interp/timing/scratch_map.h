// Which tiles lie where in a scratchpad, which of them share bytes, and what room is left.
#pragma once

#include "interp/engine/machine.h"

#include <set>

namespace ptovm {

struct TilePlace {
  Space space{};
  int64_t address = 0;
  TileId tile{};

  auto operator<=>(const TilePlace &) const = default;
};

struct ScratchMap {
  struct Entry {
    std::string name; ///< With `%`, and with the slot if it is one of several.
    std::string type; ///< Such as `f32[16,64]`.
    ByteRange bytes;
    std::vector<std::string> aliases; ///< The first few other entries that share bytes with it.
    size_t moreAliases = 0;           ///< How many others do.
  };

  Space space{};
  int64_t capacity = 0;
  int64_t used = 0;           ///< Shared bytes count once.
  std::vector<Entry> entries; ///< In the order of their addresses.
  bool isCut = false;         ///< There were too many places to keep.

  int64_t room() const { return std::max<int64_t>(capacity - used, 0); }
};

/// Where a core's tiles are bound now.
std::set<TilePlace> boundTilePlaces(const Program &program, const Frame &frame);

/// One map for each scratchpad that holds a tile.
std::vector<ScratchMap> mapScratchpads(const Module &module, const std::set<TilePlace> &places);

/// Such as `vec: 2 KiB of 192 KiB used, 190 KiB left`.
std::string describeUse(const ScratchMap &map);
std::string toText(const ScratchMap &map);

} // namespace ptovm
