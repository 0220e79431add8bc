#include "interp/check/memory/judge.h"

#include "interp/check/memory/twin_stores.h"
#include "interp/check/report/forgotten.h"

namespace ptovm {
namespace {

bool areBothAtomic(const Touch &a, const Touch &b) {
  using enum Touch::Route;
  const auto isScalarAtomic = [](const Touch &touch) {
    return touch.route == PostedAdd || touch.route == Atomic;
  };
  // The order of two DMA atomics shows in the result unless they do the same in the same type.
  return (isScalarAtomic(a) && isScalarAtomic(b)) ||
         (a.isPipeAtomic() && a.route == b.route && a.type == b.type);
}

bool isInReservedVec(const Touch &touch) {
  return touch.pipe() == Pipe::V && !touch.tile && !touch.inner;
}

} // namespace

Gap Judge::gapAfter(const Touch &earlier) const {
  const Gap gap = gapBefore(earlier, clock_);
  if (earlier.core() != clock_.core && earlier.role != Touch::Role::SignalRead &&
      touch_.role != Touch::Role::SignalRead)
    context_.looseEnds.noteReliance();
  if (gap != Gap::None || !earlier.isOnPipe() || !earlier.writes())
    return gap;
  const Stamp fenced{earlier.core(), fencedLaneOf(earlier.stamp.lane), earlier.stamp.count};
  // The threads of a5's scatter may retire while their writes are still on the way.
  if (earlier.pipe() == Pipe::V && buffer_.isGm()) {
    const bool isSamePipe = earlier.core() == clock_.core && touch_.pipe() == Pipe::V;
    return isSamePipe || clock_.knows(fenced) ? Gap::None : Gap::Fence;
  }
  if (earlier.core() == clock_.core || earlier.pipe() == Pipe::V)
    return Gap::None;
  const Machine &machine = context_.reporter.machine;
  // On a2a3 the engine reports a transfer only once it has arrived. a5 may do it on mte3 instead.
  if (earlier.pipe() == Pipe::Dma && !machine.program().profile().isA5())
    return Gap::None;
  return machine.core(earlier.core()).rank == machine.core(clock_.core).rank || clock_.knows(fenced)
             ? Gap::None
             : Gap::RemoteFence;
}

std::optional<Code> Judge::codeOf(const Touch &earlier, Gap gap, bool sharesBytes) const {
  using enum Touch::Role;
  if (gap == Gap::None)
    return std::nullopt;
  if (gap == Gap::Refresh)
    return touch_.writes() ? Code::LineClobber : Code::StaleRead;
  if (earlier.role == StuckPoll || touch_.role == StuckPoll)
    return Code::StaleRead;
  if (earlier.role == SignalRead || touch_.role == SignalRead)
    return std::nullopt;
  if (gap == Gap::Order && !sharesBytes)
    return Code::LineClobber;
  if (gap == Gap::Order)
    return earlier.core() == touch_.core() ? Code::PipeRace : Code::CoreRace;
  if (gap == Gap::Clean)
    return touch_.writes() ? Code::LineClobber : Code::UnflushedWrite;
  return gap == Gap::Fence ? Code::MissingDsb : Code::MissingRemoteDsb;
}

bool Judge::breaksVendorOrder(const Touch &earlier) const {
  using enum Touch::Route;
  if (earlier.core() != touch_.core() || earlier.inner || touch_.inner ||
      (earlier.route != Cached && earlier.route != Bypass))
    return false;
  const SyncMode sync = context_.reporter.machine.kernel().sync;
  if (touch_.isOnPipe())
    return (sync == SyncMode::Manual || (followsAscendC(sync) && earlier.writes())) &&
           !clock_.own.knows(Lane::Signalled, std::max(earlier.stamp.count, earlier.cleaned));
  return !earlier.writes() && (touch_.route == Cached || touch_.route == Bypass) &&
         !clock_.own.knows(Lane::Posted, earlier.stamp.count);
}

void Judge::report(const Hazard &hazard) {
  if (mayHaveLostStep(hazard.earlier, hazard.gap, clock_))
    return reportForgotten(context_.reporter, touch_.party(),
                           "whether this access follows one long before it",
                           formatText("order that work with a flag, a barrier or a {} now and then",
                                      context_.reporter.machine.phrasebook().quote(Opcode::Dsb)));
  if (context_.staleReads && hazard.code == Code::StaleRead && hazard.gap == Gap::Refresh)
    return context_.staleReads->push_back(hazard);
  const std::optional<FindingId> finding = context_.reporter.report(hazard);
  if (finding && context_.blame && hazard.code == Code::CoreRace &&
      hazard.knownEpoch < hazard.earlier.issued)
    context_.blame->noteRace(*finding, hazard);
  if (!finding || hazard.code != Code::LineClobber)
    return;
  const Touch &store = clobberingStoreOf(hazard);
  if (store.cleaned == 0)
    openClobbers_.push_back(
        {*finding, store.core(), buffer_.address(hazard.laterBytes.begin).line()});
}

bool Judge::commutesWith(const Touch &earlier) const { return areBothAtomic(earlier, touch_); }

// A core that it has heard from may be ordered before it, and lack another step. Of earlier
// launches, only a cached copy can miss anything.
bool Judge::racesWithAllLike(const Touch &earlier) const {
  const ClockTree &heard = clock_.others.all();
  return earlier.instruction == lastRival_ &&
         (heard.empty() ||
          (heard.isSameAs(context_.earlierLaunches) && touch_.route != Touch::Route::Cached));
}

bool Judge::meet(const Touch &earlier, ByteRange earlierBytes, ByteRange ownBytes,
                 const LineCopy *copy) {
  // One core's cache is coherent, and its scalar accesses to UB keep their order.
  if (earlier.core() == touch_.core() && earlier.route == touch_.route &&
      (earlier.route == Touch::Route::Cached ||
       (earlier.isOnPipe() && earlier.pipe() == Pipe::S && touch_.pipe() == Pipe::S)))
    return earlier.issued <= touch_.issued;
  // No program can order the library's own uses of the reserved end of vec.
  if (isInReservedVec(earlier) && isInReservedVec(touch_) && !buffer_.isGm())
    return earlier.issued <= touch_.issued;
  if (areBothAtomic(earlier, touch_) || areTwinStores(earlier, touch_))
    return false;

  const bool sharesBytes = earlierBytes == ownBytes;
  const auto hazardOf = [&](Code code, Gap gap) {
    return Hazard{code, gap, earlier, touch_, buffer_, earlierBytes, ownBytes, 0, std::nullopt};
  };
  Gap gap = gapAfter(earlier);
  if (gap != Gap::Order && isOnlyAssumed(earlier)) {
    if (const std::optional<Code> code = codeOf(earlier, Gap::Order, sharesBytes)) {
      if (Hazard hazard = hazardOf(*code, Gap::Order); !context_.signals.vouch(clock_, hazard)) {
        report(hazard);
        return false;
      }
    }
  }
  if (gap == Gap::None && copy && !copy->holds(earlier))
    gap = Gap::Refresh;
  if (const std::optional<Code> code = codeOf(earlier, gap, sharesBytes)) {
    Hazard hazard = hazardOf(*code, gap);
    if (const CoreClock *known = clock_.others.all().find(earlier.core()))
      hazard.knownEpoch = known->epoch();
    if (code == Code::CoreRace)
      lastRival_ = earlier.instruction;
    report(hazard);
  } else if (gap == Gap::None && breaksVendorOrder(earlier)) {
    report(hazardOf(Code::VendorOrder, gap));
  }
  return gap == Gap::None;
}

} // namespace ptovm
