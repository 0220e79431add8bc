#include "interp/run/restorations.h"

#include "isa/analysis/places.h"
#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <set>

namespace ptovm {
namespace {

using StepKind = SyncStep::Kind;

constexpr size_t mostPartners = 6;
constexpr size_t mostIdRegisters = 5;
constexpr size_t mostPlacesOfOneKind = 3;
constexpr int mostSlots = 4;
/// The cross-core modes below this one join cores of one kind, which may share their code.
constexpr uint8_t firstMixedMode = 2;

Direction opposite(Direction direction) {
  return direction == Direction::Forward ? Direction::Backward : Direction::Forward;
}

/// The ways in which a round's number becomes a slot, or one slot the other.
bool mayComputeSlot(const Instruction &instruction) { return instruction.has(Trait::Alternates); }

class Guesser {
public:
  Guesser(const Module &module, const Phrasebook &phrases, const Unmatched &unmatched,
          const Diagnostics &findings)
      : module_(module), phrases_(phrases), unmatched_(unmatched), missing_(unmatched.missing),
        findings_(findings) {}

  std::vector<Restoration> guess() && {
    if (missing_.kind == StepKind::SetFlag || missing_.kind == StepKind::WaitFlag)
      guessPipeFlag();
    else if (missing_.kind == StepKind::GetBuf || missing_.kind == StepKind::RlsBuf)
      guessMutex();
    else
      guessCrossFlag();
    return std::move(guesses_);
  }

private:
  /// On which side of its partner the lost half stood.
  Direction direction() const {
    return llvm::is_contained({StepKind::WaitFlag, StepKind::WaitCross, StepKind::RlsBuf},
                              missing_.kind)
               ? Direction::Forward
               : Direction::Backward;
  }

  bool worksOn(Pipe pipe, CodeIndex index) const {
    const Instruction &instruction = module_.code[index];
    return llvm::any_of(instruction.operands,
                        [](const Operand &operand) {
                          return std::holds_alternative<TileRef>(operand) ||
                                 std::holds_alternative<TensorRef>(operand);
                        }) &&
           module_.pipeOf(instruction) == pipe;
  }
  bool isGuarded(CodeIndex index) const {
    return worksOn(missing_.kind == StepKind::WaitFlag ? missing_.to : missing_.pipe, index);
  }

  void add(CodeIndex partner, std::optional<Place> place, llvm::ArrayRef<SyncStep> steps,
           bool isAtEdge = false) {
    if (!place)
      return;
    Restoration guess{.partner = partner, .isAtEdge = isAtEdge};
    for (const SyncStep &step : steps)
      guess.insertions.push_back({place->side, place->anchor, step});
    guess.line = lineBeside(module_, guess.insertions.front(), module_.code[partner].location);
    if (llvm::is_contained(llvm::map_range(guesses_, std::mem_fn(&Restoration::insertions)),
                           guess.insertions))
      return;
    guesses_.push_back(guess);
    if (!isFromCxx(module_) || !isOnBothCores(guess))
      return;
    for (Insertion &insertion : guess.insertions)
      insertion.step.onlyOn = coreThatRuns(module_, insertion.anchor);
    guesses_.push_back(std::move(guess));
  }

  bool isOnBothCores(const Restoration &guess) const {
    const Insertion &half = guess.insertions.front();
    return llvm::any_of(anchorsBeside(module_, half, guess.line), [&](CodeIndex anchor) {
      return coreThatRuns(module_, anchor) != coreThatRuns(module_, half.anchor);
    });
  }

  bool isEvent(CodeIndex index) const { return phrases_.ownerOfFlag(index) == FlagOwner::Event; }

  SyncStep stepWithIdOf(CodeIndex model) const {
    SyncStep step = missing_;
    if (hasVariableId(module_.code[model]) || mayComputeSlot(module_.code[model]) || isEvent(model))
      step.model = model;
    return step;
  }

