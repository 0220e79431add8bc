#include "tools/trim/plan.h"

namespace ptovm::trim {
namespace {

/// More flags than these are no easier on the pipes than the barrier, and much harder to read.
constexpr size_t mostHandovers = 3;

/// In the order in which they are tried. What costs most goes first, so that a barrier too many
/// cannot make the program's own flags look needless.
enum class Sort : uint8_t { Drain, Clean, Fence, Barrier, Flag };

Sort sortOf(const Instruction &step) {
  if (step.opcode == Opcode::Dcci || step.opcode == Opcode::DcciEntire)
    return Sort::Clean;
  if (step.opcode == Opcode::Dsb)
    return Sort::Fence;
  const auto *pipe = std::get_if<Pipe>(step.operands.data());
  if (!pipe || step.operands.size() > 1)
    return Sort::Flag;
  return *pipe == Pipe::All ? Sort::Drain : Sort::Barrier;
}

class Planner {
public:
  Planner(const Version &version, llvm::ArrayRef<std::string> paths,
          const std::set<Edit::Name> &failed)
      : spelling_(version.draft.spelling()), failed_(failed), state_{Builds(version, paths)},
        module_(state_.builds.given().module()) {}

  Plan run() {
    remove(Sort::Drain);
    // The flags that the narrowed barriers become are known to the proofs of the next round.
    if (std::vector<Edit> narrowings = narrow(); !narrowings.empty())
      return {state_.edits.empty() ? narrowings : state_.edits};
    for (const Sort sort : {Sort::Clean, Sort::Fence, Sort::Barrier, Sort::Flag})
      remove(sort);
    Plan plan{std::move(state_.edits)};
    for (const auto &[line, reason] : state_.reasons) {
      const SourceLocation &place =
          module_.sources.locations[state_.builds.statements().all().at(line).location];
      if (!reason.empty())
        plan.kept.push_back({module_.sources.files[place.file].path, place.line, reason});
    }
    return plan;
  }

private:
  struct State {
    Builds builds;
    std::vector<Edit> edits;
    std::map<LineId, std::string> reasons;
    uint64_t savedSteps = 0;
  };

  /// Those that are left, in the order of the code.
  std::vector<LineId> linesOf(Sort sort, Level level) const {
    const ModuleProof &given = state_.builds.given();
    llvm::SetVector<LineId> lines;
    for (const CodeIndex step : IdRange(module_.code.nextId()))
      if (const std::optional<LineId> line = state_.builds.lineOf(step, level);
          line && !given.isChanged(step) && sortOf(module_.code[step]) == sort &&
          given.isInKernelThatRan(step))
        lines.insert(*line);
    return {lines.begin(), lines.end()};
  }

  State removeInTurn(llvm::ArrayRef<LineId> lines, Level level) const {
    State state = state_;
    std::set<LineId> tried;
    for (const LineId line : lines) {
      const std::optional<Unit> unit =
          tried.contains(line) ? std::nullopt : state.builds.unitOf(line, level);
      if (!unit || failed_.contains({*unit, false}))
        continue;
      tried.insert(unit->begin(), unit->end());
      if (const auto objection = state.builds.objectionTo(*unit)) {
        if (level == Level::Body)
          state.reasons[line] = objection->reason;
        continue;
      }
      state.builds.apply(*unit);
      state.edits.push_back({*unit});
      for (const LineId gone : *unit)
        for (const CodeIndex step : state.builds.statements().stepsOf(gone))
          state.savedSteps += 1 + state.builds.given().givenRunsOf(step);
    }
    return state;
  }

  // Where one statement could stand in for several, the order decides which stay.
  void remove(Sort sort) {
    for (const Level level : {Level::Use, Level::Body}) {
      std::vector<LineId> lines = linesOf(sort, level);
      std::ranges::reverse(lines);
      State best = removeInTurn(lines, level);
      if (best.edits.size() > state_.edits.size()) {
        std::ranges::reverse(lines);
        if (State other = removeInTurn(lines, level); other.savedSteps > best.savedSteps)
          best = std::move(other);
      }
      state_ = std::move(best);
    }
  }

  std::optional<Handovers> fewestHandoversFor(LineId line) const {
    const Builds &builds = state_.builds;
    const auto objection = builds.objectionTo({line}, {}, true);
    if (!objection)
      return std::nullopt;
    Handovers needed(objection->remedies.begin(), objection->remedies.end());
    if (builds.objectionTo({line}, needed))
      return std::nullopt;
    // A flag to the scalar unit holds up every pipe, so those are the first to be done without.
    std::ranges::stable_sort(needed, {}, [](Handover way) {
      return std::pair(way.second != Pipe::S, way.first != way.second);
    });
    for (const Handover &way : Handovers(needed)) {
      Handovers fewer = needed;
      std::erase(fewer, way);
      if (!builds.objectionTo({line}, fewer))
        needed = std::move(fewer);
    }
    return needed.size() <= mostHandovers ? std::optional(needed) : std::nullopt;
  }

  std::optional<std::vector<std::string>> spellAt(LineId line, Handover way) const {
    const Builds &builds = state_.builds;
    for (const CodeIndex step : builds.statements().stepsOf(line))
      if (sortOf(module_.code[step]) != Sort::Drain || !builds.given().hasPipeAt(step, way.first) ||
          !builds.given().hasPipeAt(step, way.second))
        return std::nullopt;
    if (way.first == way.second)
      return spell({.kind = SyncStep::Kind::PipeBarrier, .pipe = way.first}, module_, spelling_);
    const std::optional<uint8_t> id = builds.freeIdAt(line, way);
    if (!id)
      return std::nullopt;
    return spell({.kind = SyncStep::Kind::Handover, .pipe = way.first, .to = way.second, .id = id},
                 module_, spelling_);
  }

  std::vector<Edit> narrow() {
    const State before = state_;
    std::set<LineId> unnarrowed;
    std::vector<Edit> edits;
    for (const LineId line : linesOf(Sort::Drain, Level::Body)) {
      if (failed_.contains({{line}, true})) {
        unnarrowed.insert(line);
        continue;
      }
      const std::optional<Handovers> ways = fewestHandoversFor(line);
      Edit edit{{line}};
      if (!ways || !llvm::all_of(*ways, [&](Handover way) {
            const auto statements = spellAt(line, way);
            llvm::append_range(edit.replacement, statements.value_or(std::vector<std::string>()));
            return statements.has_value();
          }))
        continue;
      state_.builds.apply({line}, *ways);
      edits.push_back(std::move(edit));
    }
    state_ = before;
    for (const LineId line : unnarrowed)
      state_.reasons[line] = "flags in its place did not run as fast, or as clean";
    return edits;
  }

  const Spelling &spelling_;
  const std::set<Edit::Name> &failed_;
  State state_;
  const Module &module_;
};

} // namespace

void Edit::applyTo(Draft &draft) const {
  if (narrows())
    draft.add(*removed.begin(), Insertion::Place::Before, replacement);
  for (const LineId line : removed)
    draft.remove(line);
}

Plan planEdits(const Version &version, llvm::ArrayRef<std::string> paths,
               const std::set<Edit::Name> &failed) {
  return Planner(version, paths, failed).run();
}

} // namespace ptovm::trim
