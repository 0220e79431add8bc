#include "interp/explore/race_finder.h"

#include "interp/check/memory/definedness.h"
#include "isa/support/overloaded.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Offsets that keep the uses of one cross-core counter apart.
constexpr size_t setterRole = 0;
constexpr size_t signallerRole = CrossFlag::counterCount;
constexpr size_t waiterRole = 2 * CrossFlag::counterCount;

void contend(const RaceFinder::Trial &trial, ActionSite site) {
  if (!trial.known.sites.contains(site))
    trial.found.sites.insert(site);
}

void contend(const RaceFinder::Trial &trial, GmAddress line) {
  if (!trial.known.lines.contains(line))
    trial.found.lines.insert(line);
}

void contendOwnSite(const RaceFinder::Trial &trial) {
  if (trial.site && !trial.isChoice)
    contend(trial, *trial.site);
}

Region regionAt(GmAddress address, int64_t bytes) {
  return Region::of({address.offset(), address.offset() + bytes});
}

} // namespace

void RaceFinder::blame(Buffer buffer, const Touch &racer, const Trial &trial) {
  if (racer.cached)
    contend(trial, buffer.address(racer.begin));
  if (!racer.cached || racer.site.kind != Action::Kind::Land)
    contend(trial, racer.site);
}

void RaceFinder::record(Buffer buffer, Touch touch, const Moment &moment, const Trial &trial,
                        bool followsClaims) {
  const ByteRange bounds = touch.region.bounds();
  if (bounds.empty())
    return;
  touch.site = *trial.site;
  touch.begin = bounds.begin;

  History &history = histories_[buffer].edit();
  std::vector<Touch> &touches = history.touches;
  Touch *repeated = nullptr;
  auto earlier = llvm::partition_point(
      touches, [&](const Touch &other) { return other.begin + history.longest <= bounds.begin; });
  for (; earlier != touches.end() && earlier->begin < bounds.end; ++earlier) {
    const bool sameStream = earlier->stamp.stream == touch.stamp.stream;
    if (sameStream && earlier->site == touch.site && earlier->writes == touch.writes &&
        earlier->cached == touch.cached && earlier->claimed == touch.claimed &&
        earlier->onlyDefines == touch.onlyDefines && earlier->region == touch.region)
      repeated = &*earlier;
    const bool commute = !(earlier->writes || touch.writes) ||
                         (earlier->onlyDefines && !touch.reads()) ||
                         (touch.onlyDefines && !earlier->reads()) ||
                         (earlier->cached && touch.cached && earlier->site.core == touch.site.core);
    const bool ordered = earlier->launch < moment.launch || moment.past.holds(earlier->stamp) ||
                         (followsClaims && sameStream && earlier->claimed &&
                          earlier->stamp.number < touch.stamp.number);
    const bool sameAction = sameStream && earlier->stamp.number == touch.stamp.number;
    if (commute || ordered || sameAction || earlier->region.firstOverlap(touch.region).empty())
      continue;
    blame(buffer, *earlier, trial);
    blame(buffer, touch, trial);
    // This may be the read of a signal, which orders what it guards once it is a choice. The search
    // starts again in any case, and must not learn meanwhile that the guarded accesses race.
    if (!trial.isChoice && touch.site.kind == Action::Kind::Issue && earlier->writes &&
        earlier->site.core != touch.site.core)
      causality_.pretendOrder(earlier->site.core, touch.site.core);
  }

  // Whatever follows the later of two like touches follows both, so loops add nothing.
  if (repeated) {
    repeated->stamp.number = std::max(repeated->stamp.number, touch.stamp.number);
    repeated->launch = touch.launch;
    return;
  }
  history.longest = std::max(history.longest, bounds.size());
  const auto place = llvm::partition_point(
      touches, [&](const Touch &other) { return other.begin <= bounds.begin; });
  touches.insert(place, std::move(touch));
}

// The checker takes a word as written once its store is issued, so that order shows to a reader.
void RaceFinder::firstWrite(const event::ScalarAccess &store, const Trial &trial) {
  const Moment now = causality_.ofScalarUnit(store.origin.core);
  record(Buffer(store.address),
         {.region = regionAt(store.address, bytesOf(store.value.type)),
          .writes = true,
          .onlyDefines = true,
          .stamp = causality_.stampScalarAccess(store.origin.core),
          .launch = now.launch},
         now, trial);
}