  /// Adds a step with the id of `model` beside each of the first few of `instructions`.
  void addBeside(CodeIndex partner, CodeIndex model, const Places &places,
                 llvm::ArrayRef<CodeIndex> instructions, Direction side) {
    const size_t enough = guesses_.size() + mostPlacesOfOneKind;
    for (const CodeIndex instruction : instructions)
      if (guesses_.size() < enough)
        add(partner, places.beside(instruction, side), stepWithIdOf(model));
  }

  bool usesFlag(CodeIndex index) const {
    const Instruction &instruction = module_.code[index];
    return (instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag) &&
           std::get<Pipe>(instruction.operands[0]) == missing_.pipe &&
           std::get<Pipe>(instruction.operands[1]) == missing_.to &&
           (hasVariableId(instruction) || idOperandOf(instruction)->constant.bits == missing_.id);
  }

  /// The sets or waits whose neighbour on the flag is not their other half. The run may blame a
  /// later one: each takes the next one's half, and only the last goes without.
  std::vector<CodeIndex> findLonelyHalves(CodeRange range) const {
    const Opcode present = missing_.kind == StepKind::SetFlag ? Opcode::WaitFlag : Opcode::SetFlag;
    std::vector<CodeIndex> uses;
    for (const CodeIndex index : IdRange(range.begin, range.end))
      if (usesFlag(index))
        uses.push_back(index);
    std::vector<CodeIndex> lonely;
    for (const auto [position, use] : llvm::enumerate(uses)) {
      if (module_.code[use].opcode != present || lonely.size() == mostPartners)
        continue;
      const std::optional<CodeRange> loop = loopAround(use);
      const auto first = loop ? llvm::lower_bound(uses, loop->begin) - uses.begin() : 0;
      const auto end = llvm::lower_bound(uses, loop.value_or(range).end) - uses.begin();
      auto next = static_cast<ptrdiff_t>(position) + (direction() == Direction::Forward ? 1 : -1);
      if (loop)
        next = first + (next + end - 2 * first) % (end - first);
      if (next < first || next >= end ||
          module_.code[uses[static_cast<size_t>(next)]].opcode == present)
        lonely.push_back(use);
    }
    return lonely;
  }

  std::optional<CodeRange> loopAround(CodeIndex index) const { return innermost(loops_, index); }

  /// The later accesses of the races that the lost wait may have prevented.
  std::set<CodeIndex> findRacers() const {
    std::set<CodeIndex> racers;
    for (const Diagnostic &finding : findings_)
      for (const Repair &repair : finding.repairs)
        for (const auto &[place, anchor, step] : repair.insertions)
          if (missing_.kind == StepKind::WaitFlag && step.kind == StepKind::Handover &&
              step.to == missing_.to)
            racers.insert(anchor);
    return racers;
  }

  /// The partner, and a user or the maker of each other register that may hold an id nearby: a loop
  /// that fetches ahead sets the flag of the next slot and waits for that of this one.
  std::vector<CodeIndex> findIdModels(CodeIndex partner, const Places &places) const {
    std::vector<CodeIndex> models{partner};
    if (!hasVariableId(module_.code[partner]) || !places.loop() || isEvent(partner))
      return models;
    std::set<std::optional<RegisterId>> registers{idOperandOf(module_.code[partner])->reg};
    const std::vector<CodeIndex> nearby = places.walk(direction());
    for (const auto holdsId : {hasVariableId, mayComputeSlot})
      for (const CodeIndex index : nearby)
        if (models.size() < mostIdRegisters && holdsId(module_.code[index]) &&
            registers.insert(idGivenBy(module_.code[index]).reg).second)
          models.push_back(index);
    return models;
  }

  /// The lost half may have run in other rounds than its partner, as the work that it guards does:
  /// the last round of a loop fetches nothing ahead.
  void addUnderOwnBranches(CodeIndex partner, CodeIndex model, llvm::ArrayRef<CodeIndex> works) {
    for (const CodeIndex work : works) {
      const Places places(module_, work);
      if (places.loop() == loopAround(partner))
        add(partner, places.beside(work, opposite(direction())), stepWithIdOf(model));
    }
  }

