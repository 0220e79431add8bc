#include "tools/fix/fix.h"

#include "interp/check/report/findings.h"
#include "interp/timing/estimate.h"
#include "tools/fix/edited_program.h"
#include "tools/fix/overlap/overlap.h"
#include "tools/fix/remedy.h"
#include "tools/fix/review.h"

#include <llvm/ADT/STLExtras.h>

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
/// Each remedy takes a run. After this many, those of as many more findings are tried at once.
constexpr size_t mostSingleRemedies = 16;
/// Of the additions that were made at once, at most one in so many is taken out in a trial.
constexpr size_t spacingOfTrials = 8;
/// Flags whose halves stand apart are harder to read, so they must save this share of the cycles.
constexpr double leastGainOfOverlap = 0.01;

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
    const LoadedProgram *loaded = programs_.load(draft.texts());
    if (!loaded)
      return std::nullopt;
    return request_.original.variant(*loaded, schedule);
  }

  std::optional<Review> review(const Draft &draft, const ScheduleSpec &schedule) const {
    const std::optional<PreparedRun> prepared = prepare(draft, schedule);
    return prepared ? std::optional(Review(draft, *prepared)) : std::nullopt;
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

  /// Follows the advice of all findings in one step: each as it is, or else each broadly.
  std::optional<Review> tryRemediesAtOnce(const Review &before, const ScheduleSpec &schedule) {
    std::map<AdviceName, const Diagnostic *> advised;
    for (const Diagnostic &finding : before.findings)
      if (finding.isError() && !finding.repairs.empty() && !restoresHalf(finding) &&
          finding.repairs.front().removals.empty() &&
          !remediesUsed_.contains(before.nameOf(finding)))
        advised.try_emplace(before.adviceOf(finding), &finding);
    if (remediesUsed_.size() < mostSingleRemedies || advised.size() < mostSingleRemedies)
      return std::nullopt;
    for (const bool isBroad : {false, true}) {
      Draft patched = draft_;
      std::map<LineId, AdviceName> purposes;
      std::vector<Patch> applied;
      for (const auto &[advice, finding] : advised) {
        const std::vector<Patch> remedies = remediesFor(*finding, finding->repairs.front(),
                                                        before.program->module(), draft_, isBroad);
        if (remedies.empty() ||
            llvm::is_contained(llvm::ArrayRef(applied).take_back(spacingOfTrials),
                               remedies.front()))
          continue;
        const LineId first = patched.nextLineId();
        applied.emplace_back(remedies.front()).applyTo(patched);
        for (const LineId line : IdRange(first, patched.nextLineId()))
          purposes[line] = advice;
      }
      std::optional<Review> after = review(patched, schedule);
      if (applied.empty() || !after || after->blames(draft_.nextLineId(), false))
        continue;
      for (const auto &[advice, finding] : advised)
        ++remediesUsed_[before.nameOf(*finding)];
      for (const auto &[line, advice] : purposes)
        if (ordersTwoPipes(*advised.at(advice)))
          handovers_.insert(line);
      purposes_.merge(purposes);
      return after;
    }
    mayBatch_ = false;
    return std::nullopt;
  }

  bool repairUnder(const ScheduleSpec &schedule) {
    bool changed = false;
    for (std::optional<Review> current = review(draft_, schedule); current;) {
      std::optional<Review> next = mayBatch_ ? tryRemediesAtOnce(*current, schedule) : std::nullopt;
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

  Draft without(llvm::ArrayRef<AddedLines> additions) const {
    Draft shorter = draft_;
    for (const AddedLines &addition : additions)
      Patch{.removed = addition}.applyTo(shorter);
    return shorter;
  }

  /// Takes out those that the program can do without, halving the list where it cannot.
  void removeIfNeedless(llvm::ArrayRef<AddedLines> additions,
                        const std::set<FindingName> &tolerated) {
    if (additions.empty())
      return;
    if (Draft shorter = without(additions); reportsOnly(shorter, tolerated)) {
      draft_ = std::move(shorter);
    } else if (additions.size() > 1) {
      removeIfNeedless(additions.take_front(additions.size() / 2), tolerated);
      removeIfNeedless(additions.drop_front(additions.size() / 2), tolerated);
    }
  }

  /// Those that lie far apart go together. One is needed if advice then names its line again.
  void thinOutBatches(const std::set<FindingName> &tolerated) {
    std::vector<AddedLines> batched = draft_.additions();
    std::erase_if(batched,
                  [&](const AddedLines &lines) { return !purposes_.contains(lines.front()); });
    // A run reports only so many findings, and each addition may answer several.
    std::vector<std::vector<AddedLines>> trials(
        std::max(spacingOfTrials, 4 * batched.size() / maxFindingsOfCode));
    for (size_t index = 0; index < batched.size(); ++index)
      trials[index % trials.size()].push_back(std::move(batched[index]));
    for (std::vector<AddedLines> &trial : trials) {
      const std::optional<Review> run = trial.empty() ? std::nullopt : review(without(trial), {});
      if (!run)
        continue;
      std::set<LineChain> missed;
      for (const Diagnostic &finding : run->findings)
        for (const auto &step : run->adviceOf(finding))
          missed.insert(std::get<LineChain>(step));
      std::erase_if(trial, [&](const AddedLines &addition) {
        return llvm::any_of(purposes_.at(addition.front()), [&](const auto &step) {
          return missed.contains(std::get<LineChain>(step));
        });
      });
      removeIfNeedless(trial, tolerated);
    }
  }

  bool removeNeedlessAdditions(const std::set<FindingName> &tolerated) {
    const size_t added = draft_.addedLineCount();
    thinOutBatches(tolerated);
    for (size_t before = SIZE_MAX; draft_.addedLineCount() < before;) {
      before = draft_.addedLineCount();
      for (const AddedLines &addition : draft_.additions()) {
        // The plan has only flags that some size needs, though this one may not.
        if (planned_.first <= addition.front() && addition.front() < planned_.second)
          continue;
        if (!purposes_.contains(addition.front()))
          removeIfNeedless(addition, tolerated);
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
  mutable EditedPrograms programs_{request_.program, request_.original, request_.headers};
  std::map<FindingName, unsigned> remediesUsed_;
  std::set<FindingName> failed_; ///< No remedy has worked for them in this round.
  /// The first lines of the additions that order two pipes.
  std::set<LineId> handovers_;
  /// For the lines that were added at once, the advice that each follows.
  std::map<LineId, AdviceName> purposes_;
  bool mayBatch_ = true; ///< Until a batch fails.
  /// The range of the lines that the plan for overlap has added.
  std::pair<LineId, LineId> planned_{};
  /// The author's own statements go only once no insertion helps.
  bool mayRemove_ = false;
  bool hasPutOffRemoval_ = false;
};

} // namespace

FixResult fixProgram(const FixRequest &request) { return Fixer(request).fix(); }

} // namespace ptovm
