#include "interp/schedule/spinners.h"

#include "isa/support/overloaded.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Enough to run ahead through the slots of a ring while its counter stands still.
constexpr uint64_t fewTries = 16;
constexpr uint64_t stepsPerTry = 64;
/// In multiples of the patience.
constexpr uint64_t hangingEffort = 16;
constexpr uint64_t starvingEffort = 64;

} // namespace

void Spinners::noteAction(const Machine &machine, CoreId core) {
  if (const auto last = spinners_.find(acting_); last != spinners_.end())
    last->second.steps += machine.stepCount() - stepsBefore_;
  acting_ = core;
  stepsBefore_ = machine.stepCount();
}

void Spinners::observe(const Machine &machine, const Event &event) {
  const Program &program = machine.program();
  const auto onAccess = [&](const event::ScalarAccess &access) {
    const Origin &origin = access.origin;
    if (!program.mayReadSignal(origin.instruction))
      return;
    const Buffer buffer(access.address);
    const ByteRange bytes = bytesAt(access.address, access.value.type);
    if (access.kind == event::ScalarAccess::Kind::Atomic && access.value != access.previous)
      write(origin.core, buffer, bytes);
    read(origin.core, origin.instruction, buffer, {bytes, access.value.bits});
  };
  const auto onCompletion = [&](const event::Completed &done) {
    for (const Access &access : done.footprint.accesses)
      if (isWrite(access.kind))
        write(done.core, access.buffer, access.region.bounds());
      else if (program.mayReadSignal(done.op.instruction))
        read(done.core, done.op.instruction, access.buffer, {access.region.bounds()});
  };
  std::visit(Overloaded{
                 onAccess,
                 onCompletion,
                 [&](const event::Landed &landed) {
                   const int64_t offset = landed.write.address.offset();
                   write(landed.core, Buffer(landed.write.address),
                         {offset, offset + landed.write.size()});
                 },
                 [&](const event::Parked &parked) { park(machine.core(parked.origin.core)); },
                 [&](const event::Halted &halted) { spinners_.erase(halted.origin.core); },
                 [](const auto &) {},
             },
             event);
}

void Spinners::read(CoreId core, CodeIndex instruction, Buffer buffer, Seen seen) {
  Spinner &spinner = spinners_[core];
  const uint64_t effort = 1 + std::exchange(spinner.steps, 0) / stepsPerTry;
  const auto [entry, isNew] = spinner.seen.try_emplace({buffer, seen.bytes.begin}, seen);
  if (isNew || std::exchange(entry->second, seen).value != seen.value) {
    effortInVain_ = 0;
    if (isNew) {
      spinner.tries = spinner.effort = 0;
      spinner.rereads.clear();
    }
    return;
  }
  spinner.rereads.insert(instruction);
  ++spinner.tries;
  spinner.effort += effort;
  effortInVain_ += effort;
  effortSinceGrace_ += effort;
  if (spinner.effort >= patience_ && outlasted_.insert(instruction).second)
    firstStall_ = {core, instruction};
  // A scan needs up to two rounds to see a write.
  if (outlasted_.contains(instruction) && spinner.tries >= fewTries + 2 * spinner.seen.size()) {
    stalled_.insert(core);
    waitedAt_.insert(spinner.rereads.begin(), spinner.rereads.end());
  }
}

void Spinners::park(const Core &core) {
  // Inside an instruction, such as a `twait`, it is not the polls before it that wait.
  if (const auto spinner = spinners_.extract(core.id); spinner && !core.sequence.started)
    waitedAt_.insert(spinner.mapped().rereads.begin(), spinner.mapped().rereads.end());
}

void Spinners::write(CoreId writer, Buffer buffer, ByteRange bytes) {
  const auto watches = [&](CoreId core) {
    const auto spinner = spinners_.find(core);
    if (spinner == spinners_.end())
      return true;
    const std::map<Place, Seen> &seen = spinner->second.seen;
    const auto after = seen.lower_bound({buffer, bytes.end});
    return after != seen.begin() && std::prev(after)->first.first == buffer &&
           std::prev(after)->second.bytes.overlaps(bytes);
  };
  for (const CoreId core : llvm::make_early_inc_range(stalled_)) {
    if (core != writer && watches(core)) {
      wake(core);
      effortInVain_ = 0;
    }
  }
}

void Spinners::wake(CoreId core) {
  stalled_.erase(core);
  woken_.push_back(core);
  Spinner &spinner = spinners_[core];
  spinner.tries = spinner.effort = 0;
}

bool Spinners::wakeAll() {
  if (stalled_.empty() || effortInVain_ / hangingEffort > patience_)
    return false;
  while (!stalled_.empty())
    wake(*stalled_.begin());
  return true;
}

bool Spinners::hasSpunLong() {
  if (effortSinceGrace_ / starvingEffort <= patience_)
    return false;
  effortSinceGrace_ = 0;
  return true;
}

} // namespace ptovm
