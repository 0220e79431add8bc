#include "tools/cli/run_flags.h"

#include "interp/state/fault.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

void addTensorOption(OptionList &options, std::string name, std::string help,
                     std::vector<TensorFlag> &flags) {
  const auto handle = [&flags](llvm::StringRef text) {
    const auto [operand, path] = parseAssignment(text, "NAME=FILE or NAME@RANK=FILE");
    const auto [tensor, rank] = llvm::StringRef(operand).split('@');
    TensorFlag flag{tensor.str(), std::nullopt, path};
    if (tensor.size() != operand.size())
      flag.rank = static_cast<RankId>(parseCount(rank, 0, maxRanks - 1));
    flags.push_back(std::move(flag));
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

} // namespace

void RunFlags::declare(OptionList &options, ProgramFlags::Presence presence) {
  options.recording(typed_, [&] {
    program.declare(options, presence);
    declareEntry(options);
    declareTensors(options);
    declareChecks(options);
  });
}

void RunFlags::declareEntry(OptionList &options) {
  options.text("--entry", "NAME", "PTO IR: the function to run, or CUBE,VECTOR for a mixed pair",
               entry.entry);
  options
      .add("--arg", "NAME=VALUE", "PTO IR: a scalar parameter; VALUE may be %rank or %block",
           [this](llvm::StringRef text) {
             entry.arguments.push_back(parseAssignment(text.ltrim('%'), "NAME=VALUE"));
           })
      .repeatable();
}

void RunFlags::declareTensors(OptionList &options) {
  addTensorOption(options, "--in", "Load a tensor from .npy or raw bytes; NAME@1 is one rank's",
                  inputs);
  addTensorOption(options, "--compare",
                  "Check a tensor against a file at the end; NAME@1 is one rank's", comparisons);
  tolerances.declare(options);
  options.texts("--show", "OPERAND", "Print part of GM at the end, such as 'out[0:4]@1'", shows);
}

void RunFlags::declareChecks(OptionList &options) {
  options.add("--no-check", "", "Run without the checker",
              [this](llvm::StringRef) { run.check = false; });
  options.flag("--strict", "Treat warnings as errors", run.strict);
  options
      .add("--allow", "CODE", "Suppress the findings of one code",
           [this](llvm::StringRef text) { run.allowed.push_back(parseFindingCode(text)); })
      .repeatable();
  options.number("--max-steps", "Stop after this many instructions (default 1e9)", run.maxSteps);
}

void RunFlags::declareSingleRun(OptionList &options) {
  addTensorOption(options, "--out", "Save a tensor: .npy by that extension, else raw bytes",
                  outputs);
  options.add("--schedule", "eager|lazy", "Complete work at once (default), or as late as can be",
              [this](llvm::StringRef text) {
                setSchedule({static_cast<ScheduleSpec::Kind>(parseChoice(text, "eager lazy"))});
              });
  options.add("--seed", "N", "Use a random schedule; one seed always gives the same run",
              [this](llvm::StringRef text) {
                setSchedule({ScheduleSpec::Kind::Seeded, parseCount(text)});
              });
  options.add("--replay", "TOKEN", "Repeat the choices of an earlier run",
              [this](llvm::StringRef text) {
                llvm::Expected<ScheduleSpec> schedule = parseReplayToken(text);
                if (!schedule)
                  throw Fault(Code::Input, llvm::toString(schedule.takeError()));
                setSchedule(std::move(*schedule));
                run.isReplay = true;
              });
}

void RunFlags::setSchedule(ScheduleSpec schedule) {
  if (hasSchedule)
    throw Fault(Code::Input, "give only one of --schedule, --seed and --replay");
  hasSchedule = true;
  run.schedule = std::move(schedule);
}

std::string RunFlags::commandToRepeat(llvm::ArrayRef<std::string> schedule) const {
  return formatText("ptovm run {} {}", typedOptions(), joinForShell(schedule));
}

void RunFlags::addCommandsToRepeat(Diagnostics &findings) const {
  for (Diagnostic &finding : findings)
    if (!finding.replay.empty())
      finding.reproduce = commandToRepeat({"--replay", finding.replay});
}

} // namespace ptovm
