#include "interp/timing/scratch_map.h"

#include "interp/engine/describe_code.h"
#include "isa/support/format.h"
#include "isa/support/text_table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace ptovm {
namespace {

constexpr size_t mostNamedAliases = 16;

ScratchMap::Entry makeScratchEntry(const Module &module, const TilePlace &place) {
  const TileDecl &tile = module.tiles[place.tile];
  // A program can bind a tile to any number at all.
  const int64_t begin = clampTileAddress(place.address);
  return {isFromCxx(module) ? variableOfHandle(tile.name).str() : describeTile(tile, place.address),
          formatText("{}[{},{}]", nameOf(tile.type.element), tile.type.shape.rows,
                     tile.type.shape.cols),
          {begin, begin + tile.type.spanBytes()},
          {}};
}

int64_t countUsedBytes(llvm::ArrayRef<ScratchMap::Entry> entries) {
  int64_t used = 0;
  int64_t covered = 0;
  for (const ScratchMap::Entry &entry : entries) {
    used += std::max<int64_t>(entry.bytes.end - std::max(covered, entry.bytes.begin), 0);
    covered = std::max(covered, entry.bytes.end);
  }
  return used;
}

/// Thousands of tiles may share an address, so the pairs are counted and never listed.
void findAliases(std::vector<ScratchMap::Entry> &entries) {
  std::set<size_t> open; // The earlier entries that reach this one.
  std::multimap<int64_t, size_t> openByEnd;
  for (size_t index = 0; index < entries.size(); ++index) {
    ScratchMap::Entry &entry = entries[index];
    while (!openByEnd.empty() && openByEnd.begin()->first <= entry.bytes.begin)
      open.erase(openByEnd.extract(openByEnd.begin()).mapped());
    const auto later = llvm::ArrayRef(entries).drop_front(index + 1);
    const auto reached = llvm::ArrayRef(
        later.begin(), llvm::partition_point(later, [&](const ScratchMap::Entry &other) {
          return other.bytes.begin < entry.bytes.end;
        }));

    for (auto other = open.begin(); other != open.end() && entry.aliases.size() < mostNamedAliases;
         ++other)
      entry.aliases.push_back(entries[*other].name);
    for (const ScratchMap::Entry &other :
         reached.take_front(mostNamedAliases - entry.aliases.size()))
      entry.aliases.push_back(other.name);
    entry.moreAliases = open.size() + reached.size() - entry.aliases.size();
    open.insert(index);
    openByEnd.emplace(entry.bytes.end, index);
  }
}

std::string describeAliases(const ScratchMap::Entry &entry) {
  if (entry.aliases.empty())
    return "";
  return "shares bytes with " + llvm::join(entry.aliases, ", ") +
         (entry.moreAliases == 0 ? "" : formatText(" and {} more", entry.moreAliases));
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
  for (ScratchMap &map : maps) {
    map.used = countUsedBytes(map.entries);
    findAliases(map.entries);
  }
  return maps;
}

std::string describeUse(const ScratchMap &map) {
  return map.used <= map.capacity
             ? formatText("{}: {} of {} used, {} left", nameOf(map.space), describeSize(map.used),
                          describeSize(map.capacity), describeSize(map.room()))
             : formatText("{}: {} used, {} more than the buffer has on a card", nameOf(map.space),
                          describeSize(map.used), describeSize(map.used - map.capacity));
}

std::string toText(const ScratchMap &map) {
  std::string text = describeUse(map) + "\n";
  TextTable table;
  for (const ScratchMap::Entry &entry : map.entries)
    table.push_back({formatText("{}..{}", entry.bytes.begin, entry.bytes.end), entry.name,
                     entry.type, describeAliases(entry)});
  text += alignColumns(table);
  if (map.isCut)
    text += "  cut: tiles were used at more addresses than these\n";
  return text;
}

} // namespace ptovm
