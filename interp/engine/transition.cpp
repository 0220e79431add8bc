#include "interp/engine/transition.h"

#include "interp/engine/crew/job.h"
#include "interp/state/random.h"

namespace ptovm {

void Transition::takeUpLedgers() {
  Machine::Ledgers &ledgers = machine_.ledgers_->edit();
  releases_ = &ledgers.releases;
  writes_ = &ledgers.writes;
}

Core &Transition::editOther(CoreId id) {
  if (id != core.id && machine_.affected_.back() != id)
    machine_.affected_.push_back(id);
  return machine_.cores_[id].edit();
}

Diagnostic Transition::locate(const Fault &fault) const {
  const auto [index, pipe] =
      faultSite_ ? *faultSite_ : std::pair(core.frame.pc, program.pipeOf(core.frame.pc));
  Diagnostic finding = fault.toDiagnostic();
  finding.at(program.module().code[index].location, {}, machine.actorOf(core.id, pipe));
  return finding;
}

void Transition::finish() {
  for (CoreId id : disturbed_)
    if (machine.core(id).spin.parked && !watchesHold(machine.core(id)))
      unpark(editOther(id));
}

std::byte *Transition::scratch(Buffer buffer, int64_t size) {
  if (job_ && buffer.core() != core.id)
    throw ValuesNeeded();
  Core &owner = editOther(buffer.core());
  if (&owner != &core) {
    machine.awaitScratchpads(owner.id);
    core.spin.wrote = true;
    unpark(owner);
  }
  std::optional<uint64_t> garbage = machine_.options_.garbageSeed;
  if (garbage)
    garbage = randomAt(*garbage, buffer.key());
  const Scratchpad::Claim claim =
      owner.scratchpads[indexOf(buffer.space())].claim(size, garbage, globalMemory().budget());
  if (!job_)
    return claim.fulfil();
  job_->take(buffer.space(), claim);
  // Nothing is read or written through it.
  static std::byte nowhere;
  return &nowhere;
}

void Transition::noteGmAccess(Buffer buffer, ByteRange range, bool written) {
  const GmAddress begin = buffer.address(range.begin);
  if (!written)
    return watch(begin, range.size());
  core.spin.wrote = true;
  const auto &watchers = machine_.watchers_;
  for (auto watcher = watchers.lower_bound(begin.line());
       watcher != watchers.end() && watcher->first < begin + range.size(); ++watcher)
    disturbed_.push_back(watcher->second);
}

void Transition::setRegister(RegisterId reg, Scalar value) {
  const size_t slot = indexOf(program.slotOf(reg));
  core.frame.registers[slot] = value.bits;
  core.frame.registerTypes[slot] = value.type;
}

void Transition::print(std::string line) {
  core.spin.wrote = true;
  emit(event::Printed{core.id, line});
}

} // namespace ptovm
