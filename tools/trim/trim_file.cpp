#include "tools/trim/trim_file.h"

#include "tools/trim/plan.h"

namespace ptovm {
namespace trim {
namespace {

/// Why no run of the program can show that a step is missing, if that is so.
std::optional<std::string> whyBlind(const PreparedRun &run) {
  const Module &module = run.module();
  if (module.launchesUnder(SyncMode::Auto))
    return "everything, since under sync auto no run shows what is needed; pass --sync manual";
  for (const Code code : llvm::concat<const Code>(module.allowed, run.options().allowed))
    if (isAboutOrder(code))
      return formatText("everything, since no run can report {} while that is allowed",
                        infoOf(code).name);
  for (const ExpectedFinding &expected : module.expectedFindings)
    if (infoOf(expected.code).severity == Severity::Error)
      return formatText("everything, since the program expects the error {}",
                        infoOf(expected.code).name);
  return std::nullopt;
}

class Trimmer {
public:
  Trimmer(Trials &trials, Version original, const std::function<void(size_t)> &onProgress)
      : trials_(trials), onProgress_(onProgress), cyclesBefore_(original.cycles),
        current_(std::move(original)) {}

  /// Each round plans on the text that the last one made. Edits that failed are tried again if that
  /// has changed since, so the result has nothing left to trim.
  Version run(TrimResult &result) {
    for (;;) {
      Plan plan = planEdits(current_, trials_.paths(), failed_);
      if (!plan.edits.empty()) {
        makeMost(plan.edits);
      } else if (std::exchange(areFailuresStale_, false)) {
        failed_.clear();
      } else {
        result.kept = std::move(plan.kept);
        result.narrowedBarriers = narrowed_;
        return std::move(current_);
      }
    }
  }

private:
  std::optional<Version> attempt(llvm::ArrayRef<Edit> edits) const {
    if (onProgress_)
      onProgress_(current_.draft.removedCount());
    Draft draft = current_.draft;
    for (const Edit &edit : edits)
      edit.applyTo(draft);
    // A flag takes a few cycles of its own, which are far below what the estimate can tell.
    const int64_t likeCurrent = current_.cycles + current_.cycles / 50;
    return trials_.check(
        draft, current_,
        std::min(cyclesBefore_, edits.front().narrows() ? likeCurrent : INT64_MAX));
  }

  /// Returns whether the runs allow the edits, which are then made.
  bool make(llvm::ArrayRef<Edit> edits) {
    std::optional<Version> version = attempt(edits);
    if (!version)
      return false;
    current_ = std::move(*version);
    narrowed_ += edits.front().narrows() ? edits.size() : 0;
    areFailuresStale_ |= !failed_.empty();
    return true;
  }

  /// An edit that is left out only leaves more order, so the others stay safe without it.
  void makeMost(llvm::ArrayRef<Edit> edits) {
    if (make(edits))
      return;
    if (edits.size() == 1) {
      failed_.insert(edits.front().name());
      return;
    }
    // The flags of a later barrier make up for the earlier ones, so it is better planned afresh.
    constexpr size_t mostReplanned = 8;
    if (edits.front().narrows() && edits.size() <= mostReplanned)
      return makeMost(edits.take_front());
    makeMost(edits.take_front(edits.size() / 2));
    makeMost(edits.drop_front(edits.size() / 2));
  }

  Trials &trials_;
  const std::function<void(size_t)> &onProgress_;
  int64_t cyclesBefore_;
  Version current_;
  std::set<Edit::Name> failed_;
  bool areFailuresStale_ = false;
  size_t narrowed_ = 0;
};

} // namespace
} // namespace trim

FileTrimmer::FileTrimmer(const ProgramRequest &program, llvm::StringRef contents,
                         const RunRequest &request, const Surroundings &surroundings)
    : contents_(requireText(contents, program.path, "trim")),
      loaded_(std::make_shared<const LoadedProgram>(program, contents, surroundings)),
      original_(*loaded_, request, surroundings) {}

TrimmedFile FileTrimmer::edit(const std::function<void(size_t)> &onProgress) const {
  const SourceFiles files(loaded_->request(), contents_, original_.module().sources);
  TrimResult result;
  std::vector<std::string> texts{files.text()};
  try {
    trim::Trials trials(original_, files.headers());
    trim::Version version{Draft(files.text(), *original_.options().spelling, files.headers()),
                          {{"", loaded_}}};
    trials.runAsGiven(version);
    if (verdictOf(version.findings) == Verdict::Ok) {
      const int64_t before = version.cycles;
      if (const std::optional<std::string> reason = trim::whyBlind(original_)) {
        result.kept = {{loaded_->request().path, 0, *reason}};
      } else {
        trials.choose(version);
        version = trim::Trimmer(trials, std::move(version), onProgress).run(result);
      }
      result.cycles = {before, version.cycles};
      result.checked = trials.describe(loaded_->request());
    }
    texts = version.draft.texts();
    result.removedStatements = version.draft.removedCount();
    result.addedLines = version.draft.addedLineCount();
    result.findings = std::move(version.findings);
    result.sources = std::move(version.sources);
    result.assumed = std::move(version.assumed);
  } catch (const Cancelled &) {
    result = {.findings = {Cancelled::finding()}};
  }
  return {result, files.editedTo(texts.front(), llvm::ArrayRef(texts).drop_front())};
}

} // namespace ptovm
