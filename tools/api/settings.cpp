#include "tools/api/settings.h"

#include "tools/api/value_type.h"
#include "tools/support/option_parser.h"

namespace ptovm::api {
namespace {

void giveNumber(OptionList &options, llvm::StringRef name, std::optional<uint64_t> number) {
  if (number)
    options.named(name).take(std::to_string(*number));
}

template <typename Map>
void giveAssignments(OptionList &options, llvm::StringRef name, const Map &values) {
  for (const auto &[key, value] : values)
    options.named(name).take(formatText("{}={}", key, value));
}

void giveWords(const OptionList &options, llvm::ArrayRef<std::string> words,
               llvm::StringRef command) {
  if (words.empty())
    return;
  if (const std::optional<std::string> help = parseOptions(options, words, command))
    throw Fault(Code::Input, "the options ask for help", *help);
}

} // namespace

AssemblyOptions assemblyOptionsOf(const AssemblySettings &settings,
                                  std::vector<std::string> &words) {
  AssemblyOptions assembly;
  OptionList options;
  options.recording(words, [&] { addAssemblyOptions(options, assembly); });
  if (!settings.arch.empty())
    options.named("--arch").take(settings.arch);
  if (!settings.card.empty())
    options.named("--card").take(settings.card);
  giveNumber(options, "--ranks", settings.ranks);
  giveNumber(options, "--blocks", settings.blocks);
  giveAssignments(options, "-D", settings.defines);
  for (const std::string &folder : settings.includeFolders)
    options.named("-I").take(folder);
  giveAssignments(options, "--limit", settings.limits);
  if (!settings.entry.empty())
    options.named("--entry").take(settings.entry);
  if (!settings.core.empty())
    options.named("--core").take(settings.core);
  giveWords(options, settings.options, "asm");
  return assembly;
}

RunRequest requestOf(const Program &program, const RunSettings &settings, llvm::StringRef command,
                     RunScope scope, ExploreRequest *search) {
  RunRequest request;
  request.words = Access::stateOf(program).words;
  request.run.cancel = settings.cancel;
  OptionList options;
  options.recording(request.words, [&] { addEntryOption(options, request.entry); });
  addRunOptions(options, request, scope);
  if (search)
    addExploreOptions(options, *search);

  if (!settings.entry.empty())
    options.named("--entry").take(settings.entry);
  giveAssignments(options, "--arg", settings.arguments);
  giveNumber(options, "--seed", settings.seed);
  giveNumber(options, "--max-steps", settings.maxSteps);
  if (scope >= RunScope::Results)
    giveNumber(options, "--jobs", settings.jobs);
  if (!settings.check)
    options.named("--no-check").take({});
  if (settings.strict)
    options.named("--strict").take({});
  for (const Input &input : settings.inputs)
    request.inputs.push_back({input.tensor,
                              input.rank ? std::optional(RankId{*input.rank}) : std::nullopt,
                              "the input", TensorFile(rawTensorOf(input.values), "the input"),
                              std::bind_front(checkInputType, input.values.type())});
  for (const Output &output : settings.outputs)
    request.outputs.push_back({output.tensor, RankId{output.rank}});
  giveWords(options, settings.options, command);
  return request;
}

RawTensor rawTensorOf(const Values &values) {
  return RawTensor::inHostMemory({values.data(), values.size()}, values.owner());
}

} // namespace ptovm::api
