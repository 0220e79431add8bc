#include "interp/engine/deadlock.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <map>

namespace ptovm {
namespace {

/// Cores that stand at one line are named once, so that a thousand of them stay readable.
class DeadlockSites {
public:
  explicit DeadlockSites(const Machine &machine) : machine_(machine) {}

  void add(CoreId core, Pipe pipe, LocationId location, const std::string &label) {
    Group &group = groups_[{location, pipe}];
    if (++group.count > maxCoresAtOneLine)
      return;
    group.last = sites_.size();
    sites_.push_back({location, label, machine_.actorOf(core, pipe)});
  }

  std::vector<Site> finish() {
    for (const auto &[place, group] : groups_)
      if (group.count > maxCoresAtOneLine)
        sites_[group.last].label +=
            formatText(" (and {} more cores)", group.count - maxCoresAtOneLine);
    return std::move(sites_);
  }

private:
  static constexpr size_t maxCoresAtOneLine = 4;
  struct Group {
    size_t count = 0;
    size_t last = 0;
  };

  const Machine &machine_;
  std::map<std::pair<LocationId, Pipe>, Group> groups_;
  std::vector<Site> sites_;
};

/// Whether the core waits for something that only another core can give.
bool waitsForPartner(const Core &core) {
  return core.spin.parked || llvm::any_of(core.queues, [](const std::vector<PipeOp> &queue) {
           return std::ranges::find(queue, PipeOp::Kind::WaitCross, &PipeOp::kind) != queue.end();
         });
}

} // namespace

Diagnostic describeDeadlock(const Machine &machine) {
  const Module &module = machine.module();
  DeadlockSites sites(machine);
  std::vector<bool> rankAwaitsPartner(module.ranks);
  bool anyPolls = false;
  size_t blockedCores = 0;
  std::string firstWait;
  std::string help;
  for (CoreId id : IdRange(machine.coreCount())) {
    const std::vector<Blockage> blockages = describeBlockages(machine, id);
    for (const Blockage &blockage : blockages) {
      sites.add(id, blockage.pipe, module.code[blockage.instruction].location, blockage.reason);
      if (!firstWait.empty())
        continue;
      firstWait = formatText("{} of {} {}", nameOf(blockage.pipe), describeCore(machine, id),
                             blockage.reason);
      help = blockage.advice;
    }
    const Core &core = machine.core(id);
    blockedCores += blockages.empty() ? 0U : 1U;
    anyPolls |= core.spin.parked;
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
  return deadlock.withHelp(help);
}

} // namespace ptovm
