#include "tools/fix/fix.h"

#include "interp/timing/estimate.h"
#include "isa/diag/finding_identity.h"
#include "tools/fix/edited_program.h"
#include "tools/fix/overlap/overlap.h"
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
/// Flags whose halves stand apart are harder to read, so they must save this share of the cycles.
constexpr double leastGainOfOverlap = 0.01;

/// A line and the macro uses around it. Lines of the draft go by their ids, which never move.
using LineChain = std::vector<std::pair<FileId, uint32_t>>;
/// A finding as every draft of one program knows it.
using FindingName = IdentityBy<LineChain>;

/// One run of one draft.
class Review {
public:
  Review(Draft text, const PreparedRun &prepared)
      : draft(std::move(text)), program(prepared.program()) {
    RunResult result = runPrepared(prepared, {.wantsOrigins = false});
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
    FixResult result = trimAndConclude(left);
    if (verdictOf(result.findings) != Verdict::Ok)
      return result;
    return withOverlap(left).value_or(result);
  }

private:
  FixResult trimAndConclude(std::set<FindingName> &left) {
    FixResult result = conclude(left);
    if (!removeNeedlessAdditions(left))
      return result;
    left.clear();
    return conclude(left);
  }

  /// The clean draft, with planned flags in place of the pairs that were put between its pipes.
  /// Empty unless that is as clean, and faster.
  std::optional<FixResult> withOverlap(const std::set<FindingName> &warnings) {
    Draft unordered = draft_;
    for (const AddedLines &addition : draft_.additions())
      if (handovers_.contains(addition.front()))
        Patch{.removed = addition}.applyTo(unordered);
    if (unordered.addedLineCount() == draft_.addedLineCount())
      return std::nullopt;
    const std::optional<Patch> flags = planOverlap(unordered);
    if (!flags)
      return std::nullopt;
    const double mostCycles = cyclesOf(draft_) * (1 - leastGainOfOverlap);
    draft_ = unordered;
    flags->applyTo(draft_);
    planned_ = {unordered.nextLineId(), draft_.nextLineId()};
    remediesUsed_.clear();
    mayRemove_ = false;
    repairAll();
    std::set<FindingName> left;
    FixResult result = trimAndConclude(left);
    if (!std::ranges::includes(warnings, left) || cyclesOf(draft_) > mostCycles)
      return std::nullopt;
    return result;
  }

  std::optional<Patch> planOverlap(const Draft &unordered) const {
    // A header that needed no edit gets none, since -o may then name any file.
    const std::vector<std::string> texts = draft_.texts();
    const auto mayEdit = [&](FileId file) {
      return file == FileId{} || texts[indexOf(file)] != request_.headers[indexOf(file) - 1];
    };
    const auto cyclesWith = [&](const Patch &flags) -> std::optional<double> {
      Draft patched = unordered;
      flags.applyTo(patched);
      const std::optional<Review> run = review(patched, {});
      if (!run || run->blames(unordered.nextLineId(), false))
        return std::nullopt;
      return cyclesOf(patched);
    };
    const std::optional<PreparedRun> plain = prepare(unordered, {});
    if (!plain)
      return std::nullopt;
    const ProbeDraft probe(unordered, plain->module(), mayEdit);
    const std::optional<PreparedRun> marked = prepare(probe.draft(), {});
    return marked ? overlappingFlagsFor(probe, *marked, cyclesWith) : std::nullopt;
  }

  /// Of a draft that has run.
  double cyclesOf(const Draft &draft) const {
    const PreparedRun prepared = *prepare(draft, {});
    return static_cast<double>(estimateRun(prepared.program(), prepared.options()).cycles);
  }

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

  std::optional<PreparedRun> prepare(const Draft &draft, const ScheduleSpec &schedule) const {
    if (request_.onProgress)
      request_.onProgress(draft_.addedLineCount());
    const LoadedProgram *loaded = load(draft.texts());
    if (!loaded)
      return std::nullopt;
    return request_.original.variant(*loaded, schedule);
  }

  std::optional<Review> review(const Draft &draft, const ScheduleSpec &schedule) const {
    const std::optional<PreparedRun> prepared = prepare(draft, schedule);
    return prepared ? std::optional(Review(draft, *prepared)) : std::nullopt;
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
        if (ordersTwoPipes(finding))
          handovers_.insert(draft_.nextLineId());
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
        // The plan has only flags that some size needs, though this one may not.
        if (planned_.first <= addition.front() && addition.front() < planned_.second)
          continue;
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
  /// The first lines of the additions that order two pipes.
  std::set<LineId> handovers_;
  /// The range of the lines that the plan for overlap has added.
  std::pair<LineId, LineId> planned_{};
  /// The author's own statements go only once no insertion helps.
  bool mayRemove_ = false;
  bool hasPutOffRemoval_ = false;
};

} // namespace

FixResult fixProgram(const FixRequest &request) { return Fixer(request).fix(); }

} // namespace ptovm
