#include "interp/check/memory/stale_padding.h"

#include "interp/semantics/move_support.h"
#include "isa/module/cube_operands.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

const TileValue &tileAt(const Work &work, size_t position) {
  return std::get<TileValue>(work.operands[position]);
}

/// A load pads the last 32 bytes of each line if it makes boxes, or if the tile has a pad value.
Extent filledByLoad(const TileValue &tile) {
  Extent filled = tile.valid;
  if (isBoxed(tile.type.layout) || tile.type.padValue()) {
    const bool byColumns = tile.type.layout == Layout::DN || tile.type.layout == Layout::ZN;
    int64_t &line = byColumns ? filled.rows : filled.cols;
    line = roundUpTo(line, 32 * 8 / bitsOf(tile.type.element));
  }
  return filled;
}

} // namespace

const StalePadding::Tenancy *StalePadding::find(const TileValue &tile) const {
  const auto buffer = buffers_.find(tile.buffer());
  if (buffer == buffers_.end())
    return nullptr;
  const auto held = buffer->second->find(tile.address);
  return held != buffer->second->end() && held->second.shape == tile.type.shape ? &held->second
                                                                                : nullptr;
}

const StalePadding::Tenancy *StalePadding::findStale(const TileValue &tile, Axis axis,
                                                     int64_t count) const {
  const Tenancy *held = find(tile);
  return held && held->fresh.*axis < std::min(count, held->occupied.*axis) ? held : nullptr;
}

std::optional<StalePadding::Tenancy> StalePadding::tenancyAfter(Party party,
                                                                const Work &work) const {
  const Opcode opcode = work.instruction->opcode;
  if (opcode == Opcode::TLoad) {
    const TileValue &tile = tileAt(work, 0);
    const Extent fresh = filledByLoad(tile);
    const Buffer source(std::get<TensorValue>(work.operands[1]).address);
    Extent occupied = fresh;
    // A load from another tensor may have been meant as the padding.
    if (const Tenancy *held = find(tile); held && held->source == source)
      occupied = {std::max(fresh.rows, held->occupied.rows),
                  std::max(fresh.cols, held->occupied.cols)};
    return Tenancy{tile.span().end, tile.type.shape, source, party, fresh, occupied};
  }
  if (!hasShortLoad_ || (opcode != Opcode::TMov && opcode != Opcode::TExtract))
    return std::nullopt;
  const TileValue &to = tileAt(work, 0);
  const Tenancy *held = find(tileAt(work, 1));
  if (!held || (to.type.space != Space::Left && to.type.space != Space::Right))
    return std::nullopt;
  const Rect part =
      opcode == Opcode::TMov ? Rect{} : extractedPart(*work.instruction, work.operands, 0);
  const auto shifted = [&](Extent extent) {
    return Extent{std::max<int64_t>(0, extent.rows - part.row),
                  std::max<int64_t>(0, extent.cols - part.col)};
  };
  return Tenancy{to.span().end, to.type.shape,        held->source,
                 held->load,    shifted(held->fresh), shifted(held->occupied)};
}

void StalePadding::checkSums(const Reporter &reporter, Party party, const Work &work) const {
  const Machine &machine = reporter.machine;
  const Instruction &instruction = *work.instruction;
  const TileValue *tile = nullptr;
  Axis axis = &Extent::cols;
  if (infoOf(DeviceRule::StaleDepth).names(instruction.opcode)) {
    const MatmulOperands roles = matmulOperandsOf(machine.module(), instruction);
    tile = &tileAt(work, roles.left);
    // Zeros in one factor are a common way to cancel what the other holds.
    if (!findStale(tileAt(work, roles.right), &Extent::rows, tile->valid.cols))
      return;
  } else if (infoOf(DeviceRule::StaleRows).names(instruction.opcode)) {
    tile = &tileAt(work, *findOperand(instruction, "a"));
    axis = &Extent::rows;
  } else if (infoOf(DeviceRule::StaleColumns).names(instruction.opcode)) {
    tile = &tileAt(work, *findOperand(instruction, "a"));
  }
  const Tenancy *held = tile ? findStale(*tile, axis, tile->valid.*axis) : nullptr;
  if (!held)
    return;
  const auto explain = [&] {
    const char *lines = axis == &Extent::rows ? "rows" : "columns";
    Diagnostic finding(
        Code::Uninitialized,
        formatText("{} {}:{} of %{} are used, but hold what an earlier load left there", lines,
                   held->fresh.*axis, std::min(tile->valid.*axis, held->occupied.*axis),
                   machine.module().tiles[tile->id].name));
    finding.sites = {siteOf(machine, party, "uses them"),
                     siteOf(machine, held->load, formatText("loads fewer {} than before", lines))};
    const Phrasebook phrases = machine.phrasebook();
    return finding.withHelp(formatText(
        "pad the short chunk, for instance with {} or {}, or keep the rest out of the valid region",
        phrases.quote(Opcode::TExpands), phrases.quote(Opcode::TFillPad)));
  };
  reporter.findings.report(machine.module(), Code::Uninitialized, party.instruction, explain);
}

void StalePadding::evict(Buffer buffer, ByteRange bytes) {
  const auto entry = buffers_.find(buffer);
  if (entry == buffers_.end())
    return;
  for (;;) {
    const auto next = entry->second->lower_bound(bytes.end);
    if (next == entry->second->begin() || std::prev(next)->second.end <= bytes.begin)
      return;
    const int64_t address = std::prev(next)->first;
    entry->second.edit().erase(address);
  }
}

void StalePadding::complete(const Reporter &reporter, Party party, const Work &work,
                            const Footprint &footprint) {
  if (hasShortLoad_)
    checkSums(reporter, party, work);
  const std::optional<Tenancy> made =
      footprint.accesses.empty() ? std::nullopt : tenancyAfter(party, work);
  if (!made) {
    for (const Access &access : footprint.accesses)
      if (isWrite(access.kind) && !access.buffer.isGm())
        evict(access.buffer, access.region.bounds());
    return;
  }
  const TileValue &tile = tileAt(work, 0);
  if (!find(tile))
    evict(tile.buffer(), tile.span());
  buffers_[tile.buffer()].edit().insert_or_assign(tile.address, *made);
  hasShortLoad_ |= made->fresh != made->occupied;
}

} // namespace ptovm
