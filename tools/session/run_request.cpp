#include "tools/session/run_request.h"

#include "interp/state/fault.h"
#include "tools/support/parallelism.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

TensorArgument parseTensorArgument(llvm::StringRef text) {
  if (!text.contains('=') && namesArchive(text))
    return {.path = text.str()};
  const auto [operand, file] =
      parseAssignment(text, "NAME=FILE, NAME@RANK=FILE, or a .npz or .safetensors file");
  TensorArgument argument = parseTensorName(operand);
  argument.path = file;
  for (size_t colon = file.find(':'); colon < file.size() - 1; colon = file.find(':', colon + 1))
    if (namesArchive(file.substr(0, colon))) {
      argument.path = file.substr(0, colon);
      argument.key = file.substr(colon + 1);
      break;
    }
  return argument;
}

void addTensorOption(OptionList &options, std::string name, std::string help,
                     std::vector<TensorArgument> &tensors) {
  options
      .add(std::move(name), "NAME=FILE", std::move(help),
           [&tensors](llvm::StringRef text) { tensors.push_back(parseTensorArgument(text)); })
      .repeatable();
}

DumpRequest parseDump(llvm::StringRef text) {
  auto [line, path] = parseAssignment(text, "LINE=FILE.npz");
  if (!llvm::StringRef(path).ends_with_insensitive(".npz"))
    throw Fault(Code::Input, formatText("'{}' is not named .npz", path),
                "a dump holds many arrays, which numpy.load reads");
  return {std::move(line), std::move(path)};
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
  addArgumentOption(options, request);
  addTensorOption(options, "--in",
                  "Load a tensor from .npy, .npz, .safetensors or raw bytes; NAME@1 is one rank's, "
                  "FILE:KEY one array, and a bare FILE all that match",
                  request.inputs);
  options.toggle("--strict", "Treat warnings as errors", request.run.strict);
  options
      .add("--allow", "CODE", "Suppress the findings of one code",
           [&request](llvm::StringRef text) {
             request.run.allowed.push_back(parseFindingCode(text));
           })
      .repeatable();
  options.add("--max-steps", "N",
              "Stop after this many steps (default 1e9), in place of the default limit on work",
              [&run = request.run](llvm::StringRef text) {
                run.maxSteps = parseCount(text);
                run.maxEffort = UINT64_MAX;
              });
}

void addResultOptions(OptionList &options, RunRequest &request) {
  options.add("--no-check", "", "Run without the checker",
              [&request](llvm::StringRef) { request.run.check = false; });
  addTensorOption(options, "--compare",
                  "Check a tensor against a file at the end; NAME@1 is one rank's",
                  request.comparisons);
  request.tolerances.addOptions(options);
  options
      .add("--trap", "nan|inf", "Stop at the first instruction that makes such a value",
           [&traps = request.run.traps](llvm::StringRef text) {
             for (const llvm::StringRef kind : llvm::split(text, ','))
               (parseChoice(kind, "nan inf") == 0 ? traps.nan : traps.infinity) = true;
           })
      .repeatable();
  options.texts("--show", "OPERAND", "Print part of GM at the end, such as 'out[0:4]@1'",
                request.shows);
}

void addSingleRunOptions(OptionList &options, RunRequest &request) {
  addTensorOption(options, "--out",
                  "Save a tensor as .npy, .npz, .safetensors or raw bytes, by the extension; a "
                  "bare FILE gets all",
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
  options
      .add("--dump", "LINE=FILE", "Save the tiles of a line after each time that it runs, as .npz",
           [&request](llvm::StringRef text) { request.dumps.push_back(parseDump(text)); })
      .repeatable();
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
  addJobsOption(options, request.run.threads.count);
}

} // namespace

void addArgumentOption(OptionList &options, RunRequest &request) {
  options
      .add("--arg", "NAME=VALUE", "A scalar parameter of the kernel; VALUE may be %rank or %block",
           [&request](llvm::StringRef text) {
             request.arguments.push_back(parseAssignment(text.ltrim('%'), "NAME=VALUE"));
           })
      .repeatable();
}

TensorArgument parseTensorName(llvm::StringRef operand) {
  const auto [tensor, rank] = operand.split('@');
  if (tensor.empty())
    throw Fault(Code::Input, formatText("'{}' names no tensor", operand));
  TensorArgument argument{tensor.str()};
  if (tensor.size() != operand.size())
    argument.rank = static_cast<RankId>(parseCount(rank, 0, maxRanks - 1));
  return argument;
}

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
  if (isOnDevice)
    return "this launch, on the tensors that it began with, with " + joinForShell(schedule);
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
