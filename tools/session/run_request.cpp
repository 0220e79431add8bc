#include "tools/session/run_request.h"

#include "interp/state/fault.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

void addTensorOption(OptionList &options, std::string name, std::string help,
                     std::vector<TensorArgument> &tensors) {
  const auto handle = [&tensors](llvm::StringRef text) {
    const auto [operand, path] = parseAssignment(text, "NAME=FILE or NAME@RANK=FILE");
    const auto [tensor, rank] = llvm::StringRef(operand).split('@');
    TensorArgument argument{tensor.str(), std::nullopt, path};
    if (tensor.size() != operand.size())
      argument.rank = static_cast<RankId>(parseCount(rank, 0, maxRanks - 1));
    tensors.push_back(std::move(argument));
  };
  options.add(std::move(name), "NAME=FILE", std::move(help), handle).repeatable();
}

Code parseFindingCode(llvm::StringRef text) {
  if (const std::optional<Code> code = findCode(text))
    return *code;
  std::vector<llvm::StringRef> names;
  for (const CodeInfo &info : allCodes())
    names.push_back(info.name);
  throw Fault(Code::Input, formatText("unknown finding code '{}'", text),
              "the codes are " + llvm::join(names, ", "));
}

void setSchedule(RunRequest &request, ScheduleSpec schedule) {
  if (std::exchange(request.hasSchedule, true))
    throw Fault(Code::Input, "give only one of --schedule, --seed and --replay");
  request.run.schedule = std::move(schedule);
}

TimeSpan parseWindow(llvm::StringRef text) {
  constexpr uint64_t latest = uint64_t{1} << 60;
  const auto [from, to] = text.split(':');
  const auto parseEnd = [](llvm::StringRef end, uint64_t otherwise) {
    return static_cast<Cycles>(end.empty() ? otherwise : parseCount(end, 0, latest));
  };
  const TimeSpan window{parseEnd(from, 0), parseEnd(to, latest)};
  if (from == text || window.length() <= 0)
    throw Fault(Code::Input, formatText("'{}' is no window of cycles", text),
                "write FROM:TO, with FROM before TO, such as 1000:5000");
  return window;
}

void addCheckOptions(OptionList &options, RunRequest &request) {
  options
      .add("--arg", "NAME=VALUE", "A scalar parameter of the kernel; VALUE may be %rank or %block",
           [&request](llvm::StringRef text) {
             request.arguments.push_back(parseAssignment(text.ltrim('%'), "NAME=VALUE"));
           })
      .repeatable();
  addTensorOption(
      options, "--in",
      "Load a tensor from .npy or raw bytes; NAME@1 is one rank's, and &X each rank's address of X",
      request.inputs);
  options.toggle("--strict", "Treat warnings as errors", request.run.strict);
  options
      .add("--allow", "CODE", "Suppress the findings of one code",
           [&request](llvm::StringRef text) {
             request.run.allowed.push_back(parseFindingCode(text));
           })
      .repeatable();
  options.number("--max-steps", "Stop after this many instructions (default 1e9)",
                 request.run.maxSteps);
}

void addResultOptions(OptionList &options, RunRequest &request) {
  options.add("--no-check", "", "Run without the checker",
              [&request](llvm::StringRef) { request.run.check = false; });
  addTensorOption(options, "--compare",
                  "Check a tensor against a file at the end; NAME@1 is one rank's",
                  request.comparisons);
  request.tolerances.addOptions(options);
  options.texts("--show", "OPERAND", "Print part of GM at the end, such as 'out[0:4]@1'",
                request.shows);
}

void addSingleRunOptions(OptionList &options, RunRequest &request) {
  addTensorOption(options, "--out", "Save a tensor: .npy by that extension, else raw bytes",
                  request.outputs);
  options.add("--schedule", "eager|lazy", "Complete work at once (default), or as late as can be",
              [&request](llvm::StringRef text) {
                setSchedule(request,
                            {static_cast<ScheduleSpec::Kind>(parseChoice(text, "eager lazy"))});
              });
  options.add("--seed", "N", "Use a random schedule; one seed always gives the same run",
              [&request](llvm::StringRef text) {
                setSchedule(request, {ScheduleSpec::Kind::Seeded, parseCount(text)});
              });
  options.add("--replay", "TOKEN", "Repeat the choices of an earlier run",
              [&request](llvm::StringRef text) {
                llvm::Expected<ScheduleSpec> schedule = parseReplayToken(text);
                if (!schedule)
                  throw Fault(Code::Input, llvm::toString(schedule.takeError()));
                setSchedule(request, std::move(*schedule));
                request.run.isReplay = true;
              });
  options.text("--trace", "FILE", "Save the run as a Chrome/Perfetto trace, in estimated cycles",
               request.tracePath);
  options.text("--timeline", "FILE", "Save the run as an SVG picture, in estimated cycles",
               request.timelinePath);
  options.add("--cores", "LIST",
              "The cores that those show, such as cube0,vector1 or 0-3 (blocks) or all",
              [&request](llvm::StringRef text) { request.cores = text.str(); });
  options.add("--window", "FROM:TO", "The cycles that those show; either end may be left out",
              [&request](llvm::StringRef text) { request.window = parseWindow(text); });
  options.toggle("--stats", "Count instructions, bytes and cache hits, and map the scratchpads",
                 request.wantsStatistics);
}

} // namespace

void addRunOptions(OptionList &options, RunRequest &request, RunScope scope) {
  options.recording(request.words, [&] {
    addCheckOptions(options, request);
    if (scope >= RunScope::Results)
      addResultOptions(options, request);
  });
  if (scope >= RunScope::SingleRun)
    addSingleRunOptions(options, request);
}

void RunRequest::dropPictures() {
  tracePath = timelinePath = "";
  cores.reset();
  window.reset();
}

std::string RunRequest::commandToRepeat(llvm::ArrayRef<std::string> schedule) const {
  std::vector<std::string> all = words;
  llvm::append_range(all, schedule);
  return "ptovm run " + joinForShell(all);
}

void RunRequest::addCommandsToRepeat(Diagnostics &findings) const {
  for (Diagnostic &finding : findings)
    if (!finding.replay.empty())
      finding.reproduce = commandToRepeat({"--replay", finding.replay});
}

} // namespace ptovm
