// One run of one draft, with its findings in terms that hold for every draft of the program.
#pragma once

#include "isa/diag/finding_identity.h"
#include "tools/fix/draft.h"
#include "tools/session/prepared_run.h"

namespace ptovm {

/// A line and the macro uses around it. Lines of the draft go by their ids, which never move.
using LineChain = std::vector<std::pair<FileId, uint32_t>>;
using FindingName = IdentityBy<LineChain>;
/// Where a finding's first repair inserts what. It leaves out flag ids, which change as the free
/// ones are used up.
using AdviceName = std::vector<std::tuple<LineChain, SyncStep::Kind, Pipe, Pipe>>;

class Review {
public:
  Review(Draft text, const PreparedRun &prepared);

  FindingName nameOf(const Diagnostic &finding) const;
  AdviceName adviceOf(const Diagnostic &finding) const;
  /// Whether an added line, one with an id from `first` on, stops the run or misuses a flag.
  /// With `excusesDeadlock` it may be among the waits that another lost line holds up.
  bool blames(LineId first, bool excusesDeadlock) const;
  /// For a finding that is left, though its help says what to insert.
  Diagnostic withExcuse(Diagnostic finding) const;

  Draft draft;
  std::shared_ptr<const Program> program;
  Diagnostics findings;
  RunAssumptions assumed;

private:
  LineChain chainOf(LocationId innermost) const;
};

} // namespace ptovm