  // A wait goes as late as it may and a set as early, which keeps the pipes overlapped.
  void guessNear(CodeIndex partner) {
    const Places places(module_, partner);
    std::vector<CodeIndex> racers = places.walk(direction());
    std::vector<CodeIndex> guarded = racers;
    llvm::erase_if(racers, [&](CodeIndex index) { return !racers_.contains(index); });
    llvm::erase_if(guarded, [&](CodeIndex index) { return !isGuarded(index); });
    const Direction side = opposite(direction());
    const std::vector<CodeIndex> models = findIdModels(partner, places);
    // Any earlier, the event may not be declared yet.
    if (isEvent(partner) && missing_.kind == StepKind::SetFlag)
      addBeside(partner, partner, places, partner, direction());
    for (const CodeIndex model : models) {
      for (const llvm::ArrayRef<CodeIndex> works :
           {llvm::ArrayRef(racers), llvm::ArrayRef(guarded)}) {
        addBeside(partner, model, places, works.take_front(1), side);
        addUnderOwnBranches(partner, model, works.take_front(1));
      }
      addBeside(partner, model, places, partner, direction());
    }
    addBeside(partner, partner, places, guarded, side);
    for (const CodeIndex model : models)
      addUnderOwnBranches(partner, model, llvm::ArrayRef(guarded).take_front(mostPlacesOfOneKind));
  }

  /// The first tokens of a loop, or the waits that take its last.
  void guessAtEdge(const Places &places, uint32_t ids) {
    std::vector<SyncStep> steps;
    for (uint8_t id = 0; ids >> id != 0; ++id)
      if ((ids >> id & 1) != 0)
        steps.emplace_back(missing_).id = id;
    if (steps.empty() || !hasVariableId(module_.code[unmatched_.instruction]))
      steps = {missing_};
    for (const Place place : places.outside(direction()))
      add(unmatched_.instruction, place, steps, true);
    add(unmatched_.instruction, places.edge(direction()), steps, true);
    // The edge of a function is not that of the core's work.
    for (const Kernel &kernel : module_.kernels)
      for (const Section &section : kernel.sections)
        if (isInFunction(unmatched_.instruction))
          add(unmatched_.instruction, Places(module_, section.begin).edge(direction()), steps,
              true);
  }

  bool isInFunction(CodeIndex index) const {
    return llvm::any_of(module_.functions, [&](const Function &function) {
      return CodeRange{function.begin, function.end}.contains(index);
    });
  }

  // A loop that lacks a half goes first: a step outside it would fit only this number of rounds.
  void guessPipeFlag() {
    const Places places(module_, unmatched_.instruction);
    loops_ = loopsIn(module_, places.range());
    racers_ = findRacers();
    const std::vector<CodeIndex> lonely = findLonelyHalves(places.range());
    for (const CodeIndex half : lonely)
      if (const std::optional<CodeRange> loop = loopAround(half))
        for (const CodeIndex index : IdRange(loop->begin, loop->end))
          if (isGuarded(index) || racers_.contains(index)) {
            guessNear(half);
            break;
          }
    if (missing_.kind == StepKind::WaitFlag && racers_.empty())
      guessAtEdge(places, unmatched_.idsAtEdge);
    for (const CodeIndex half : lonely)
      if (!loopAround(half))
        guessNear(half);
    if (!usesFlag(unmatched_.instruction) && !places.loop())
      guessNear(unmatched_.instruction);
    guessAtEdge(places, unmatched_.idsAtEdge);
    guessNear(unmatched_.instruction);
    // A scalar unit that waits in the first round never gets to the ids of the later slots.
    if (missing_.kind == StepKind::SetFlag && hasVariableId(module_.code[unmatched_.instruction]))
      for (uint32_t ids = unmatched_.idsAtEdge; ids != 0 && std::popcount(ids) < mostSlots;) {
        ids |= std::bit_floor(ids) << 1;
        guessAtEdge(places, ids);
      }
  }

