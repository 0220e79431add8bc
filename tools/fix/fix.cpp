#include "tools/fix/fix.h"

#include "isa/diag/finding_identity.h"
#include "tools/fix/edited_program.h"
#include "tools/fix/remedy.h"
#include "tools/session/run.h"

#include <llvm/ADT/STLExtras.h>

#include <list>
#include <map>
#include <set>

namespace ptovm {
namespace {

/// What a program does after a signal read can depend on the schedule, and so can its findings.
const std::vector<ScheduleSpec> &schedulesToFixUnder() {
  using Kind = ScheduleSpec::Kind;
  static const std::vector<ScheduleSpec> schedules = {
      {Kind::Eager}, {Kind::Lazy}, {Kind::Seeded, 1}, {Kind::Seeded, 2}, {Kind::Seeded, 3}};
  return schedules;
}

/// After this many remedies for one pair of lines, only broad ones are tried, and then none.
constexpr unsigned mostNarrowRemedies = 4;
constexpr unsigned mostRemedies = 8;

/// A line and the macro uses around it. Lines of the draft go by their ids, which never move.
using LineChain = std::vector<std::pair<FileId, uint32_t>>;
/// A finding as every draft of one program knows it.
using FindingName = IdentityBy<LineChain>;

/// One run of one draft.
class Review {
public:
  Review(Draft text, const PreparedRun &prepared)
      : draft(std::move(text)), program(prepared.program()) {
    RunResult result = runPrepared(prepared);
    if (result.wasCancelled)
      throw Cancelled();
    findings = std::move(result.findings);
    assumed = std::move(result.assumed);
    // No command repeats a run of a text that is in no file.
    for (Diagnostic &finding : findings)
      finding.reproduce.clear();
  }

  FindingName nameOf(const Diagnostic &finding) const {
    return identityOf(finding, [&](LocationId location) { return chainOf(location); });
  }

  /// Leaves out flag ids, which change as the free ones are used up.
  auto adviceOf(const Diagnostic &finding) const {
    std::vector<std::tuple<LineChain, SyncStep::Kind, Pipe, Pipe>> advice;
    for (const Repair &repair : llvm::ArrayRef(finding.repairs).take_front(1))
      for (const auto &[place, anchor, step] : repair.insertions)
        advice.emplace_back(chainOf(program->module().code[anchor].location), step.kind, step.pipe,
                            step.to);
    return advice;
  }

  /// Whether an added line, one with an id from `first` on, stops the run or misuses a flag.
  /// With `excusesDeadlock` it may be among the waits that another lost line holds up.
  bool blames(LineId first, bool excusesDeadlock) const {
    const SourceMap &sources = program->module().sources;
    const auto isAdded = [&](const Site &site) {
      return draft.holds(sources, site.location) &&
             draft.lineAt(sources.locations[site.location]) >= first;
    };
    return llvm::any_of(findings, [&](const Diagnostic &finding) {
      return llvm::is_contained({Code::FlagMisuse, Code::Deadlock, Code::OutOfBounds,
                                 Code::Misaligned, Code::BadOperand},
                                finding.code) &&
             (!excusesDeadlock || finding.code != Code::Deadlock) &&
             llvm::any_of(finding.sites, isAdded);
    });
  }

  /// For a finding that is left, though its help says what to insert.
  Diagnostic withExcuse(Diagnostic finding) const {
    const Module &module = program->module();
    const auto isInMacro = [&](const Insertion &insertion) {
      return draft.spelling().macroAt(module.code[insertion.anchor].location, module).has_value();
    };
    if (!finding.repairs.empty() && llvm::any_of(finding.repairs.front().insertions, isInMacro))
      finding.help += "; fix does not edit macros";
    return finding;
  }

  Draft draft;
  std::shared_ptr<const Program> program;
  Diagnostics findings;
  RunAssumptions assumed;

private:
  LineChain chainOf(LocationId innermost) const {
    const SourceMap &sources = program->module().sources;
    LineChain chain;
    for (const LocationId id : sources.chainFrom(innermost)) {
      const SourceLocation &location = sources.locations[id];
      chain.emplace_back(location.file, draft.holds(sources, id)
                                            ? static_cast<uint32_t>(draft.lineAt(location))
                                            : location.line);
    }
    return chain;
  }
};

class Fixer {
public:
  explicit Fixer(const FixRequest &request)
      : request_(request),
        draft_(request.text, *request.original.options().spelling, request.headers) {}

  FixResult fix() {
    repairAll();
    if (hasPutOffRemoval_) {
      mayRemove_ = true;
      repairAll();
    }
    std::set<FindingName> left;
    FixResult result = conclude(left);
    if (!removeNeedlessAdditions(left))
      return result;
    left.clear();
    return conclude(left);
  }

private:
  void repairAll() {
    for (bool changed = true; changed;) {
      changed = false;
      // What has been added since may let a remedy work that failed.
      failed_.clear();
      hasPutOffRemoval_ = false;
      for (const ScheduleSpec &schedule : schedulesToFixUnder())
        changed |= repairUnder(schedule);
    }
  }

  std::optional<Review> review(const Draft &draft, const ScheduleSpec &schedule) const {
    if (request_.onProgress)
      request_.onProgress(draft_.addedLineCount());
    const LoadedProgram *loaded = load(draft.texts());
    if (!loaded)
      return std::nullopt;
    return Review(draft, request_.original.variant(*loaded, schedule));
  }

