// Runs each version of a program's text as it was given, and at other sizes.
#pragma once

#include "tools/fix/draft.h"
#include "tools/trim/proof/evidence.h"
#include "tools/trim/variations.h"

namespace ptovm::trim {

/// Whether a missing step of synchronisation could draw it.
bool isAboutOrder(Code code);

struct Version {
  struct Build {
    std::string options; ///< What sets it apart from the first.
    std::shared_ptr<const LoadedProgram> program;
  };

  Draft draft;
  std::vector<Build> builds; ///< As it was given, and then with other constants.
  Evidence evidence;
  int64_t cycles = 0;
  /// These are of the given run.
  Diagnostics findings;
  SourceMap sources;
  RunAssumptions assumed;
};

class Trials {
public:
  /// `headers` are the texts that `original` was assembled with.
  Trials(const PreparedRun &original, std::vector<std::string> headers)
      : original_(original), headers_(std::move(headers)) {}

  /// Of the files that a draft holds.
  std::vector<std::string> paths() const;
  /// Fills in a version that has its draft and its first build. Only one that runs clean gets
  /// evidence and cycles.
  void runAsGiven(Version &version) const;
  /// Tries the variations on the original, and keeps those under which it runs clean.
  void choose(Version &original);
  /// Empty if the draft takes more cycles, or if some run of it reports more than `earlier` did.
  std::optional<Version> check(const Draft &draft, const Version &earlier,
                               int64_t mostCycles) const;
  std::vector<std::string> describe(const ProgramRequest &program) const;

private:
  std::shared_ptr<const LoadedProgram> load(const Variation &variation,
                                            const Version &version) const;
  /// Adds to the version if the run is clean.
  bool passes(const Variation &variation, const std::shared_ptr<const LoadedProgram> &program,
              Version &version) const;

  const PreparedRun &original_;
  std::vector<std::string> headers_;
  std::vector<Variation> chosen_;
};

} // namespace ptovm::trim
