#include "interp/check/order/cross_flags.h"

#include "interp/check/report/forgotten.h"
#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

constexpr size_t maxRivalWaits = 16;

/// Empty for a set that is only a step of its instruction.
std::vector<Unmatched> unawaited(const Machine &machine, CodeIndex set, CrossFlag flag) {
  if (machine.module().code[set].opcode != Opcode::SetCrossCore)
    return {};
  return {{set,
           {.kind = SyncStep::Kind::WaitCross,
            .pipe = Pipe::S,
            .mode = static_cast<uint8_t>(flag.mode),
            .id = flag.id}}};
}

} // namespace

CrossFlagOrder::Counter &CrossFlagOrder::CoreFlags::counter(size_t index) {
  auto found = std::ranges::lower_bound(counters, index, {}, &Counter::index);
  if (found == counters.end() || found->index != index)
    found = counters.insert(found, {index});
  return *found;
}

void CrossFlagOrder::inherit(const Core &core) {
  for (const auto [index, count] : llvm::enumerate(core.crossSignals))
    if (count > 0) {
      Counter &counter = cores_[core.id].edit().counter(index);
      counter.inherited = count;
      counter.hasInherited = true;
    }
  for (const auto [mode, counts] : llvm::enumerate(core.crossArrivals))
    for (const auto [id, count] : llvm::enumerate(counts))
      for (uint32_t set = 0; set < count; ++set)
        cores_[core.id].edit().arrivals.push(
            {static_cast<CrossMode>(mode), static_cast<uint8_t>(id)},
            {{core.id}, {core.id, {}, {}}, std::nullopt, true});
}

CrossFlagOrder::Arrival &CrossFlagOrder::arrive(const PipeOp &op, const Clock &clock) {
  return cores_[clock.core].edit().arrivals.push(
      op.cross, {{clock.core, op.pipe, op.instruction}, clock, std::nullopt});
}

void CrossFlagOrder::setAmongRivals(const Reporter &reporter, Signals &signals, const PipeOp &op,
                                    Stamp stamp, const Clock &clock) {
  CoreFlags &core = cores_[clock.core].edit();
  const SetCount count{clock.core, op.cross.mode, op.cross.id};
  auto tally = std::ranges::find(core.tallies, count, &Tally::count);
  if (tally == core.tallies.end())
    tally = core.tallies.insert(tally, {count, 0});
  ++tally->sets;
  arrive(op, clock).tally = *tally;
  signals.countSet(reporter, count, stamp, clock.published());
}

void CrossFlagOrder::noteUser(const Module &module, LooseEnds &looseEnds, CoreId core,
                              const PipeOp &op) {
  const Use::User user = !op.inner ? Use::User::Program
                         : module.code[op.instruction].opcode == Opcode::SyncAll
                             ? Use::User::SyncAll
                             : Use::User::Fifo;
  const Use use{op.cross.counter(), op.kind, op.pipe, user};
  if (llvm::is_contained(cores_[core]->uses, use))
    return;
  for (const Use &other : cores_[core]->uses)
    if (other.counter == use.counter && other.kind == use.kind && other.pipe != use.pipe &&
        other.user != use.user)
      looseEnds.noteUnsettledSignal(core);
  cores_[core].edit().uses.push_back(use);
}

