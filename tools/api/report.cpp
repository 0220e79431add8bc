#include "interp/io/tensor_file.h"
#include "interp/run/code_survey.h"
#include "isa/diag/render.h"
#include "tools/api/access.h"
#include "tools/api/value_type.h"

namespace ptovm::api {
namespace {

std::vector<Finding> publicFindings(const Diagnostics &diagnostics, const SourceMap &sources) {
  std::vector<Finding> findings;
  for (const Diagnostic &diagnostic : diagnostics) {
    findings.push_back({infoOf(diagnostic.code).name.str(), diagnostic.isError(),
                        diagnostic.message, diagnostic.help});
    findings.back().cause = causeOf(diagnostic, diagnostics);
    findings.back().replay = diagnostic.replay;
    for (const ptovm::Site &site : diagnostic.sites) {
      const SourceLocation &place = sources.locations[site.location];
      const Actor actor = site.actor.value_or(Actor{});
      findings.back().sites.push_back({sources.files[place.file].path, place.line,
                                       static_cast<uint32_t>(actor.rank), actor.core, actor.pipe});
    }
  }
  return findings;
}

} // namespace

struct Report::State {
  Diagnostics diagnostics;
  std::shared_ptr<const SourceMap> sources;
  std::vector<Finding> findings;
  std::vector<Assumption> assumed;
};

struct Result::State {
  Machine machine;
  std::string output;
};

Error errorOf(const Diagnostics &diagnostics, const SourceMap &sources) {
  return {renderToString(diagnostics, sources), publicFindings(diagnostics, sources)};
}

Report Access::reportOf(Diagnostics findings, const RunAssumptions &assumed,
                        std::shared_ptr<const SourceMap> sources) {
  Report::State state{std::move(findings), std::move(sources)};
  state.findings = publicFindings(state.diagnostics, *state.sources);
  for (const RunAssumption &assumption : assumed)
    state.assumed.push_back({nameOf(assumption.kind).str(), assumption.message});
  return Report(std::make_shared<const Report::State>(std::move(state)));
}

Result
Access::resultOf(llvm::function_ref<RunResult(const Surroundings &, const RunListener &)> run) {
  std::string output;
  llvm::raw_string_ostream out(output);
  RunResult ran =
      run({.out = out, .keepsOutput = true}, {[&](llvm::StringRef line) { out << line << '\n'; }});
  printShown(out, ran.shown);
  if (ran.recorded.statistics)
    out << toText(*ran.recorded.statistics);

  return {reportOf(std::move(ran.findings), ran.assumed, sourcesOf(ran.machine().sharedProgram())),
          std::make_shared<const Result::State>(Result::State{ran.machine(), std::move(output)})};
}

Report::Status Report::status() const {
  return static_cast<Status>(verdictOf(verdict_->diagnostics));
}

const std::vector<Finding> &Report::findings() const { return verdict_->findings; }

const std::vector<Assumption> &Report::assumed() const { return verdict_->assumed; }

std::string Report::report() const {
  return renderToString(verdict_->diagnostics, *verdict_->sources);
}

const std::string &Result::output() const { return state_->output; }

uint64_t Result::instructionCount() const { return state_->machine.instructionCount(); }

size_t Result::tensorSize(const std::string &name, uint32_t rank, ValueType type) const {
  return withPublicErrors([&] {
    const Machine &machine = state_->machine;
    const Buffer buffer = findTensor(machine.module(), name, RankId{rank});
    const Global tensor = tensorAsGrown(machine.module(), machine.memory(), buffer);
    const auto bytes = static_cast<size_t>(bytesOf(tensor.type, tensor.elementCount()));
    if (!takesAnyType(machine.module(), machine.module().globals[buffer.tensor()]) ||
        bytes % type.bytes != 0)
      checkReadType(type, tensor);
    return bytes;
  });
}

void Result::copyBytes(const std::string &name, uint32_t rank, ValueType type, void *room,
                       size_t size) const {
  if (const size_t held = tensorSize(name, rank, type); held != size)
    throw errorOf({Diagnostic(
        Code::Input, formatText("{} takes {} bytes, but there is room for {}", name, held, size))});
  const Machine &machine = state_->machine;
  machine.memory().read(findTensor(machine.module(), name, RankId{rank}).address(0),
                        {static_cast<std::byte *>(room), size});
}

} // namespace ptovm::api