  // The mutex is held over all the work of its pipe, up to its next use.
  void guessMutex() {
    const CodeIndex partner = unmatched_.instruction;
    const Places places(module_, partner);
    const Value &id = *idOperandOf(module_.code[partner]);
    std::vector<CodeIndex> guarded;
    for (const CodeIndex index : places.walk(direction())) {
      const Instruction &instruction = module_.code[index];
      if ((instruction.opcode == Opcode::GetBuf || instruction.opcode == Opcode::RlsBuf) &&
          *idOperandOf(instruction) == id)
        break;
      if (isGuarded(index))
        guarded.push_back(index);
    }
    std::ranges::reverse(guarded);
    addBeside(partner, partner, places, guarded, direction());
    addBeside(partner, partner, places, partner, direction());
  }

  /// Beside an instruction of another core, and then outside each loop around it.
  void guessAround(CodeIndex instruction, const SyncStep &step) {
    const Direction side = opposite(direction());
    const Places places(module_, instruction);
    add(unmatched_.instruction, places.beside(instruction, side), step);
    const std::vector<Place> outside = places.outside(side);
    for (const Place place : llvm::reverse(outside))
      add(unmatched_.instruction, place, step);
  }

  // A signal follows the last transfer, and its wait precedes the first access that races.
  void guessCrossFlag() {
    std::set<LocationId> racing;
    for (const Diagnostic &finding : findings_)
      if (finding.code == Code::CoreRace)
        for (const Site &site : llvm::ArrayRef(finding.sites).take_front(2))
          racing.insert(site.location);
    for (const CodeRange range : codeRangesOf(module_)) {
      if (missing_.mode >= firstMixedMode && range.contains(unmatched_.instruction))
        continue;
      std::vector<std::pair<CodeIndex, SyncStep>> accesses;
      for (const CodeIndex index : IdRange(range.begin, range.end)) {
        if (missing_.kind == StepKind::WaitCross && racing.contains(module_.code[index].location))
          accesses.emplace_back(index, missing_);
        for (const Pipe pipe : {Pipe::FIX, Pipe::MTE3, Pipe::MTE2})
          if (missing_.kind == StepKind::SetCross && worksOn(pipe, index))
            accesses.emplace_back(index, missing_).second.pipe = pipe;
      }
      if (missing_.kind == StepKind::SetCross)
        std::ranges::reverse(accesses);
      for (const auto &[index, step] : llvm::ArrayRef(accesses).take_front(mostPlacesOfOneKind))
        guessAround(index, step);
      if (missing_.kind == StepKind::WaitCross)
        add(unmatched_.instruction, Places(module_, range.begin).edge(direction()), missing_);
      // The first token of a buffer that starts out free.
      else if (!accesses.empty())
        for (const Place place : Places(module_, accesses.back().first).outside(direction()))
          add(unmatched_.instruction, place, accesses.back().second);
    }
  }

  const Module &module_;
  const Phrasebook &phrases_;
  const Unmatched &unmatched_;
  const SyncStep &missing_;
  const Diagnostics &findings_;
  std::vector<CodeRange> loops_;
  std::set<CodeIndex> racers_;
  std::vector<Restoration> guesses_;
};

} // namespace

bool sharePipes(const SyncStep &a, const SyncStep &b) {
  const auto areAmong = [&](StepKind first, StepKind second) {
    return (a.kind == first || a.kind == second) && (b.kind == first || b.kind == second);
  };
  return (areAmong(StepKind::SetFlag, StepKind::WaitFlag) && a.pipe == b.pipe && a.to == b.to) ||
         areAmong(StepKind::SetCross, StepKind::WaitCross) ||
         areAmong(StepKind::GetBuf, StepKind::RlsBuf);
}

std::vector<Restoration> guessRestorations(const Module &module, const Phrasebook &phrases,
                                           const Unmatched &unmatched,
                                           const Diagnostics &findings) {
  return Guesser(module, phrases, unmatched, findings).guess();
}

} // namespace ptovm
