#include "tools/host/host_options.h"

#include "interp/state/fault.h"
#include "tools/support/option_parser.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// The others say what the program itself says, or what `ptovm cc` has settled.
constexpr llvm::StringLiteral optionsOfLaunches[] = {
    "--sync",     "--limit", "--strict", "--allow",  "--max-steps", "--no-check",
    "--schedule", "--seed",  "--replay", "--trace",  "--timeline",  "--stats",
    "--launch",   "--quiet", "--cores",  "--window", "--trap",      "--jobs"};

void declareHostOptions(OptionList &options, HostOptions &host) {
  options.recording(host.run.words, [&] { addAssemblyOptions(options, host.assembly); });
  addRunOptions(options, host.run, RunScope::SingleRun);
  options.number("--launch", "", host.launch, 1);
  options.toggle("-q,--quiet", "", host.quiet);
  for (const Option &option : options.all())
    if (!llvm::is_contained(optionsOfLaunches, option.mainName()))
      options.named(option.mainName()).handle = [](llvm::StringRef) {
        throw Fault(Code::Input, "it does not apply to a host program");
      };
}

} // namespace

HostOptions HostOptions::parse(llvm::StringRef text) {
  HostOptions host;
  std::vector<std::string> words;
  appendShellWords(text, words);
  if (words.empty())
    return host;
  OptionList options;
  declareHostOptions(options, host);
  try {
    if (parseOptions(options, words, "run"))
      throw Fault(Code::Input, "--help is no option here");
  } catch (const Fault &fault) {
    throw Fault(Code::Input, "PTOVM_OPTIONS: " + fault.message,
                "it takes " +
                    llvm::join(std::begin(optionsOfLaunches), std::end(optionsOfLaunches), ", "));
  }
  return host;
}

RunRequest HostOptions::requestFor(uint64_t launchNumber) const {
  RunRequest request = run;
  if (launch != 0 && launch != launchNumber) {
    request.run.schedule = {};
    request.run.isReplay = false;
    request.dropPictures();
    request.wantsStatistics = false;
  }
  return request;
}

std::string HostOptions::settingToReplay(uint64_t launchNumber, const std::string &token) const {
  std::vector<std::string> words = run.words;
  words.insert(words.end(), {"--launch", std::to_string(launchNumber), "--replay", token});
  return "PTOVM_OPTIONS=" + joinForShell({joinForShell(words)});
}

} // namespace ptovm
