#include "interp/debug/wrong_elements.h"

#include "interp/check/report/findings.h"
#include "interp/debug/provenance.h"
#include "interp/engine/derivation.h"
#include "interp/engine/describe.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// Each takes about as long as the run, and later ones mostly have the same cause.
constexpr size_t mostExplained = 4;

void addHelp(Diagnostic &finding, const std::string &line) {
  finding.help += (finding.help.empty() ? "" : "\n") + line;
}

void explain(Diagnostic &finding, const History &history, GmAddress address, Scalar value,
             llvm::function_ref<bool()> interrupted) {
  const Machine &machine = history.now().machine();
  const Way way = followBack(history, MemoryByte{Buffer(address), address.offset()}, value,
                             presentOf(history), interrupted);
  const std::string element = describeElements(machine, address, 1);
  const bool isFinite = finitenessOf(value) == Finiteness::Finite;
  bool hasWriter = false;
  for (const Hop &hop : way.hops) {
    if (!hop.writer)
      continue;
    if (!std::exchange(hasWriter, true))
      finding.sites.push_back(
          siteOf(machine, *hop.writer, formatText("writes {}, the first wrong element", element)));
    if (!hop.making.empty())
      finding.sites.push_back(siteOf(machine, *hop.writer, hop.making));
    else if (hop.isComputed && !hop.source && &hop != &way.hops.front())
      finding.sites.push_back(
          siteOf(machine, *hop.writer, isFinite ? "computes it" : "brings that value in"));
  }
  if (way.hops.empty() && !way.isCut)
    addHelp(finding, formatText("nothing has written {}", element));
  else if (!isFinite && way.isCut)
    addHelp(finding, "--trap nan and --trap inf stop at the first line that makes such a value");
  else if (!isFinite && way.start)
    addHelp(finding, formatText("the {} goes back to: {}", toString(value),
                                describeUnwritten(machine, *way.start)));
}

bool awaitsExplanation(const Diagnostics &findings) {
  return llvm::any_of(findings, std::mem_fn(&Diagnostic::wrongElement));
}

} // namespace

void explainWrongElements(Diagnostics &findings, const History &history,
                          llvm::function_ref<bool()> interrupted) {
  const Machine &machine = history.now().machine();
  size_t met = 0;
  for (Diagnostic &finding : findings) {
    if (!finding.wrongElement)
      continue;
    const auto [rank, tensor, offset, bits] = *finding.wrongElement;
    const GmAddress address(rank, tensor, offset);
    const Scalar value{bits, machine.module().globals[tensor].type};
    const bool isWanted = ++met <= mostExplained;
    if (isWanted && (offset >= machine.memory().sizeOf(Buffer(address)) ||
                     machine.memory().load(address, value.type) != value))
      continue;
    finding.wrongElement.reset();
    if (isWanted)
      explain(finding, history, address, value, interrupted);
  }
}

void explainWrongElements(Diagnostics &findings, const std::shared_ptr<const Program> &program,
                          RunOptions options, llvm::ArrayRef<ScheduleSpec> schedules) {
  options.check = false;
  for (const ScheduleSpec &schedule : schedules) {
    if (!awaitsExplanation(findings))
      return;
    options.schedule = schedule;
    History history(RunPoint(program, options, /*settles=*/true));
    history.setCourse({CoreId{}, Course::Scheduled{}, {}});
    while (!history.now().isOver())
      history.advance(turnQuantum, {});
    explainWrongElements(findings, history, [] { return false; });
  }
}

} // namespace ptovm
