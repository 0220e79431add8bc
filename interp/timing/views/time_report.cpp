#include "interp/timing/views/time_report.h"

#include "interp/engine/describe_code.h"
#include "isa/diag/own_file.h"
#include "isa/support/text_table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <cmath>

namespace ptovm {
namespace {

constexpr size_t mostListedLines = 8;
constexpr size_t mostSourceBytes = 60;
/// Below this, the published times of a launch disagree by too large a part of the whole.
constexpr double leastCertainMicroseconds = 50;

Pipe pipeWithMost(const std::array<Cycles, pipeCount> &cycles) {
  return static_cast<Pipe>(std::ranges::max_element(cycles) - cycles.begin());
}

std::vector<LineTime> sumByLine(const Estimate &estimate, const Module &module) {
  struct Sum {
    LineTime line;
    std::array<Cycles, pipeCount> busy{};
    std::array<Cycles, pipeCount> critical{};
    uint32_t cores = 1;
    std::pair<bool, uint64_t> count; ///< An exact one goes before any that is sampled.
  };
  std::map<std::pair<FileId, uint32_t>, Sum> sums;
  for (const InstructionUse &use : estimate.instructions) {
    const LocationId location = inOwnFile(module.sources, module.code[use.instruction].location);
    const SourceLocation &place = module.sources.locations[location];
    Sum &sum = sums[{place.file, place.line}];
    sum.cores = std::max(sum.cores, use.cores);
    sum.line.location = location;
    for (const auto &[pipe, load] : use.pipes) {
      sum.line.cycles += load.busy;
      sum.line.critical += load.critical;
      sum.busy[indexOf(pipe)] += load.busy;
      sum.critical[indexOf(pipe)] += load.critical;
    }
    sum.count = std::max(sum.count, {!use.isSampled, use.count});
  }
  std::vector<LineTime> lines;
  for (auto &[place, sum] : sums) {
    sum.line.count = sum.count.second;
    sum.line.pipe = pipeWithMost(sum.busy);
    sum.line.criticalPipe = pipeWithMost(sum.critical);
    sum.line.cycles = llvm::divideCeilSigned(sum.line.cycles, sum.cores);
    lines.push_back(sum.line);
  }
  std::ranges::stable_sort(lines, std::greater(), &LineTime::cycles);
  return lines;
}

std::vector<std::string> caveatsOf(const Estimate &estimate, const Module &module) {
  std::vector<std::string> caveats;
  if (!estimate.isComplete())
    caveats.emplace_back(
        "the timed run did not reach the program's end, so this is only its start");
  if (estimate.isCardBorrowed)
    caveats.push_back(formatText("no times are published for {}, so these are a {}'s",
                                 module.profile().name, nameOf(estimate.card)));
  if (module.launchesUnder(SyncMode::Auto))
    caveats.emplace_back("under --sync auto, work waits only for the data that it needs");
  if (estimate.bottleneck() == Pipe::S && !module.sources.files.empty() &&
      module.sources.files.front().language == Language::Cxx)
    caveats.emplace_back("scalar C++ is counted as ptovm compiles it, so a card's may be faster");
  if (estimate.microseconds() < leastCertainMicroseconds)
    caveats.emplace_back("under 50 us, the time of the launch is uncertain; compare cycles");
  return caveats;
}

std::string percentOf(double share) { return formatText("{}%", std::lround(100 * share)); }

std::string percentOfRun(Cycles part, const Estimate &estimate) {
  return percentOf(static_cast<double>(part) / static_cast<double>(estimate.cycles));
}

std::string sourceOf(const Module &module, LocationId location) {
  const llvm::StringRef text = llvm::StringRef(module.sources.locations[location].lineText).trim();
  return text.size() <= mostSourceBytes
             ? text.str()
             : text.take_front(text.take_front(mostSourceBytes).rfind(' ')).str() + " ...";
}

std::string describePipes(const Estimate &estimate) {
  TextTable table{{"pipe", "busy", "cycles"}};
  for (Pipe pipe : IdRange(Pipe::All))
    if (const PipeShare &share = estimate.pipes[indexOf(pipe)]; share.busy > 0)
      table.push_back(
          {nameOf(pipe).str(), percentOf(share.ratio()), std::to_string(share.meanBusy())});
  return alignColumns(table);
}

std::string describeLines(const TimeReport &report, const Module &module) {
  TextTable table{{"where", "pipe", "count", "cycles", ""}};
  for (const LineTime &line : llvm::ArrayRef(report.lines).take_front(mostListedLines))
    if (100 * line.cycles >= report.lines.front().cycles)
      table.push_back({describePlace(module, line.location), nameOf(line.pipe).str(),
                       std::to_string(line.count), std::to_string(line.cycles),
                       sourceOf(module, line.location)});
  return "costliest lines\n" + alignColumns(table);
}

std::string describeCriticalPath(const TimeReport &report, const Module &module) {
  const Estimate &estimate = report.estimate;
  std::vector<LineTime> lines = report.lines;
  std::ranges::stable_sort(lines, std::greater(), &LineTime::critical);
  TextTable table;
  for (const LineTime &line : llvm::ArrayRef(lines).take_front(mostListedLines))
    if (100 * line.critical >= estimate.cycles)
      table.push_back({describePlace(module, line.location), nameOf(line.criticalPipe).str(),
                       percentOfRun(line.critical, estimate), sourceOf(module, line.location)});
  std::vector<std::string> pipes;
  for (Pipe pipe : IdRange(Pipe::All))
    if (const Cycles critical = estimate.pipes[indexOf(pipe)].critical;
        100 * critical >= estimate.cycles)
      pipes.push_back(formatText("{} {}", nameOf(pipe), percentOfRun(critical, estimate)));
  return formatText("critical path: {}\n{}", llvm::join(pipes, ", "), alignColumns(table));
}

} // namespace

std::string TimeReport::verdict() const {
  if (tips.empty())
    return estimate.isComplete() ? "no core has anything to do" : "the run stopped at a fault";
  return formatText("bound by {}; {}", nameOf(estimate.bottleneck()), tips.front().cause);
}

TimeReport reportOn(Estimate estimate, const Module &module) {
  TimeReport report{
      {}, sumByLine(estimate, module), findTips(estimate, module), caveatsOf(estimate, module)};
  report.estimate = std::move(estimate);
  return report;
}

std::string toText(const TimeReport &report, const Module &module) {
  const Estimate &estimate = report.estimate;
  std::string text;
  llvm::raw_string_ostream out(text);
  out << countOf(static_cast<uint64_t>(estimate.cycles), "cycle") << " on a "
      << nameOf(estimate.card)
      << llvm::format(", %.1f us with the launch\n", estimate.microseconds());
  if (estimate.cycles > 0)
    out << describePipes(estimate) << describeLines(report, module)
        << describeCriticalPath(report, module);
  out << report.verdict();
  for (const Tip &tip : report.tips) {
    if (&tip != &report.tips.front())
      out << "also, " << tip.cause;
    if (tip.location)
      out << " (" << describePlace(module, *tip.location) << ")";
    out << "\n  try: " << tip.remedy << '\n';
  }
  if (report.tips.empty())
    out << '\n';
  for (const std::string &caveat : report.caveats)
    out << "note: " << caveat << '\n';
  return text;
}

} // namespace ptovm
