// Between the public types and those of the session.
#pragma once

#include "interp/state/fault.h"
#include "isa/diag/refusal.h"
#include "tools/api/ptovm/ptovm.h"
#include "tools/session/run.h"

namespace ptovm::api {

struct Program::State {
  State(const ProgramRequest &request, std::string_view text, std::vector<std::string> command)
      : contents(text), words(std::move(command)), loaded(request, text, {llvm::nulls()}) {}

  std::string contents;           ///< What `fix` edits.
  std::vector<std::string> words; ///< Of a command line that would assemble it alike.
  LoadedProgram loaded;
};

struct Access {
  static const Program::State &stateOf(const Program &program) { return *program.state_; }
  static Report reportOf(Diagnostics findings, const RunAssumptions &assumed,
                         std::shared_ptr<const SourceMap> sources);
  /// Keeps what `run` prints.
  static Result
  resultOf(llvm::function_ref<RunResult(const Surroundings &, const RunListener &)> run);
};

inline std::shared_ptr<const SourceMap>
sourcesOf(const std::shared_ptr<const ptovm::Program> &program) {
  return {program, &program->module().sources};
}

Error errorOf(const Diagnostics &diagnostics, const SourceMap &sources = {});

template <typename Work>
auto withPublicErrors(Work work) {
  try {
    return work();
  } catch (const Refusal &refusal) {
    throw errorOf(refusal.diagnostics, refusal.sources);
  } catch (const Fault &fault) {
    throw errorOf({fault.toDiagnostic()});
  }
}

} // namespace ptovm::api
