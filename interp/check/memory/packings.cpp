#include "interp/check/memory/packings.h"

#include "isa/support/format.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

bool countsRows(const Packing &packing) {
  return packing.layout == Layout::NZ || packing.layout == Layout::NN;
}

std::string describePacking(const Packing &packing) {
  if (!isBoxed(packing.layout))
    return "as one run";
  if (packing.pitch == 0)
    return "in boxes";
  return "with a pitch of " +
         countOf(static_cast<uint64_t>(packing.pitch), countsRows(packing) ? "row" : "column");
}

std::optional<DeviceRule> findBrokenPacking(const Packing &read, const Packing &written) {
  if (bitsOf(read.type) != bitsOf(written.type))
    return std::nullopt;
  if (isBoxed(read.layout) != isBoxed(written.layout)) {
    const Packing &run = isBoxed(read.layout) ? written : read;
    return run.pitch != 0 ? std::optional(DeviceRule::GemvRow) : std::nullopt;
  }
  // Another tile on just the same bytes is a reshape.
  const bool reshapes = read.tile != written.tile && read.bytes.begin == written.bytes.begin &&
                        read.bytes.end == written.bytes.end;
  if (!isBoxed(read.layout) || read.pitch == 0 || written.pitch == 0 ||
      read.pitch == written.pitch || reshapes)
    return std::nullopt;
  return DeviceRule::CubePitch;
}

std::string adviceOnPitch(const Packing &read, const Packing &written) {
  const bool isResult = read.buffer.space() == Space::Acc;
  if (isResult && read.pitch == 1)
    return "declare the tile with 16 rows, of which one is valid";
  return formatText("the matmul goes by its m, k and n: declare the tile with {} {}, or make it "
                    "compact with just that much valid{}",
                    (isResult ? written : read).pitch, countsRows(read) ? "rows" : "columns",
                    isResult ? "; a move into boxes ignores compact" : "");
}

} // namespace

void Packings::compare(const Reporter &reporter, Party party, const Packing &read,
                       const Written &written) {
  const std::optional<DeviceRule> rule = findBrokenPacking(read, written.packing);
  if (!rule)
    return;
  const Machine &machine = reporter.machine;
  const DeviceRuleInfo &info = infoOf(*rule);
  const auto make = [&] {
    const std::string reading = describePacking(read);
    const std::string writing = describePacking(written.packing);
    Diagnostic finding(*info.verdict,
                       formatText("%{} is read {}, but was written {}, so a card gets other boxes "
                                  "than were meant",
                                  machine.module().tiles[read.tile].name, reading, writing));
    finding.sites = {siteOf(machine, party, "reads it " + reading),
                     siteOf(machine, written.party, "wrote it " + writing)};
    return finding.withHelp(rule == DeviceRule::CubePitch ? adviceOnPitch(read, written.packing)
                                                          : info.statement());
  };
  reporter.findings.report(machine.module(), *info.verdict, party.instruction,
                           written.party.instruction, make);
}

void Packings::complete(const Reporter &reporter, Party party, const Footprint &footprint) {
  if (party.pipe != Pipe::M && party.pipe != Pipe::MTE1 && party.pipe != Pipe::FIX)
    return;
  for (const Packing &read : footprint.packings)
    if (!read.written)
      for (const Written &written : *buffers_[read.buffer])
        if (written.packing.bytes.overlaps({read.bytes.begin, read.bytes.begin + 1}))
          compare(reporter, party, read, written);

  const auto forget = [&](Buffer buffer, ByteRange bytes) {
    if (const auto entry = buffers_.find(buffer); entry != buffers_.end())
      std::erase_if(entry->second.edit(),
                    [&](const Written &old) { return old.packing.bytes.overlaps(bytes); });
  };
  if (footprint.packings.empty())
    for (const Access &access : footprint.accesses)
      if (isWrite(access.kind))
        forget(access.buffer, access.region.bounds());
  for (const Packing &packing : footprint.packings) {
    if (!packing.written)
      continue;
    forget(packing.buffer, packing.bytes);
    buffers_[packing.buffer].edit().push_back({party, packing});
  }
}

void Packings::describe(Canon &canon) const {
  for (const auto &entry : buffers_)
    for (const Written &written : *entry.second)
      canon.unordered([&] {
        const Packing &packing = written.packing;
        canon.add('k', entry.first.key(), written.party.instruction, packing.tile);
        canon.add(packing.bytes.begin, packing.bytes.end, packing.pitch);
      });
}

} // namespace ptovm