void CrossFlagOrder::signal(const Reporter &reporter, LooseEnds &looseEnds,
                            const event::CrossSignalled &event) {
  const Machine &machine = reporter.machine;
  std::vector<Arrival> group;
  group.reserve(event.senders.size());
  for (const CoreId sender : event.senders) {
    auto &arrivals = cores_[sender].edit().arrivals;
    const bool isBlurred = arrivals.isBlurred(event.flag);
    group.push_back(arrivals.take(event.flag));
    if (isBlurred)
      reportForgotten(reporter, group.back().setter, "what each of these sets comes after",
                      "a core is hundreds of sets ahead of its partners: have it wait for them");
  }
  std::ranges::stable_partition(group, std::not_fn(&Arrival::isInherited));
  // After a barrier the senders share one tree, so joining those first costs nothing.
  Signal signal{event.flag, group.front().setter, {}, {}, {}};
  for (const Arrival &arrival : group)
    if (!arrival.tally)
      signal.sure.join(arrival.clock.others.condensed());
  for (const Arrival &arrival : group)
    if (!arrival.tally)
      signal.sure.join(arrival.clock.core, arrival.clock.own);
  signal.knowledge = signal.sure;
  for (const Arrival &arrival : group) {
    if (arrival.tally) {
      signal.knowledge.join(arrival.clock.published());
      signal.tallies.push_back(*arrival.tally);
    }
  }

  for (const CoreId receiver : event.receivers) {
    Counter &counter = cores_[receiver].edit().counter(event.counter);
    counter.signals.push({}, signal);
    llvm::erase_if(counter.waits, [&](Stamp wait) { return signal.knowledge.knows(wait); });
    // The modes share a counter, so this signal could have served an earlier wait.
    const auto last = std::exchange(counter.lastSender, {{event.flag.mode, signal.setter.core}});
    if (last && last->first != event.flag.mode && counter.signals.size() + counter.waits.size() > 1)
      for (const CoreId core : {last->second, signal.setter.core, receiver})
        looseEnds.noteUnsettledSignal(core);
    if (counter.signals.size() + counter.waits.size() <= maxCrossSignals)
      continue;
    reporter.findings.report(machine.module(), Code::FlagMisuse, signal.setter.instruction, [&] {
      Diagnostic finding(
          Code::FlagMisuse,
          formatText("the counter of {} on {} can overflow: it holds only {} signals",
                     describeCrossFlag(event.flag), describeCore(machine, receiver),
                     maxCrossSignals));
      finding.sites = {siteOf(machine, signal.setter, "nothing makes this wait for the receiver")};
      finding.unmatched = unawaited(machine, signal.setter.instruction, event.flag);
      return finding.withHelp(formatText("have the receiver signal back, and wait for that before "
                                         "more than {} signals are unanswered",
                                         maxCrossSignals));
    });
  }
}

size_t CrossFlagOrder::Counter::rivalsBefore(const Clock &clock, Stamp position) const {
  return static_cast<size_t>(llvm::count_if(rivals, [&](const RivalWait &wait) {
    // In a full list, the oldest stands for all that were dropped, and counts as past.
    return (&wait == rivals.data() && rivals.size() == maxRivalWaits) || clock.knows(wait.stamp) ||
           (wait.stamp.lane == position.lane && wait.stamp.count < position.count);
  }));
}

std::optional<Knowledge> CrossFlagOrder::gainAfterRivals(const Clock &clock, Stamp position) const {
  const CoreFlags &core = *cores_[clock.core];
  std::optional<Knowledge> gain;
  if (!core.hasOvertaken)
    return gain;
  for (const Counter &counter : core.counters) {
    if (std::ranges::none_of(counter.rivals, &RivalWait::isOvertaking))
      continue;
    // One wait alone has gained its due.
    const size_t past = counter.rivalsBefore(clock, position);
    if (past < 2)
      continue;
    if (!gain)
      gain.emplace();
    for (const RivalWait &wait : llvm::ArrayRef(counter.rivals).take_front(past))
      gain->join(wait.taken.knowledge);
  }
  return gain;
}

