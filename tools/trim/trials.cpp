#include "tools/trim/trials.h"

#include "interp/state/fault.h"
#include "interp/timing/estimate.h"
#include "isa/diag/refusal.h"
#include "tools/fix/edited_program.h"
#include "tools/session/run.h"

namespace ptovm::trim {
namespace {

/// A few rounds show what more would, and a variation may ask for any number.
constexpr uint64_t mostStepsOfVariation = 30'000;

RunRequest asVariation(RunRequest request) {
  request.run.maxSteps = std::min(request.run.maxSteps, mostStepsOfVariation);
  request.run.strict = false;
  llvm::append_range(request.run.allowed,
                     std::array{Code::Expect, Code::Input, Code::Uninitialized});
  return request;
}

bool reportsNoMore(const Diagnostics &now, const Diagnostics &earlier) {
  return llvm::all_of(now, [&](const Diagnostic &finding) {
    return std::ranges::count(now, finding.code, &Diagnostic::code) <=
           std::ranges::count(earlier, finding.code, &Diagnostic::code);
  });
}

// PTO IR that has lost its last flag counts as not yet synchronised, and is no longer checked.
bool hasSameModes(const Module &a, const Module &b) {
  return std::ranges::equal(a.kernels, b.kernels, {}, &Kernel::sync, &Kernel::sync);
}

} // namespace

bool isAboutOrder(Code code) {
  using enum Code;
  return llvm::is_contained({StaleRead, UnflushedWrite, LineClobber, MissingDsb, MissingRemoteDsb,
                             PipeRace, CoreRace, FlagMisuse, Deadlock},
                            code);
}

std::vector<std::string> Trials::paths() const {
  std::vector<std::string> paths;
  for (const SourceFile &file :
       llvm::ArrayRef<SourceFile>(original_.module().sources.files).take_front(1 + headers_.size()))
    paths.push_back(file.path);
  return paths;
}

void Trials::runAsGiven(Version &version) const {
  const PreparedRun prepared =
      original_.withRequest(*version.builds.front().program, original_.request());
  RunResult run = runPrepared(prepared, {.wantsOrigins = false});
  if (run.wasCancelled)
    throw Cancelled();
  version.findings = std::move(run.findings);
  version.sources = prepared.module().sources;
  version.assumed = std::move(run.assumed);
  if (verdictOf(version.findings) != Verdict::Ok)
    return;
  version.cycles = estimateRun(prepared.program(), prepared.options()).cycles;
  RunOptions unchecked = prepared.options();
  unchecked.check = false;
  Witness witness(prepared.module());
  Observer *const observer = &witness;
  Simulation(prepared.program(), unchecked, observer).run(observer);
  witness.addTo(version.evidence, true);
}

std::shared_ptr<const LoadedProgram> Trials::load(const Variation &variation,
                                                  const Version &version) const {
  const std::shared_ptr<const LoadedProgram> &given = version.builds.front().program;
  if (variation.kind == Variation::Kind::Argument)
    return given;
  const ProgramRequest request{given->request().path, variation.assembly};
  if (variation.kind == Variation::Kind::Code || !isFromCxx(given->module()))
    return loadEdited(request, version.draft.texts(), original_, headers_);
  // C++ is slow to compile, and its code does not depend on these.
  Assembly assembly{given->module()};
  assembly.module.blocks = request.assembly.blocks.value_or(assembly.module.blocks);
  assembly.module.ranks = request.assembly.ranks.value_or(assembly.module.ranks);
  return std::make_shared<const LoadedProgram>(request, std::move(assembly));
}

bool Trials::passes(const Variation &variation, const std::shared_ptr<const LoadedProgram> &program,
                    Version &version) const {
  if (!program)
    return false;
  try {
    const PreparedRun prepared = original_.withRequest(*program, variation.run);
    Witness witness(prepared.module());
    Observer *const observer = &witness;
    Simulation simulation(prepared.program(), prepared.options(), observer);
    simulation.run(observer);
    if (hasError(simulation.findingsAsMet()))
      return false;
    witness.addTo(version.evidence, false);
  } catch (const Fault &) {
    return false;
  } catch (const Refusal &) {
    return false;
  }
  if (variation.kind == Variation::Kind::Code)
    version.builds.push_back({variation.subject + variation.value, program});
  return true;
}

void Trials::choose(Version &original) {
  for (Variation &variation : variationsOf(original.builds.front().program->request(), original_)) {
    variation.run = asVariation(std::move(variation.run));
    const std::shared_ptr<const LoadedProgram> program = load(variation, original);
    // A file fits one size only, while a tensor without one grows.
    if (passes(variation, program, original) ||
        (std::erase_if(variation.run.inputs, std::not_fn(&TensorArgument::givesAddresses)) > 0 &&
         passes(variation, program, original)))
      chosen_.push_back(std::move(variation));
  }
}

std::optional<Version> Trials::check(const Draft &draft, const Version &earlier,
                                     int64_t mostCycles) const {
  const LoadedProgram &before = *earlier.builds.front().program;
  std::shared_ptr<const LoadedProgram> program =
      loadEdited(before.request(), draft.texts(), original_, headers_);
  if (!program || !hasSameModes(program->module(), before.module()))
    return std::nullopt;
  Version version{draft, {{"", std::move(program)}}};
  try {
    runAsGiven(version);
  } catch (const Refusal &) { // The last statement has gone, and an empty program does not run.
    return std::nullopt;
  }
  if (!reportsNoMore(version.findings, earlier.findings) || version.cycles > mostCycles ||
      !llvm::all_of(chosen_, [&](const Variation &variation) {
        return passes(variation, load(variation, version), version);
      }))
    return std::nullopt;
  return version;
}

std::vector<std::string> Trials::describe(const ProgramRequest &program) const {
  std::vector<std::string> lines{describeGiven(program, original_)};
  llvm::StringRef subject;
  for (const Variation &variation : chosen_)
    if (std::exchange(subject, variation.subject) == variation.subject)
      lines.back() += ", " + variation.value;
    else
      lines.push_back(variation.subject + variation.value);
  return lines;
}

} // namespace ptovm::trim