void RaceFinder::scalarAccess(const event::ScalarAccess &access, const Trial &trial) {
  using Kind = event::ScalarAccess::Kind;
  if (access.kind == Kind::BypassStore && trial.definedness &&
      trial.definedness->lastAccessWasFirstWrite())
    firstWrite(access, trial);
  if (access.kind == Kind::BypassStore || access.kind == Kind::DroppedStore ||
      access.kind == Kind::PostedAdd)
    return;
  const CoreId core = access.origin.core;
  const GmAddress line = access.address.line();
  const bool cached = access.kind != Kind::BypassLoad && access.kind != Kind::Atomic;
  if (cached && trial.known.lines.contains(line))
    contendOwnSite(trial);
  if (!cached && trial.isChoice)
    causality_.acquire(line, core);

  // A cached store only reads GM. Its write is the landing of the line.
  const Moment now = causality_.ofScalarUnit(core);
  record(Buffer(line),
         {.region = cached ? regionAt(line, cacheLineBytes)
                           : regionAt(access.address, bytesOf(access.value.type)),
          .writes = access.kind == Kind::Atomic,
          .cached = cached,
          .stamp = causality_.stampScalarAccess(core),
          .launch = now.launch},
         cached ? causality_.ofFill(core, line) : now, trial);
  if (access.kind == Kind::Atomic && trial.isChoice)
    causality_.publish(line, now.past);
}

void RaceFinder::landing(const event::Landed &landed, const Trial &trial) {
  const PostedWrite &write = landed.write;
  const Moment &moment = causality_.ofPending(landed.core, write.id);
  record(Buffer(write.address),
         {.region = regionAt(write.address, write.size()),
          .writes = true,
          .cached = write.kind == PostedWrite::Kind::WriteBack,
          .stamp = Causality::stampLanding(landed.core, write.id),
          .launch = causality_.ofScalarUnit(landed.core).launch},
         moment, trial);
  if (trial.isChoice)
    causality_.publish(write.address.line(), moment.past);
}

void RaceFinder::completion(const event::Completed &done, const Trial &trial) {
  if (done.footprint.accesses.empty())
    return;
  const Work &work = *done.op.work;
  const StreamStamp stamp = causality_.stampCompletion(done.core, done.op);
  const Moment &moment = causality_.ofPending(done.core, done.op.id);
  for (const Access &access : done.footprint.accesses) {
    const ByteRange bounds = access.region.bounds();
    const bool claimed = !access.buffer.isGm() &&
                         (done.op.pipe == Pipe::S || access.buffer.space() == Space::Acc) &&
                         work.claim.encloses(bounds);
    record(access.buffer,
           {.region = access.region,
            .writes = isWrite(access.kind),
            .claimed = claimed,
            .stamp = stamp,
            .launch = moment.launch},
           moment, trial, claimed && work.followsClaims);
    if (trial.isChoice && access.buffer.isGm() && isWrite(access.kind))
      causality_.publish(access.buffer.address(bounds.begin).line(), moment.past);
  }
}

void RaceFinder::lineRemoval(const event::LineRemoved &removed, const Trial &trial) {
  // An eviction just before could have saved a dirty line that is dropped.
  if (removed.wasDirty && !removed.writeBack) {
    contend(trial, removed.line);
    contendOwnSite(trial);
  }
  if (!removed.evicted || !trial.site)
    return;
  // The cache was full. Had another line gone first, no `dsb` would wait for this one.
  const CoreId core = removed.origin.core;
  if (trial.known.lines.contains(removed.line))
    contendOwnSite(trial);
  else if (removed.wasDirty)
    record(Buffer(removed.line),
           {.region = regionAt(removed.line, cacheLineBytes),
            .writes = true,
            .cached = true,
            .stamp = Causality::stampUnawaited(core),
            .launch = causality_.ofScalarUnit(core).launch},
           causality_.ofFill(core, removed.line), trial);
}

void RaceFinder::useCounter(CoreId core, size_t role, size_t user, const Trial &trial) {
  const auto first = counterUsers_->find({core, role});
  if (first == counterUsers_->end())
    counterUsers_.edit()[{core, role}] = user;
  else if (first->second != user && !trial.known.crossSignals)
    trial.found.crossSignals = true;
}