  /// Null if the text does not assemble. C++ takes far longer to compile than to run.
  const LoadedProgram *load(const std::vector<std::string> &texts) const {
    constexpr size_t mostKeptPrograms = 4;
    if (const auto known = std::ranges::find(loaded_, texts, &Loaded::first);
        known != loaded_.end()) {
      loaded_.splice(loaded_.begin(), loaded_, known);
      return loaded_.front().second.get();
    }
    loaded_.resize(std::min(loaded_.size(), mostKeptPrograms - 1));
    std::unique_ptr<LoadedProgram> program =
        loadEdited(request_.program, texts, request_.original, request_.headers);
    if (!program)
      return nullptr;
    return loaded_.emplace_front(texts, std::move(program)).second.get();
  }

  /// Returns the run of the first remedy that answers the advice and breaks nothing.
  std::optional<Review> tryRemedies(const Review &before, const Diagnostic &finding,
                                    const ScheduleSpec &schedule) {
    const FindingName name = before.nameOf(finding);
    unsigned &used = remediesUsed_[name];
    // Added lines can be the subject of new findings, so their number needs a bound of its own.
    if (used >= mostRemedies || finding.repairs.empty() || failed_.contains(name) ||
        draft_.addedLineCount() > 16 * draft_.originalLineCount())
      return std::nullopt;
    const bool excusesDeadlock =
        restoresHalf(finding) &&
        std::ranges::count(before.findings, Code::Deadlock, &Diagnostic::code) > 0;
    std::vector<Patch> remedies;
    for (const Repair &repair : finding.repairs) {
      if (repair.removals.empty() || mayRemove_)
        llvm::append_range(remedies, remediesFor(finding, repair, before.program->module(), draft_,
                                                 used >= mostNarrowRemedies));
      else
        hasPutOffRemoval_ = true;
    }
    for (const Patch &remedy : remedies) {
      Draft patched = draft_;
      remedy.applyTo(patched);
      std::optional<Review> after = review(patched, schedule);
      const auto persists = [&](const Diagnostic &other) {
        return other.isError() && after->nameOf(other) == name &&
               after->adviceOf(other) == before.adviceOf(finding);
      };
      if (after && !after->blames(draft_.nextLineId(), excusesDeadlock) &&
          llvm::none_of(after->findings, persists)) {
        ++used;
        return after;
      }
    }
    failed_.insert(name);
    return std::nullopt;
  }

  bool repairUnder(const ScheduleSpec &schedule) {
    bool changed = false;
    for (std::optional<Review> current = review(draft_, schedule); current;) {
      std::optional<Review> next;
      for (const Diagnostic &finding : current->findings)
        if (!next && finding.isError())
          next = tryRemedies(*current, finding, schedule);
      if (next) {
        draft_ = next->draft;
        changed = true;
      }
      current = std::move(next);
    }
    return changed;
  }

  bool reportsOnly(const Draft &draft, const std::set<FindingName> &tolerated) const {
    return llvm::all_of(schedulesToFixUnder(), [&](const ScheduleSpec &schedule) {
      const std::optional<Review> run = review(draft, schedule);
      return run && llvm::all_of(run->findings, [&](const Diagnostic &finding) {
               return (!finding.isError() && finding.code != Code::Limit) ||
                      tolerated.contains(run->nameOf(finding));
             });
    });
  }

  bool removeNeedlessAdditions(const std::set<FindingName> &tolerated) {
    const size_t added = draft_.addedLineCount();
    for (size_t before = SIZE_MAX; draft_.addedLineCount() < before;) {
      before = draft_.addedLineCount();
      for (const AddedLines &addition : draft_.additions()) {
        Draft shorter = draft_;
        Patch{.removed = addition}.applyTo(shorter);
        if (reportsOnly(shorter, tolerated))
          draft_ = std::move(shorter);
      }
    }
    return draft_.addedLineCount() < added;
  }

  FixResult conclude(std::set<FindingName> &names) const {
    const std::vector<std::string> texts = draft_.texts();
    FixResult result{texts.front(), draft_.addedLineCount(), draft_.removedCount()};
    result.headers.assign(texts.begin() + 1, texts.end());
    for (const ScheduleSpec &schedule : schedulesToFixUnder())
      if (const std::optional<Review> run = review(draft_, schedule)) {
        for (const Diagnostic &finding : run->findings)
          if (names.insert(run->nameOf(finding)).second)
            result.findings.push_back(run->withExcuse(finding));
        result.sources = run->program->module().sources;
        if (schedule.kind == ScheduleSpec::Kind::Eager)
          result.assumed = run->assumed;
      }
    return result;
  }

  const FixRequest &request_;
  Draft draft_;
  using Loaded = std::pair<std::vector<std::string>, std::unique_ptr<LoadedProgram>>;
  mutable std::list<Loaded> loaded_; ///< The latest first.
  std::map<FindingName, unsigned> remediesUsed_;
  std::set<FindingName> failed_; ///< No remedy has worked for them in this round.
  /// The author's own statements go only once no insertion helps.
  bool mayRemove_ = false;
  bool hasPutOffRemoval_ = false;
};

} // namespace

FixResult fixProgram(const FixRequest &request) { return Fixer(request).fix(); }

} // namespace ptovm
