// Bytes that no tile names: those past the end of a tmp or a result, and the reserved end of vec.
// An instruction may overwrite them freely, unless the program has data there that it reads later.
#include "interp/check/memory/definedness.h"
#include "interp/check/report/describe_bytes.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"

namespace ptovm {

void Definedness::spoil(const Machine &machine, Party party, const Access &access) {
  const Holes &holes = *holesOf(machine, access.buffer);
  llvm::SmallVector<ByteRange, 4> defined;
  access.region.forEachRun([&](ByteRange run) {
    for (auto hole = firstHoleIn(holes, run); hole != holes.end() && hole->first < run.end;
         ++hole) {
      if (hole->first > run.begin)
        defined.push_back({run.begin, hole->first});
      run.begin = hole->second.end;
    }
    if (run.begin < run.end)
      defined.push_back(run);
  });
  if (defined.empty())
    return;
  hasSpoilt_ = true;
  const auto trail = std::make_shared<const Trail>(
      Trail{.party = party, .spoils = true, .followsResult = access.followsResult});
  for (const ByteRange bytes : defined)
    undefine(machine, {access.buffer, bytes, trail});
}

bool Definedness::reportSpoilt(const Reporter &reporter, Party party, Buffer buffer,
                               const Region &region, std::optional<TileId> tile) {
  if (!hasSpoilt_ || buffer.isGm())
    return false;
  const Machine &machine = reporter.machine;
  const Holes &holes = *holesOf(machine, buffer);
  const ByteRange bounds = region.bounds();
  for (auto hole = firstHoleIn(holes, bounds); hole != holes.end() && hole->first < bounds.end;
       ++hole) {
    const Trail *trail = hole->second.trail.get();
    const ByteRange bytes = trail && trail->spoils
                                ? region.firstOverlap(Region::of({hole->first, hole->second.end}))
                                : ByteRange{};
    if (bytes.empty())
      continue;
    const Module &module = machine.module();
    const Instruction &spoiler = module.code[trail->party.instruction];
    const bool passesEnd = trail->followsResult || findOperand(spoiler, "tmp").has_value();
    const llvm::StringRef passed = trail->followsResult ? "result" : "tmp";
    const Code code = passesEnd ? Code::OutOfBounds : Code::TileOverlap;
    reporter.findings.report(module, code, party.instruction, trail->party.instruction, [&] {
      const std::string what = describeBytes(machine, buffer, bytes, tile);
      const std::string name = machine.phrasebook().name(spoiler.opcode);
      const Profile &profile = module.profile();
      Diagnostic finding(code, formatText("{} is read after {} has {}", what, name,
                                          passesEnd ? "written past the end of its " + passed.str()
                                                    : "used the reserved end of vec"));
      finding.sites = {siteOf(machine, party, "reads " + what),
                       siteOf(machine, trail->party, "overwrites it on a card")};
      return finding.withHelp(
          passesEnd
              ? formatText("leave more room for the {}: `ptovm isa {}` says how much", passed,
                           infoOf(spoiler.opcode).mnemonic)
              : formatText("keep tiles below byte {}{}",
                           profile.capacity(Space::Vec) - profile.reservedVecBytes,
                           spoiler.has(Trait::RowBroadcast) ? ", or give " + name + " a tmp" : ""));
    });
    return true;
  }
  return false;
}

} // namespace ptovm
