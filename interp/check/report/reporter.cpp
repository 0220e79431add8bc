#include "interp/check/report/reporter.h"

#include "interp/check/report/advice.h"
#include "interp/check/report/hazard_text.h"
#include "interp/engine/describe.h"
#include "isa/support/format.h"

namespace ptovm {

std::optional<FindingId> Reporter::report(const Hazard &hazard) const {
  return findings.report(
      machine.module(), hazard.code, hazard.earlier.instruction, hazard.later.instruction,
      [&] { return explainHazard(machine, trail, hazard, findings.freeFlags()); });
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
    Advice(machine, finding).publish(store.instruction, false);
    return finding;
  });
}

void Reporter::reportDroppedWrite(const event::ScalarAccess &store) const {
  const Origin &origin = store.origin;
  findings.report(machine.module(), Code::DroppedWrite, origin.instruction, [&] {
    Diagnostic finding(
        Code::DroppedWrite,
        formatText("the bypass store to {} writes nothing: its address mod 128 is "
                   "{}, and on this profile only 0 to 31 land",
                   describeElements(machine, store.address, bytesOf(store.value.type)),
                   store.address.offset() % 128));
    finding.sites = {siteOf(machine, {origin.core, Pipe::S, origin.instruction}, "dropped")};
    const Phrasebook phrases = machine.phrasebook();
    return finding.withHelp(formatText(
        "move the word into the first 32 bytes of a 128-byte block, or write it with {}, {} and {}",
        phrases.quote(Opcode::Stgm), phrases.quote(Opcode::Dcci), phrases.quote(fenceStep)));
  });
}

void Reporter::reportComplaint(Party party, const Complaint &complaint) const {
  findings.report(machine.module(), complaint.code, party.instruction, [&] {
    Diagnostic finding(complaint.code, complaint.message);
    finding.sites = {siteOf(machine, party, {})};
    if (complaint.setter)
      finding.sites.push_back(
          siteOf(machine, {party.core, Pipe::S, *complaint.setter}, "the mode is set here"));
    return finding.withHelp(complaint.help);
  });
}

} // namespace ptovm
