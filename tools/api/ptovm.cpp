#include "tools/api/ptovm/ptovm.h"

#include "assembler/assemble.h"
#include "interp/io/files.h"
#include "interp/io/print_stream.h"
#include "interp/io/tensor_file.h"
#include "interp/run/conclusion.h"
#include "interp/run/entry.h"
#include "interp/run/simulation.h"
#include "interp/state/fault.h"
#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "tools/api/value_type.h"

#include <llvm/Support/Path.h>

#include <dlfcn.h>

namespace ptovm::api {
namespace {

std::vector<Finding> publicFindings(const Diagnostics &diagnostics, const SourceMap &sources) {
  std::vector<Finding> findings;
  for (const Diagnostic &diagnostic : diagnostics) {
    findings.push_back({infoOf(diagnostic.code).name.str(), diagnostic.isError(),
                        diagnostic.message, diagnostic.help});
    findings.back().cause = causeOf(diagnostic, diagnostics);
    for (const ptovm::Site &site : diagnostic.sites) {
      const SourceLocation &place = sources.locations[site.location];
      const Actor actor = site.actor.value_or(Actor{});
      findings.back().sites.push_back({sources.files[place.file].path, place.line,
                                       static_cast<uint32_t>(actor.rank), actor.core, actor.pipe});
    }
  }
  return findings;
}

Error errorOf(const Diagnostics &diagnostics, const SourceMap &sources) {
  return {renderToString(diagnostics, sources), publicFindings(diagnostics, sources)};
}

Error errorOf(const Fault &fault) { return errorOf({fault.toDiagnostic()}, {}); }

/// The standard library that was installed with this shared library, or else the checkout's.
std::string standardLibraryOfApi() {
  static const char addressInLibrary = 0;
  Dl_info library{};
  llvm::SmallString<256> path;
  if (dladdr(&addressInLibrary, &library) != 0 &&
      !llvm::sys::fs::real_path(library.dli_fname, path)) {
    llvm::sys::path::remove_filename(path);
    llvm::sys::path::append(path, PTOVM_DATA_FROM_LIBRARY, "stdlib");
    llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    if (llvm::sys::fs::is_directory(path))
      return std::string(path);
  }
  return PTOVM_CHECKOUT "/stdlib";
}

AssemblyOptions assemblyOptionsOf(const AssemblySettings &settings) {
  AssemblyOptions options;
  if (!settings.arch.empty()) {
    const Profile *profile = findProfile(settings.arch);
    if (!profile)
      throw errorOf(Fault(Code::Input, formatText("unknown profile '{}'", settings.arch)));
    options.arch = profile->arch;
  }
  options.ranks = settings.ranks;
  options.blocks = settings.blocks;
  options.defines.assign(settings.defines.begin(), settings.defines.end());
  options.includeFolders = settings.includeFolders;
  options.includeFolders.push_back(standardLibraryOfApi());
  for (const auto &[name, value] : settings.limits)
    if (llvm::Error error = setLimit(options.limits, formatText("{}={}", name, value)))
      throw errorOf(Fault(Code::Input, llvm::toString(std::move(error))));
  return options;
}

RunOptions runOptionsOf(const RunSettings &settings) {
  RunOptions options;
  if (settings.seed)
    options.schedule = {ScheduleSpec::Kind::Seeded, *settings.seed};
  options.check = settings.check;
  options.strict = settings.strict;
  options.maxSteps = settings.maxSteps.value_or(options.maxSteps);
  return options;
}

EntryRequest entryRequestOf(const RunSettings &settings) {
  const auto inputLength = [&](llvm::StringRef name, ElementType type) -> std::optional<int64_t> {
    const auto input = std::ranges::find(settings.inputs, name, &Input::tensor);
    if (input == settings.inputs.end())
      return std::nullopt;
    return static_cast<int64_t>(input->bytes.size()) * 8 / bitsOf(type);
  };
  return {settings.entry,
          {settings.arguments.begin(), settings.arguments.end()},
          inputLength,
          "ptovm run PROGRAM"};
}

} // namespace

struct Program::State {
  Module module;
  Diagnostics warnings;
  ResourceLimits limits;
  Overrides overrides;
};

struct Result::State {
  Simulation simulation;
  Diagnostics diagnostics;
  std::vector<Finding> findings;
  std::vector<Assumption> assumed;
  std::string output;
};

Program Program::fromText(std::string_view contents, const AssemblySettings &settings,
                          const std::string &name) {
  const AssemblyOptions options = assemblyOptionsOf(settings);
  Assembly assembly = assemble(contents, name, options);
  if (!assembly.ok())
    throw errorOf(assembly.diagnostics, assembly.module.sources);
  return Program(
      std::make_shared<State>(State{std::move(assembly.module),
                                    std::move(assembly.diagnostics),
                                    options.limits,
                                    {options.sync.has_value(), options.blocks.has_value()}}));
}

Program Program::fromFile(const std::string &path, const AssemblySettings &settings) {
  try {
    const uint64_t enough = assemblyOptionsOf(settings).limits.sourceBytes;
    return fromText(readFile(path, enough)->getBuffer(), settings, path);
  } catch (const Fault &fault) {
    throw errorOf(fault);
  }
}

std::string Program::bytecode() const { return encode(state_->module); }

std::string Program::disassembly() const { return disassemble(state_->module); }

Result Program::run(const RunSettings &settings) const {
  try {
    Module module = state_->module;
    const std::vector<Kernel> entries = bindEntry(module, entryRequestOf(settings));
    RunOptions options = runOptionsOf(settings);
    options.assumed = assumptionsOfLaunch(module, entries, state_->overrides);
    options.assemblyWarnings = state_->warnings;
    options.maxMemoryBytes = static_cast<int64_t>(state_->limits.memoryBytes);
    for (const Input &input : settings.inputs) {
      const TensorFile file(llvm::MemoryBuffer::getMemBufferCopy(input.bytes, "the input"),
                            TensorFormat::Raw);
      const Buffer buffer = findTensor(module, input.tensor, RankId{input.rank.value_or(0)});
      checkInputType(input.type, module.globals[buffer.tensor()]);
      options.inputs.push_back({buffer.tensor(),
                                input.rank ? std::optional(buffer.rank()) : std::nullopt,
                                file.sourceFor(module.globals[buffer.tensor()])});
    }
    for (const Output &saved : settings.outputs)
      options.results.push_back(TensorResult::whole(
          findTensor(module, saved.tensor, RankId{saved.rank}), TensorResult::Use::Saved));

    std::string output;
    PrintStream printer([&](llvm::StringRef line) { output.append(line).push_back('\n'); },
                        state_->limits.outputBytes);
    const std::vector<Observer *> observers = printer.observersFor(module);
    Simulation simulation(std::make_shared<const ptovm::Program>(std::move(module)), options,
                          observers);
    simulation.run(observers);

    auto [diagnostics, assumptions] = concludeRun(simulation);
    for (Diagnostic &finding : diagnostics)
      if (!finding.replay.empty())
        finding.reproduce = "ptovm run PROGRAM --replay " + finding.replay;
    if (verdictOf(diagnostics) == Verdict::Invalid)
      throw errorOf(diagnostics, state_->module.sources);
    std::vector<Finding> findings = publicFindings(diagnostics, state_->module.sources);
    std::vector<Assumption> assumed;
    for (const RunAssumption &assumption : assumptions)
      assumed.push_back({nameOf(assumption.kind).str(), assumption.message});
    return Result(std::make_shared<Result::State>(
        Result::State{std::move(simulation), std::move(diagnostics), std::move(findings),
                      std::move(assumed), std::move(output)}));
  } catch (const Fault &fault) {
    throw errorOf(fault);
  }
}

Result::Status Result::status() const {
  return static_cast<Status>(verdictOf(state_->diagnostics));
}

const std::vector<Finding> &Result::findings() const { return state_->findings; }

const std::vector<Assumption> &Result::assumed() const { return state_->assumed; }

std::string Result::report() const {
  return renderToString(state_->diagnostics, state_->simulation.machine().module().sources);
}

const std::string &Result::output() const { return state_->output; }

uint64_t Result::instructionCount() const {
  return state_->simulation.machine().instructionCount();
}

std::string Result::tensorBytes(const std::string &name, uint32_t rank, ValueType type) const {
  try {
    const Machine &machine = state_->simulation.machine();
    const Buffer buffer = findTensor(machine.module(), name, RankId{rank});
    checkReadType(type, machine.module().globals[buffer.tensor()]);
    std::string bytes;
    llvm::raw_string_ostream stream(bytes);
    saveTensor(machine.module(), machine.memory(), buffer, TensorFormat::Raw, stream);
    return bytes;
  } catch (const Fault &fault) {
    throw errorOf(fault);
  }
}

} // namespace ptovm::api
