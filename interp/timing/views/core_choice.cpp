#include "interp/timing/views/core_choice.h"

#include "interp/engine/sections.h"
#include "interp/state/fault.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ptovm {
namespace {

/// Up to this many cores whose blocks signal each other are all shown, for the sake of the arrows.
constexpr size_t mostCoresKeptApart = 8;

uint32_t blockOf(const Machine &machine, const Core &core) {
  for (KernelId launch : machine.module().launches)
    if (const uint32_t count = coresPerBlock(machine.module().kernels[launch], core.kind);
        core.number < count * machine.module().blocks)
      return core.number / count;
  return 0;
}

bool isNamedBy(llvm::StringRef item, const Machine &machine, const Core &core) {
  const auto [name, rankText] = item.split('@');
  if (size_t rank = 0;
      name != item && (rankText.getAsInteger(10, rank) || rank != indexOf(core.rank)))
    return false;
  const auto [firstText, lastText] = name.split('-');
  uint32_t first = 0;
  uint32_t last = 0;
  if (firstText.getAsInteger(10, first) ||
      (name.contains('-') ? lastText : firstText).getAsInteger(10, last))
    return name == "all" || name == nameOf(core.kind) || name == core.name();
  return first <= blockOf(machine, core) && blockOf(machine, core) <= last;
}

bool signalsBetweenBlocks(const Program &program) {
  const auto &code = program.module().code;
  for (CodeIndex index : IdRange(code.nextId())) {
    const Instruction &instruction = code[index];
    const auto *mode = instruction.opcode == Opcode::WaitCrossCore
                           ? &std::get<Value>(instruction.operands[0])
                           : nullptr;
    if (instruction.has(Trait::TestsSignal) || program.mayReadSignal(index) ||
        instruction.opcode == Opcode::SyncAll ||
        (mode && (mode->reg || mode->constant.integer() == 0)))
      return true;
  }
  return false;
}

bool behaveAlike(const CoreUse &a, const CoreUse &b, Cycles duration) {
  const auto isNear = [&](Cycles first, Cycles second) {
    return std::abs(first - second) <= duration / 8;
  };
  return isNear(a.start, b.start) && isNear(a.end, b.end);
}

} // namespace

std::string describeBlockOf(const Machine &machine, CoreId id) {
  const Core &core = machine.core(id);
  return (machine.module().ranks > 1 ? formatText("rank {}, ", indexOf(core.rank)) : "") +
         formatText("block {}", blockOf(machine, core));
}

std::vector<CoreId> parseCoreList(llvm::StringRef list, const Machine &machine) {
  std::set<CoreId> cores;
  for (const llvm::StringRef item : llvm::split(list, ',')) {
    bool namesAny = false;
    for (CoreId id : IdRange(machine.coreCount()))
      if (isNamedBy(item.trim(), machine, machine.core(id))) {
        cores.insert(id);
        namesAny = true;
      }
    if (!namesAny)
      throw Fault(Code::Input, formatText("--cores: '{}' names no core of this program", item),
                  "give cores such as cube0 or vector3@1, blocks such as 2 or 0-3, or all");
  }
  return {cores.begin(), cores.end()};
}

ShownCores chooseCores(const Machine &machine, const Estimate &estimate,
                       llvm::ArrayRef<CoreId> wanted, const Diagnostics &findings) {
  std::set<std::pair<RankId, std::string>> named;
  for (const Diagnostic &finding : findings)
    for (const Site &site : finding.sites)
      if (site.actor)
        named.emplace(site.actor->rank, site.actor->core);
  std::vector<CoreId> active;
  for (CoreId id : IdRange(machine.coreCount()))
    if (estimate.cores[id].steps > 0)
      active.push_back(id);
  const auto placeOf = [&](CoreId id) {
    const Core &core = machine.core(id);
    return std::tuple(core.rank, blockOf(machine, core), core.kind != CoreKind::Cube, core.number);
  };
  ShownCores choice{{}, {estimate.cores.size(), std::nullopt}};
  if (active.empty())
    return choice;

  // The critical path ends on the last core, so its block stands for the others.
  const CoreId last =
      *std::ranges::max_element(active, {}, [&](CoreId id) { return estimate.cores[id].end; });
  std::vector<CoreId> candidates = wanted.empty() ? active : wanted.vec();
  std::ranges::stable_partition(candidates, [&](CoreId id) {
    return machine.core(id).rank == machine.core(last).rank &&
           blockOf(machine, machine.core(id)) == blockOf(machine, machine.core(last));
  });
  if (const auto place = llvm::find(candidates, last); place != candidates.end())
    std::rotate(candidates.begin(), place, place + 1);

  const bool folds = wanted.empty() && (active.size() > mostCoresKeptApart ||
                                        !signalsBetweenBlocks(machine.program()));
  const bool partnersDiffer = llvm::any_of(
      machine.module().code, [](const Instruction &each) { return each.has(Trait::WaitsForCore); });
  std::map<std::tuple<CoreKind, uint32_t, uint64_t>, std::vector<size_t>> byWork;
  for (CoreId id : candidates) {
    const Core &core = machine.core(id);
    const bool isNamed = named.contains({core.rank, core.name()});
    std::vector<size_t> &peers =
        byWork[{core.kind, partnersDiffer ? core.placement.sub : 0, estimate.cores[id].workHash}];
    const auto peer = llvm::find_if(peers, [&](size_t index) {
      return behaveAlike(estimate.cores[choice.shown[index].id], estimate.cores[id],
                         estimate.cycles);
    });
    if (folds && !isNamed && peer != peers.end()) {
      ++choice.shown[*peer].alike;
      choice.standIns[id] = choice.shown[*peer].id;
      continue;
    }
    if (folds)
      peers.push_back(choice.shown.size());
    choice.shown.push_back({id, 0, isNamed || id == last});
    choice.standIns[id] = id;
  }
  std::ranges::sort(choice.shown, {}, [&](const ShownCore &core) { return placeOf(core.id); });
  return choice;
}

} // namespace ptovm
