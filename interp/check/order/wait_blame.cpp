#include "interp/check/order/wait_blame.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t maxRememberedWaits = 64;

} // namespace

bool WaitBlame::noteWait(CoreId core, const Wait &wait) {
  std::deque<Wait> &waits = waits_[core];
  if (!waits.empty() && waits.front().instruction == wait.instruction &&
      waits.front().buffer == wait.buffer) {
    ByteRange &bytes = waits.front().bytes;
    bytes = {std::min(bytes.begin, wait.bytes.begin), std::max(bytes.end, wait.bytes.end)};
    return false;
  }
  if (waits.size() == maxRememberedWaits)
    waits.pop_back();
  waits.push_front(wait);
  return true;
}

void WaitBlame::noteRace(FindingId finding, const Hazard &hazard) {
  std::array parties{&hazard.earlier, &hazard.later};
  if (hazard.earlier.core() == slowCore_)
    std::swap(parties[0], parties[1]);
  for (size_t early = 0; early < parties.size(); ++early) {
    Race race{finding, parties[early]->core(), parties[1 - early]->core(), {}};
    llvm::copy_if(waits_[race.early], std::back_inserter(race.waits),
                  [&](const Wait &wait) { return wait.epoch <= parties[early]->issued; });
    if (!race.waits.empty())
      return races_.push_back(std::move(race));
  }
}

void WaitBlame::noteSignal(const Reporter &reporter, CoreId core, Buffer buffer, ByteRange bytes) {
  std::erase_if(races_, [&](const Race &race) {
    const auto wait = llvm::find_if(race.waits, [&](const Wait &each) {
      return race.late == core && each.buffer == buffer && each.bytes.overlaps(bytes);
    });
    if (wait != race.waits.end())
      blame(reporter, race, *wait);
    return wait != race.waits.end();
  });
}

void WaitBlame::finish(const Reporter &reporter) {
  for (const Race &race : std::exchange(races_, {}))
    blame(reporter, race, race.waits.front());
}

void WaitBlame::blame(const Reporter &reporter, const Race &race, const Wait &wait) {
  const Machine &machine = reporter.machine;
  const Module &module = machine.module();
  Diagnostic &finding = reporter.findings.edit(race.finding);
  // The finding may have found a culprit of its own.
  if (finding.sites.size() > 2)
    return;
  finding.sites.push_back(
      siteOf(machine, {race.early, Pipe::S, wait.instruction},
             formatText("this wait can end before {} signals", describeCore(machine, race.late))));
  const auto lineOf = [&](CodeIndex index) {
    const SourceLocation &location = module.sources.locations[module.code[index].location];
    return std::pair(location.file, location.line);
  };
  if (lineOf(wait.test) != lineOf(wait.instruction))
    finding.sites.push_back({module.code[wait.test].location, "it makes this test", std::nullopt});
  finding.help = "wait for a value that only the awaited signal can bring about: count every "
                 "sender and every round, and do not go on after giving up";
}

} // namespace ptovm
