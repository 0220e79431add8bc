#include "interp/engine/deadlock.h"

#include "interp/engine/describe.h"
#include "interp/engine/readiness.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ptovm {
namespace {

/// Cores that stand at one line are named once, so that a thousand of them stay readable.
class DeadlockSites {
public:
  explicit DeadlockSites(const Machine &machine) : machine_(machine) {}

  void add(CoreId core, Pipe pipe, LocationId location, const std::string &label) {
    Group &group = groups_.try_emplace({location, pipe}, Group{sites_.size()}).first->second;
    if (group.cores++ == 0)
      sites_.push_back({location, label, machine_.actorOf(core, pipe)});
  }

  std::vector<Site> finish() {
    for (const auto &[place, group] : groups_)
      if (group.cores > 1)
        sites_[group.site].label += formatText(" (and {})", countOf(group.cores - 1, "more core"));
    return std::move(sites_);
  }

private:
  struct Group {
    size_t site = 0;
    size_t cores = 0;
  };

  const Machine &machine_;
  std::map<std::pair<LocationId, Pipe>, Group> groups_;
  std::vector<Site> sites_;
};

/// Whether no set is on its way to a queued wait. One that was issued later does not count: it may
/// be that of the next round, held up by this very wait.
bool lacksSet(const Core &core, const PipeOp &wait) {
  return wait.kind == PipeOp::Kind::WaitFlag && !isSignalled(core, wait) &&
         llvm::none_of(core.queue(wait.flag.from), [&](const PipeOp &op) {
           return op.kind == PipeOp::Kind::SetFlag && op.flag == wait.flag && op.id < wait.id;
         });
}

std::optional<Unmatched> unmatchedWaitOf(const Core &core, Pipe pipe) {
  const auto wait = llvm::find_if(core.queue(pipe), std::mem_fn(&PipeOp::holdsPipe));
  if (wait == core.queue(pipe).end() || wait->inner || wait->flag.from == Pipe::Dma)
    return std::nullopt;
  if (wait->kind == PipeOp::Kind::WaitCross && !isSignalled(core, *wait))
    return Unmatched{wait->instruction,
                     {.kind = SyncStep::Kind::SetCross,
                      .mode = static_cast<uint8_t>(wait->cross.mode),
                      .id = wait->cross.id}};
  if (!lacksSet(core, *wait))
    return std::nullopt;
  const auto [from, to, id] = wait->flag;
  Unmatched half{wait->instruction,
                 {.kind = SyncStep::Kind::SetFlag, .pipe = from, .to = to, .id = id}};
  for (const PipeOp &op : core.queue(pipe))
    if (op.flag.from == from && lacksSet(core, op))
      half.idsAtEdge |= 1U << op.flag.id;
  return half;
}

/// Pipe flags come first: a core that they hold up keeps its partners waiting too.
std::vector<Unmatched> unmatchedWaitsOf(const Machine &machine) {
  std::vector<Unmatched> waits;
  for (const CoreId id : IdRange(machine.coreCount()))
    for (const Pipe pipe : IdRange(Pipe::Dma))
      if (const std::optional<Unmatched> wait = unmatchedWaitOf(machine.core(id), pipe);
          wait && std::ranges::count(waits, wait->instruction, &Unmatched::instruction) == 0)
        waits.push_back(*wait);
  std::ranges::stable_partition(
      waits, [](const Unmatched &wait) { return wait.missing.kind == SyncStep::Kind::SetFlag; });
  return waits;
}

/// Of a core that could go on, but which the schedule has seen poll in vain for too long.
Blockage describeEndlessPoll(const Machine &machine, CoreId id) {
  const CodeIndex next = machine.core(id).frame.pc;
  const CodeIndex last = next == CodeIndex{} ? next : preceding(next);
  return {Pipe::S, machine.program().mayReadSignal(last) ? last : next,
          "keeps polling for a change that does not come", "no write ever ends this loop"};
}

/// Whether the core waits for something that only another core can give.
bool waitsForPartner(const Core &core) {
  return core.spin.parked || llvm::any_of(core.queues, [](const std::vector<PipeOp> &queue) {
           return std::ranges::find(queue, PipeOp::Kind::WaitCross, &PipeOp::kind) != queue.end();
         });
}

} // namespace

Diagnostic describeDeadlock(const Machine &machine) {
  const Module &module = machine.module();
  const Phrasebook phrases = machine.phrasebook();
  DeadlockSites sites(machine);
  std::vector<bool> rankAwaitsPartner(module.ranks);
  bool anyPolls = false;
  size_t blockedCores = 0;
  std::string firstWait;
  std::string help;
  bool isFifoHelp = false;
  for (CoreId id : IdRange(machine.coreCount())) {
    std::vector<Blockage> blockages = describeBlockages(machine, id);
    if (machine.canIssue(id))
      blockages.push_back(describeEndlessPoll(machine, id));
    for (const Blockage &blockage : blockages) {
      sites.add(id, blockage.pipe, module.code[blockage.instruction].location, blockage.reason);
      // A consumer may starve only because its producer waits for a slot that nothing frees.
      if (isFifoHelp && phrases.fifoRuleFor(blockage.instruction) &&
          !llvm::StringRef(help).contains(blockage.advice))
        help += ", and " + blockage.advice;
      if (!firstWait.empty())
        continue;
      isFifoHelp = phrases.fifoRuleFor(blockage.instruction).has_value();
      firstWait = formatText("{} of {} {}", nameOf(blockage.pipe), describeCore(machine, id),
                             blockage.reason);
      help = blockage.advice;
    }
    const Core &core = machine.core(id);
    blockedCores += blockages.empty() ? 0U : 1U;
    anyPolls |= core.spin.parked || machine.canIssue(id);
    if (waitsForPartner(core))
      rankAwaitsPartner[indexOf(core.rank)] = true;
  }
  for (CoreId id : IdRange(machine.coreCount()))
    if (const Core &core = machine.core(id); core.status == Core::Status::Halted &&
                                             core.isDrained() &&
                                             (anyPolls || rankAwaitsPartner[indexOf(core.rank)]))
      sites.add(id, Pipe::S, module.code[core.frame.pc].location, "has halted");

  Diagnostic deadlock(Code::Deadlock, "no core can go on: " + firstWait);
  if (blockedCores > 1)
    deadlock.message += formatText(", and {} cores wait in all", blockedCores);
  deadlock.sites = sites.finish();
  deadlock.unmatched = unmatchedWaitsOf(machine);
  return deadlock.withHelp(help);
}

} // namespace ptovm
