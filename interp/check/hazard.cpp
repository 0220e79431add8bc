#include "interp/check/hazard.h"

#include "interp/check/advice.h"
#include "interp/check/hazard_text.h"
#include "interp/engine/describe.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

constexpr size_t maxRememberedReleases = 16;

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

void SyncTrail::noteRelease(CoreId core, const Release &release) {
  std::vector<Release> &releases = cores_[core].edit().releases;
  if (releases.size() == maxRememberedReleases)
    releases.erase(releases.begin());
  releases.push_back(release);
}

void SyncTrail::noteWait(CoreId core, std::optional<CodeIndex> weakWait) {
  if (cores_[core]->weakWait != weakWait)
    cores_[core].edit().weakWait = weakWait;
}

std::optional<size_t> Reporter::report(const Hazard &hazard) const {
  return findings.report(machine.module(), hazard.code, hazard.earlier.instruction,
                         hazard.later.instruction,
                         [&] { return explainHazard(machine, trail, hazard); });
}

void Reporter::reportLostStore(const Touch &store, Buffer buffer, ByteRange bytes,
                               std::optional<Origin> dropper) const {
  const CodeIndex other = dropper ? dropper->instruction : store.instruction;
  findings.report(machine.module(), Code::UnflushedWrite, store.instruction, other, [&] {
    Diagnostic finding(Code::UnflushedWrite,
                       formatText("the store to {} may never reach GM: its line is {}",
                                  describeElements(machine, buffer, bytes),
                                  dropper ? "dropped while dirty" : "dirty when the program ends"));
    finding.sites = {siteOf(machine, store.party(), "stores it into the cache")};
    if (dropper)
      finding.sites.push_back(siteOf(machine, {dropper->core, Pipe::S, dropper->instruction},
                                     "invalidates the cache without writing it back"));
    Advice(machine.module(), finding).publish(store.instruction, false);
    return finding;
  });
}

void Reporter::reportDroppedWrite(const event::ScalarAccess &store) const {
  const Origin &origin = store.origin;
  findings.report(
      machine.module(), Code::DroppedWrite, origin.instruction, origin.instruction, [&] {
        Diagnostic finding(
            Code::DroppedWrite,
            formatText("the bypass store to {} writes nothing: its address mod 128 is "
                       "{}, and on this profile only 0 to 31 land",
                       describeElements(machine, store.address, bytesOf(store.value.type)),
                       store.address.offset() % 128));
        finding.sites = {siteOf(machine, {origin.core, Pipe::S, origin.instruction}, "dropped")};
        return finding.withHelp(
            "move the word into the first 32 bytes of a 128-byte block, or write it "
            "with `stgm`, `dcci` and `dsb.ddr`");
      });
}

void Reporter::reportComplaint(Party party, const Complaint &complaint) const {
  findings.report(machine.module(), complaint.code, party.instruction, party.instruction, [&] {
    Diagnostic finding(complaint.code, complaint.message);
    finding.sites = {siteOf(machine, party, {})};
    return finding.withHelp(complaint.help);
  });
}

} // namespace ptovm
