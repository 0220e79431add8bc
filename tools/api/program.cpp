#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "tools/api/settings.h"
#include "tools/fix/fix_file.h"

namespace ptovm::api {
namespace {

long double exactValueOf(Scalar value) {
  if (!isInteger(value.type))
    return value.toDouble();
  return isUnsigned(value.type) ? static_cast<long double>(value.bits)
                                : static_cast<long double>(value.integer());
}

Outcome publicOutcome(const ExploreResult &result, const ptovm::Outcome &outcome) {
  Outcome copy{endOf(outcome).str(), toReplayToken(outcome.replay)};
  for (const ShownValues &shown : result.memoryOf(outcome))
    if (const auto [entry, isNew] = copy.memory.try_emplace(shown.operand); isNew)
      std::ranges::transform(shown.values, std::back_inserter(entry->second), exactValueOf);
  return copy;
}

} // namespace

Program Program::fromText(std::string_view contents, const AssemblySettings &settings,
                          const std::string &name) {
  return withPublicErrors([&] {
    std::vector<std::string> words{"PROGRAM"};
    const ProgramRequest request{name, assemblyOptionsOf(settings, words)};
    return Program(std::make_shared<const State>(request, contents, std::move(words)));
  });
}

Program Program::fromFile(const std::string &path, const AssemblySettings &settings) {
  return withPublicErrors([&] {
    std::vector<std::string> words{path};
    const ProgramRequest request{path, assemblyOptionsOf(settings, words)};
    return Program(std::make_shared<const State>(request, readProgram(request, {llvm::nulls()}),
                                                 std::move(words)));
  });
}

std::string Program::bytecode() const { return encode(state_->loaded.module()); }

std::string Program::disassembly() const { return disassemble(state_->loaded.module()); }

Result Program::run(const RunSettings &settings) const {
  return withPublicErrors([&] {
    return Access::resultOf([&](const Surroundings &surroundings, const RunListener &listener) {
      return runPrepared(
          {state_->loaded, requestOf(*this, settings, "run", RunScope::SingleRun), surroundings},
          listener);
    });
  });
}

Exploration Program::explore(const RunSettings &settings) const {
  return withPublicErrors([&] {
    const Surroundings silent{llvm::nulls()};
    ExploreRequest search;
    const PreparedRun prepared(
        state_->loaded, requestOf(*this, settings, "explore", RunScope::Results, &search), silent);
    const ExploreResult result = explorePrepared(prepared, search);
    Exploration exploration{
        Access::reportOf(result.findings, result.assumed, sourcesOf(prepared.program()))};
    for (const ptovm::Outcome &outcome : result.outcomes)
      exploration.outcomes.push_back(publicOutcome(result, outcome));
    exploration.isComplete = result.complete;
    return exploration;
  });
}

Fix Program::fix(const RunSettings &settings) const {
  return withPublicErrors([&] {
    const Surroundings silent{llvm::nulls()};
    const ProgramRequest &program = state_->loaded.request();
    FixedFile fixed = FileFixer(program, state_->contents,
                                requestOf(*this, settings, "fix", RunScope::Checks), silent)
                          .edit();
    std::string diff = fixed.diff(program.path);
    return Fix{Access::reportOf(std::move(fixed.findings), fixed.assumed,
                                std::make_shared<const SourceMap>(std::move(fixed.sources))),
               std::move(fixed.program.contents), std::move(diff)};
  });
}

} // namespace ptovm::api
