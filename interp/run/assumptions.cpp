#include "interp/run/assumptions.h"

#include "interp/engine/sections.h"
#include "interp/run/code_survey.h"
#include "isa/module/disassembler.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/words.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {
namespace {

bool readsItsBlock(const Module &module) {
  std::vector<RegisterId> holders{registerOf(SpecialRegister::Block),
                                  registerOf(SpecialRegister::Blocks)};
  for (const Instruction &instruction : module.code) {
    bool reads = false;
    forEachRegister(instruction,
                    [&](RegisterId reg) { reads |= llvm::is_contained(holders, reg); });
    if (!reads)
      continue;
    // Handing it to a parameter is no use yet: the function may ignore that.
    const Parameter *parameter = parameterSetBy(module, instruction);
    if (!parameter)
      return true;
    holders.push_back(parameter->reg);
  }
  return false;
}

/// Those that hold more than their `halt`, and that match no core or only cores that an earlier
/// section takes.
std::vector<const Section *> findUnrunSections(const Module &module, const Kernel &kernel) {
  std::set<const Section *> run;
  for (const CoreKind kind : allCoreKinds) {
    const uint32_t subs = coresPerBlock(kernel, kind);
    for (const RankId rank : IdRange(RankId{module.ranks}))
      for (uint32_t core = 0; core < module.blocks * subs; ++core)
        run.insert(sectionFor(kernel, kind, rank, core / subs, core % subs));
  }
  std::vector<const Section *> unrun;
  for (const Section &section : kernel.sections)
    if (!run.contains(&section) && following(section.begin) < section.end)
      unrun.push_back(&section);
  return unrun;
}

std::optional<RunAssumption> assumeUnrunCode(const Module &module, const Kernel &kernel) {
  const std::vector<const Section *> unrun = findUnrunSections(module, kernel);
  if (unrun.empty())
    return std::nullopt;
  return RunAssumption{
      RunAssumption::Kind::Blocks, kernel.name,
      formatText("the launch has {} and {}, so no core runs `{}`{} of kernel {}; --ranks N and "
                 "--blocks N set the counts",
                 countOf(module.ranks, "rank"), countOf(module.blocks, "block"),
                 formatSection(*unrun.front()),
                 unrun.size() > 1 ? " or " + countOf(unrun.size() - 1, "more section") : "",
                 kernel.name)};
}

} // namespace

llvm::StringRef nameOf(RunAssumption::Kind kind) {
  return wordAt("sync-auto zero-input blocks partly-written cores-alike no-time-out",
                indexOf(kind));
}

RunAssumptions assumptionsOfLaunch(const Module &module, llvm::ArrayRef<Kernel> entries,
                                   bool isSyncGiven) {
  RunAssumptions assumed;
  for (const Kernel &entry : entries)
    if (!isSyncGiven && entry.sync == SyncMode::Auto && isFromPtoIr(module, entry))
      assumed.push_back({RunAssumption::Kind::SyncAuto, entry.name,
                         formatText("the pipes of @{} are in order, which was not checked; --sync "
                                    "manual checks them as written",
                                    entry.name)});
  if (!module.statesBlocks && readsItsBlock(module))
    assumed.push_back({RunAssumption::Kind::Blocks, "",
                       "the launch has 1 block, though the kernel reads its block's index or the "
                       "count; --blocks N sets it"});
  for (const KernelId launch : std::set(module.launches.begin(), module.launches.end()))
    if (std::optional<RunAssumption> unrun = assumeUnrunCode(module, module.kernels[launch]))
      assumed.push_back(std::move(*unrun));
  return assumed;
}

} // namespace ptovm