// Operations that compete are noted as they are queued, because the loser may never complete.
void RaceFinder::enqueueing(const event::Enqueued &enqueued, const Trial &trial) {
  const PipeOp &op = enqueued.op;
  if (op.kind == PipeOp::Kind::SetCross)
    useCounter(enqueued.core, setterRole + op.cross.counter(), indexOf(op.pipe), trial);
  else if (op.kind == PipeOp::Kind::WaitCross)
    useCounter(enqueued.core, waiterRole + op.cross.counter(), indexOf(op.pipe), trial);
  else if (op.kind == PipeOp::Kind::ClearUnitFlags || (op.work && op.work->unit != UnitFlag::Off))
    contend(trial, ActionSite::ofCompletion(enqueued.core, op));
}

void RaceFinder::observe(const Machine &machine, const Event &event, const Trial &trial) {
  std::visit(Overloaded{
                 [&](const event::ScalarAccess &access) { scalarAccess(access, trial); },
                 [&](const event::LineFilled &filled) {
                   if (trial.isChoice)
                     causality_.acquire(filled.line, filled.origin.core);
                 },
                 [&](const event::LineRemoved &removed) { lineRemoval(removed, trial); },
                 [&](const event::Landed &landed) { landing(landed, trial); },
                 [&](const event::Enqueued &enqueued) { enqueueing(enqueued, trial); },
                 [&](const event::Completed &done) { completion(done, trial); },
                 [&](const event::CrossSignalled &signalled) {
                   for (const CoreId receiver : signalled.receivers)
                     useCounter(receiver, signallerRole + signalled.counter,
                                indexOf(signalled.flag.mode), trial);
                 },
                 [&](const event::LaunchEnded &) {
                   if (!causality_.hasCachedLines())
                     histories_.clear();
                 },
                 [](const auto &) {},
             },
             event);
  causality_.advance(machine, event);
}

void RaceFinder::observeEnd(const Machine &machine, const Trial &trial) const {
  // A line that is still dirty would have reached GM if it had been evicted in time.
  for (const CoreId core : IdRange(machine.coreCount()))
    for (const CacheLine &line : machine.core(core).cache.lines())
      if (line.dirty) {
        contend(trial, line.address);
        if (machine.status() == Machine::Status::Finished)
          contendOwnSite(trial);
      }
  if (machine.status() != Machine::Status::Faulted)
    return;

  // A fault shows GM as it stands, so it races with every write that need not precede it.
  contendOwnSite(trial);
  const Moment moment = trial.action.kind == Action::Kind::Complete
                            ? causality_.ofPending(trial.action.core, trial.action.id)
                            : causality_.ofScalarUnit(trial.action.core);
  for (const auto &[buffer, history] : histories_) {
    if (!buffer.isGm())
      continue;
    for (const Touch &touch : history->touches)
      if (touch.writes && touch.launch == moment.launch && !moment.past.holds(touch.stamp))
        blame(buffer, touch, trial);
  }
}

void RaceFinder::hash(Hasher &hasher) const {
  using Numbered = std::pair<Stream, uint64_t>;
  llvm::SmallVector<Numbered, 32> numbers;
  for (const auto &[buffer, history] : histories_)
    for (const Touch &touch : history->touches)
      numbers.emplace_back(touch.stamp.stream, touch.stamp.number);
  llvm::sort(numbers);
  const auto renumber = [&](StreamStamp stamp) {
    return static_cast<uint64_t>(llvm::upper_bound(numbers, Numbered(stamp.stream, stamp.number)) -
                                 llvm::lower_bound(numbers, Numbered(stamp.stream, 0)));
  };

  // A sum, because touches of one address lie in the order in which they happened.
  Digest sum;
  for (const auto &[buffer, history] : histories_)
    for (const Touch &touch : history->touches) {
      Hasher one;
      one.add(buffer, touch.region.base, touch.region.runBytes, touch.writes, touch.cached,
              touch.claimed, touch.onlyDefines, touch.site.instruction, touch.site.kind,
              touch.site.part, touch.stamp.stream, renumber(touch.stamp), touch.launch);
      one.addAll(touch.region.repeats);
      const Digest digest = one.finish();
      sum = {sum.low + digest.low, sum.high + digest.high};
    }
  hasher.add(sum);
  for (const auto &[counter, user] : *counterUsers_)
    hasher.add(counter.first, counter.second, user);
  causality_.hash(hasher, renumber);
}

} // namespace ptovm
