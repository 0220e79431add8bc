#include "isa/support/format.h"
#include "tools/cli/command.h"
#include "tools/report/explore_report.h"

namespace ptovm {
namespace {

class ExploreCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Results);
    addExploreOptions(options, search_);
  }

  Verdict execute(Console &console) override {
    const PreparedRun prepared({program_, console}, request_, console);
    const ExploreResult result = explore(prepared, console);
    reportExploration(console, prepared, search_, result);
    return verdictOf(result.findings);
  }

private:
  ExploreResult explore(const PreparedRun &prepared, const Console &console) const {
    ProgressLine progress(console);
    return explorePrepared(prepared, search_, [&](const ExploreProgress &now) {
      progress.update([&] {
        return formatText("{}, {} to try, {}, {}",
                          countOf(now.visited, search_.samples() ? "run" : "state"), now.waiting,
                          countOf(now.outcomes, "outcome"), countOf(now.findings, "finding"));
      });
    });
  }

  ProgramRequest program_;
  RunRequest request_;
  ExploreRequest search_;
};

} // namespace

std::unique_ptr<Command> makeExploreCommand() { return std::make_unique<ExploreCommand>(); }

} // namespace ptovm
