#include "interp/timing/scratch_map.h"

#include "interp/engine/describe_code.h"
#include "isa/support/format.h"
#include "isa/support/text_table.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

constexpr size_t mostNamedAliases = 4;

ScratchMap::Entry makeScratchEntry(const Module &module, const TilePlace &place) {
  const TileDecl &tile = module.tiles[place.tile];
  // A program can bind a tile to any number at all.
  const int64_t begin = clampTileAddress(place.address);
  return {describeTile(tile, place.address),
          formatText("{}[{},{}]", nameOf(tile.type.element), tile.type.shape.rows,
                     tile.type.shape.cols),
          {begin, begin + tile.type.spanBytes()},
          {}};
}

/// The entries are in the order of their addresses.
void findAliasesAndUse(ScratchMap &map) {
  const auto note = [](ScratchMap::Entry &entry, const ScratchMap::Entry &other) {
    if (entry.aliases.size() < mostNamedAliases)
      entry.aliases.push_back(other.name);
  };
  int64_t covered = 0;
  for (auto entry = map.entries.begin(); entry != map.entries.end(); ++entry) {
    map.used += std::max<int64_t>(entry->bytes.end - std::max(covered, entry->bytes.begin), 0);
    covered = std::max(covered, entry->bytes.end);
    for (auto later = std::next(entry);
         later != map.entries.end() && later->bytes.begin < entry->bytes.end; ++later) {
      note(*entry, *later);
      note(*later, *entry);
    }
  }
}

} // namespace

std::set<TilePlace> boundTilePlaces(const Program &program, const Frame &frame) {
  std::set<TilePlace> places;
  for (TileId id : IdRange(program.module().tiles.nextId())) {
    const TileDecl &tile = program.module().tiles[id];
    const size_t first = program.firstBindingOf(id);
    for (size_t index = first; index < std::min(first + tile.count, frame.tiles.size()); ++index)
      if (frame.tiles[index].address != unboundAddress)
        places.insert({tile.type.space, frame.tiles[index].address, id});
  }
  return places;
}

std::vector<ScratchMap> mapScratchpads(const Module &module, const std::set<TilePlace> &places) {
  std::vector<ScratchMap> maps;
  for (const TilePlace &place : places) {
    if (maps.empty() || maps.back().space != place.space)
      maps.push_back({place.space, module.profile().capacity(place.space), 0, {}});
    maps.back().entries.push_back(makeScratchEntry(module, place));
  }
  for (ScratchMap &map : maps)
    findAliasesAndUse(map);
  return maps;
}

std::string toText(const ScratchMap &map) {
  std::string text =
      formatText("{}: {} of {} used, {} left\n", nameOf(map.space), describeSize(map.used),
                 describeSize(map.capacity), describeSize(map.room()));
  TextTable table;
  for (const ScratchMap::Entry &entry : map.entries)
    table.push_back(
        {formatText("{}..{}", entry.bytes.begin, entry.bytes.end), entry.name, entry.type,
         entry.aliases.empty() ? "" : "shares bytes with " + llvm::join(entry.aliases, ", ")});
  return text + alignColumns(table);
}

} // namespace ptovm
