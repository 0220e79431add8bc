#include "interp/check/memory/tile_clobbers.h"

#include "interp/check/report/describe_bytes.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {
namespace {

bool straddle(ByteRange a, ByteRange b) {
  return a.overlaps(b) && !a.encloses(b) && !b.encloses(a);
}

ByteRange declaredBytesOf(const TileDecl &tile) {
  return {*tile.address, *tile.address + tile.totalBytes()};
}

/// Empty for a handle, and for a tile that the program has moved.
std::optional<ByteRange> declaredSlotOf(const Module &module, const Access &access) {
  if (!access.tile || !module.tiles[*access.tile].address)
    return std::nullopt;
  const TileDecl &tile = module.tiles[*access.tile];
  const ByteRange bytes = access.region.bounds();
  if (!declaredBytesOf(tile).encloses(bytes))
    return std::nullopt;
  const int64_t begin = bytes.begin - (bytes.begin - *tile.address) % tile.slotBytes();
  return ByteRange{begin, begin + tile.type.spanBytes()};
}

} // namespace

void TileClobbers::survey(const Module &module) {
  surveyedTiles_ = module.tiles.size();
  std::set<std::tuple<Space, int64_t, int64_t>> longestFirst;
  for (const TileDecl &tile : module.tiles)
    if (tile.address)
      longestFirst.emplace(tile.type.space, *tile.address, -declaredBytesOf(tile).end);
  std::array<std::vector<int64_t>, spaceCount> openEnds;
  for (const auto &[space, begin, negatedEnd] : longestFirst) {
    std::vector<int64_t> &ends = openEnds[indexOf(space)];
    while (!ends.empty() && ends.back() <= begin)
      ends.pop_back();
    if (!ends.empty() && ends.back() < -negatedEnd)
      watchedSpaces_ |= 1U << indexOf(space);
    ends.push_back(-negatedEnd);
  }
}

void TileClobbers::complete(const Reporter &reporter, Party party, const Footprint &footprint) {
  const Module &module = reporter.machine.module();
  if (surveyedTiles_ != module.tiles.size())
    survey(module);
  if (watchedSpaces_ == 0)
    return;
  const auto isWatched = [&](const Access &access) {
    return !access.buffer.isGm() && access.region.runBytes > 0 &&
           (watchedSpaces_ >> indexOf(access.buffer.space()) & 1) != 0;
  };
  for (const Access &access : footprint.accesses)
    if (isWatched(access) && !isWrite(access.kind))
      read(reporter, party, access, *buffers_[access.buffer]);
  for (const Access &access : footprint.accesses)
    if (isWatched(access) && isWrite(access.kind))
      write(module, party, access);
}

void TileClobbers::read(const Reporter &reporter, Party party, const Access &access,
                        llvm::ArrayRef<Contents> contents) {
  const Machine &machine = reporter.machine;
  const Module &module = machine.module();
  for (const Contents &held : contents) {
    if (!held.clobber || held.write.tile != access.tile)
      continue;
    const TileWrite &clobber = *held.clobber;
    const ByteRange bytes = access.region.firstOverlap(clobber.region);
    if (bytes.empty() || held.write.region.firstOverlap(Region::of(bytes)).empty())
      continue;
    const auto make = [&] {
      const TileDecl &own = module.tiles[held.write.tile];
      const TileDecl &other = module.tiles[clobber.tile];
      Diagnostic finding(Code::TileClobber,
                         formatText("%{} is read after a write to %{} has replaced part of it",
                                    own.name, other.name));
      finding.sites = {
          siteOf(machine, party,
                 "reads " + describeBytes(machine, access.buffer, bytes, access.tile)),
          siteOf(machine, clobber.party,
                 "writes " + describeBytes(machine, access.buffer, bytes, clobber.tile)),
          siteOf(machine, held.write.party, formatText("wrote %{} before that", own.name))};
      return finding.withHelp(
          formatText("%{} is declared at bytes {}:{} and %{} at {}:{}: place them apart", own.name,
                     held.write.slot.begin, held.write.slot.end, other.name, clobber.slot.begin,
                     clobber.slot.end));
    };
    reporter.findings.report(module, Code::TileClobber, party.instruction,
                             clobber.party.instruction, make);
  }
}

void TileClobbers::write(const Module &module, Party party, const Access &access) {
  std::optional<TileWrite> made;
  if (const std::optional<ByteRange> slot = declaredSlotOf(module, access))
    made = {party, *access.tile, *slot, access.region};
  const ByteRange bytes = access.region.bounds();
  std::vector<Contents> &contents = buffers_[access.buffer].edit();
  // Any write that does not straddle a tile may be meant for it, and so ends what is known of it.
  llvm::erase_if(contents, [&](Contents &held) {
    if (!held.write.slot.overlaps(bytes))
      return false;
    if (!made || !straddle(declaredBytesOf(module.tiles[held.write.tile]),
                           declaredBytesOf(module.tiles[made->tile])))
      return true;
    if (!held.write.region.firstOverlap(access.region).empty())
      held.clobber = made;
    return false;
  });
  if (made && access.kind != AccessKind::Clobber)
    contents.push_back({std::move(*made)});
}

void TileClobbers::describe(Canon &canon) const {
  const auto describeWrite = [&](const TileWrite &write) {
    canon.add(write.party.instruction, write.tile, write.region.base, write.region.byteCount());
  };
  for (const auto &entry : buffers_)
    for (const Contents &held : *entry.second)
      canon.unordered([&] {
        canon.add('t', entry.first.key());
        describeWrite(held.write);
        if (held.clobber)
          describeWrite(*held.clobber);
      });
}

} // namespace ptovm