Knowledge CrossFlagOrder::wait(const Reporter &reporter, Signals &signals, const PipeOp &op,
                               Stamp stamp, const Clock &clock, bool hasRivals) {
  CoreFlags &core = cores_[stamp.core].edit();
  Counter &counter = core.counter(op.cross.counter());
  if (counter.inherited > 0) {
    --counter.inherited;
    return {};
  }
  Signal signal = counter.signals.take({});
  if (counter.waits.size() == maxCrossSignals)
    counter.waits.erase(counter.waits.begin());
  counter.waits.push_back(stamp);
  if (hasRivals) {
    CoreClock followed = clock.own;
    followed.raise(stamp.lane, stamp.count);
    if (!followed.covers(counter.pastRivals))
      reportForgotten(
          reporter, {stamp.core, op.pipe, op.instruction}, "which signals this wait can take",
          "another pipe is many waits ahead on this id: give each pipe an id of its own");
    const size_t past = counter.rivalsBefore(clock, stamp);
    const bool isOvertaking = past < counter.rivals.size();
    core.hasOvertaken |= isOvertaking;
    counter.rivals.push_back({stamp, std::move(signal), isOvertaking});
    signal = counter.rivals[past].taken;
    if (counter.rivals.size() > maxRivalWaits)
      counter.rivals.erase(counter.rivals.begin());
    if (const Stamp oldest = counter.rivals.front().stamp; counter.rivals.size() == maxRivalWaits)
      counter.pastRivals.raise(oldest.lane, oldest.count);
  }
  for (const Tally &tally : signal.tallies)
    signal.sure.join(signals.passSets(op.instruction, stamp, tally.count, tally.sets, clock));
  return signal.sure;
}

void CrossFlagOrder::reportLeftovers(const Machine &machine, Findings &findings) const {
  const auto report = [&](Party setter, const std::string &message, const std::string &help,
                          const std::vector<Unmatched> &unmatched = {}) {
    findings.report(machine.module(), Code::FlagMisuse, setter.instruction, [&] {
      Diagnostic finding(Code::FlagMisuse, message);
      finding.sites = {siteOf(machine, setter, "set here")};
      finding.unmatched = unmatched;
      return finding.withHelp("it would upset the next kernel: " + help);
    });
  };
  for (const CoreId core : IdRange(cores_.nextId())) {
    for (const auto &arrival : cores_[core]->arrivals.entries())
      if (!arrival.set.isInherited)
        report(arrival.set.setter,
               formatText("{} set {}, but not all of its partners did before the program ended",
                          describeCore(machine, core), describeCrossFlag(arrival.flag)),
               "every core of the group must set it equally often");
    for (const Counter &counter : cores_[core]->counters) {
      const uint64_t left = counter.signals.size();
      if (left == 0)
        continue;
      const Signal &last = counter.signals.entries().back().set;
      const Phrasebook phrases = machine.phrasebook();
      if (counter.hasInherited) {
        report(
            last.setter,
            formatText("an earlier launch has left {} raised on {}, so this signal is not the one "
                       "that was awaited",
                       describeCrossFlag(last.flag), describeCore(machine, core)),
            "have the earlier kernel wait for each of its signals");
        continue;
      }
      const std::string need =
          formatText("needs {} more `{}`", left,
                     phrases.name(Opcode::WaitCrossCore, static_cast<uint8_t>(last.flag.mode)));
      report(last.setter,
             formatText("{} of {} left on {} when the program ends", countOf(left, "signal"),
                        describeCrossFlag(last.flag), describeCore(machine, core)),
             "that core " + phrases.fifoRuleFor(last.setter.instruction).value_or(need),
             unawaited(machine, last.setter.instruction, last.flag));
    }
  }
}

void CrossFlagOrder::describe(Canon &canon) const {
  for (const Shared<CoreFlags> &core : cores_) {
    canon.add(core->arrivals.size());
    for (const auto &arrival : core->arrivals.entries()) {
      canon.add(arrival.flag, arrival.count, arrival.set.setter.instruction);
      canon.clock(arrival.set.clock);
    }
    canon.add(core->counters.size());
    for (const Counter &counter : core->counters) {
      canon.add(counter.index, counter.inherited, counter.signals.size(), counter.waits.size(),
                counter.rivals.size());
      for (const auto &signal : counter.signals.entries()) {
        canon.add(signal.count, signal.set.setter.instruction);
        canon.knowledge(signal.set.knowledge);
      }
      for (const Stamp wait : counter.waits)
        canon.stamp(wait);
      for (const RivalWait &wait : counter.rivals) {
        canon.stamp(wait.stamp);
        canon.add(wait.isOvertaking);
        canon.knowledge(wait.taken.knowledge);
      }
    }
  }
}

} // namespace ptovm
