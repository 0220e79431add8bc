#include "tools/trim/proof/order_proof.h"

#include "interp/engine/issue/compiler_sync.h"
#include "isa/module/cube_operands.h"
#include "isa/module/sync_steps.h"

namespace ptovm::trim {
namespace {

/// Who knows that a touch is complete: a bit for each pipe, these two, and one for each flag. What
/// the scalar unit knows, every later instruction does.
using Knowers = uint64_t;
constexpr Knowers offered = Knowers{1} << pipeCount;
/// A `dsb` has followed it, and the other bits are about that.
constexpr Knowers fenced = offered << 1;
constexpr unsigned firstFlagBit = pipeCount + 2;
static_assert(firstFlagBit + StepGraph::mostFlags <= 64);

constexpr Knowers bitOf(Pipe pipe) { return Knowers{1} << indexOf(pipe); }

/// A way round through other cores shows only once the slots between them have been used again.
constexpr uint64_t roundsThatShowReuse = 3;

} // namespace

/// The rules by which knowledge of one touch spreads.
struct Spread {
  Pipe origin{};
  bool needsFence = false;
  bool isInUb = false; ///< A scalar access that `dsb.ub` completes.

  bool knows(Knowers known, Pipe pipe) const {
    return (known & (bitOf(pipe) | bitOf(Pipe::S))) != 0;
  }
  /// A set or a barrier waits for the work of its own pipe.
  bool tells(Knowers known, Pipe pipe) const {
    return knows(known, pipe) || (pipe == origin && (known & fenced) == 0);
  }
  bool covers(Knowers known, Pipe pipe) const {
    return knows(known, pipe) && (!needsFence || (known & fenced) != 0);
  }
  Knowers handOver(Knowers known, Handover way) const {
    return tells(known, way.first) ? known | bitOf(way.second) : known;
  }
  Knowers drain(Knowers known) const {
    for (const Pipe pipe : IdRange(Pipe::Dma))
      known = handOver(known, {pipe, Pipe::S});
    return known;
  }
  Knowers fence(Knowers known, FenceDomain domain) const {
    if (isInUb && (domain == FenceDomain::All || domain == FenceDomain::Ub))
      return known | bitOf(Pipe::S);
    const bool completes = domain == FenceDomain::All || domain == FenceDomain::Ddr;
    return needsFence && completes && knows(known, Pipe::S) ? fenced | bitOf(Pipe::S) : known;
  }

  Knowers after(Knowers known, const StepGraph::PlacedStep &step, bool trustsOffers) const {
    const Knowers flag = step.flag << firstFlagBit;
    switch (step.kind) {
    case Step::Kind::Barrier:
      return step.pipe == Pipe::All ? drain(known) : handOver(known, {step.pipe, step.pipe});
    case Step::Kind::Set:
      return tells(known, step.pipe) ? known | flag : known;
    case Step::Kind::Wait:
      return (known & flag) != 0 ? (known & ~flag) | bitOf(step.to) : known;
    case Step::Kind::Handover:
      return handOver(known, {step.pipe, step.to});
    case Step::Kind::Fence:
      return fence(known, step.domain);
    case Step::Kind::Offer:
      return trustsOffers && tells(known, step.pipe) ? known | offered : known;
    case Step::Kind::Accept:
      return (known & offered) != 0 ? known | bitOf(step.pipe) : known;
    default:
      return known;
    }
  }
};

namespace {

const Handovers *replacementOf(const StepGraph::PlacedStep &step, const Change &change) {
  const auto found = step.isOwn ? change.find(step.instruction) : change.end();
  return found == change.end() ? nullptr : &found->second;
}

/// Whether it is a matmul that the hardware orders behind the one before, at every size.
bool isChained(const Module &module, const Instruction &matmul) {
  const MatmulOperands places = matmulOperandsOf(module, matmul);
  const TileId left = std::get<TileRef>(matmul.operands[places.left]).tile;
  const TileId right = std::get<TileRef>(matmul.operands[places.right]).tile;
  return places.addend &&
         isKeptInOrder({module.tiles[left].valid.rows, module.tiles[right].valid.cols}) &&
         llvm::none_of(module.code, [&](const Instruction &other) {
           return setsValidRegion(other) &&
                  llvm::is_contained({left, right}, std::get<TileRef>(other.operands[0]).tile);
         });
}

} // namespace

class OrderProof::Walk {
public:
  Walk(const OrderProof &proof, const Claim &claim, const Change &change, const Change &applied)
      : proof_(proof), graph_(*proof.graph_), claim_(claim), change_(change), applied_(applied) {
    const StepGraph::PlacedStep &step = graph_.steps[claim.step];
    spread_ = {step.pipe, claim.needsFence,
               step.pipe == Pipe::S && step.route == Step::Route::Pipe};
    // A scalar access to GM is issued at once, but the vendor asks for a flag ahead of pipe work.
    const bool holdsScalar =
        step.pipe == Pipe::S && (claim.needsFence || step.route == Step::Route::Acquire ||
                                 (spread_.isInUb && isLoad(proof.module_->code[step.instruction])));
    const Knowers start = holdsScalar                          ? bitOf(Pipe::S)
                          : step.route == Step::Route::Acquire ? bitOf(step.pipe)
                                                               : 0;
    if (!replacementOf(step, change) && !replacementOf(step, applied))
      for (const PointId point : graph_.pointsOf[claim.step])
        leave(point, {{start, start}, {start, start}});
  }

  /// Returns false if it has stopped at a loss without doubt.
  bool run(Losses &losses, bool wantsAll) {
    while (!pending_.empty()) {
      auto [point, state] = pending_.back();
      pending_.pop_back();
      const StepGraph::PlacedStep &step = graph_.stepAt(point);
      if (step.kind == Step::Kind::Touch)
        if (const std::optional<Loss> loss = judge(graph_.points[point].step, state)) {
          losses.push_back(*loss);
          if (loss->doubt == Doubt::None && !wantsAll)
            return false;
        }
      if (step.kind != Step::Kind::None && step.kind != Step::Kind::Touch) {
        passed.insert(step.instruction);
        const Handovers *old = replacementOf(step, applied_);
        const Handovers *now = replacementOf(step, change_);
        state = {after(state.before, step, old), after(state.after, step, now ? now : old)};
      }
      leave(point, state);
    }
    return true;
  }

  llvm::DenseSet<CodeIndex> passed;

private:
  /// By the core's own flags and barriers, and also if every offer is accepted.
  struct Known {
    Knowers surely;
    Knowers perhaps;
  };
  struct State {
    Known before;
    Known after;
  };

  Known after(Known known, const StepGraph::PlacedStep &step, const Handovers *replacement) const {
    if (!replacement)
      return {spread_.after(known.surely, step, false), spread_.after(known.perhaps, step, true)};
    for (const Handover &way : *replacement)
      known = {spread_.handOver(known.surely, way), spread_.handOver(known.perhaps, way)};
    return known;
  }

  void leave(PointId point, State state) {
    const Knowers known = state.after.surely;
    if ((spread_.knows(known, Pipe::S) || (claim_.pipes & ~known) == 0) &&
        (!claim_.needsFence || (known & fenced) != 0))
      return;
    for (const PointId next : graph_.points[point].successors)
      if (seen_
              .insert({next, state.before.surely, state.before.perhaps, known, state.after.perhaps})
              .second)
        pending_.emplace_back(next, state);
  }

  bool isWellRun(StepId step) const {
    const bool repeats = !proof_.branches_->loopsAround(graph_.steps[step].node).empty();
    return proof_.conflicts_->evidenceOf(step).mostRuns >= (repeats ? roundsThatShowReuse : 1);
  }

  /// A barrier may go if other cores or a mutex may give its order, and the runs can tell.
  bool isLeftToRuns(StepId later) const {
    return isWellRun(claim_.step) && isWellRun(later) &&
           llvm::all_of(change_, [&](const auto &entry) {
             return proof_.module_->code[entry.first].opcode == Opcode::PipeBarrier;
           });
  }

  Doubt doubtOf(StepId later, Conflict conflict) const {
    const StepGraph::PlacedStep &first = graph_.steps[claim_.step];
    const StepGraph::PlacedStep &second = graph_.steps[later];
    const Conflicts &conflicts = *proof_.conflicts_;
    if (first.route == Step::Route::LeftOut || second.route == Step::Route::LeftOut)
      return Doubt::LeftOut;
    const uint64_t needed = second.instruction <= first.instruction ? 2 : 1;
    if (conflicts.evidenceOf(claim_.step).givenRuns == 0 ||
        conflicts.evidenceOf(later).givenRuns < needed)
      return Doubt::Unreached;
    if (conflict == Conflict::Certain)
      return Doubt::None;
    return conflicts.releases(later) || conflicts.acquires(claim_.step) ? Doubt::OtherCores
                                                                        : Doubt::Overlap;
  }

  std::optional<Loss> judge(StepId later, const State &state) {
    const StepGraph::PlacedStep &step = graph_.steps[later];
    const auto loses = [&](Knowers Known::*view) {
      return spread_.covers(state.before.*view, step.pipe) &&
             !spread_.covers(state.after.*view, step.pipe);
    };
    if (!loses(&Known::surely) && !loses(&Known::perhaps))
      return std::nullopt;
    const Conflict conflict = proof_.demands(claim_, later);
    if (conflict == Conflict::None || lost_.contains(later) ||
        (!loses(&Known::perhaps) && isLeftToRuns(later)))
      return std::nullopt;
    lost_.insert(later);
    return Loss{graph_.steps[claim_.step].instruction, step.instruction,
                Handover{spread_.origin, claim_.needsFence ? Pipe::S : step.pipe},
                doubtOf(later, conflict)};
  }

  const OrderProof &proof_;
  const StepGraph &graph_;
  const Claim &claim_;
  const Change &change_;
  const Change &applied_;
  Spread spread_;
  std::vector<std::pair<PointId, State>> pending_;
  llvm::DenseSet<std::tuple<PointId, Knowers, Knowers, Knowers, Knowers>> seen_;
  llvm::DenseSet<StepId> lost_;
};

OrderProof::OrderProof(const StepGraph &graph, const Conflicts &conflicts, const Branches &branches,
                       const Module &module, bool trustsCompiler)
    : graph_(&graph), conflicts_(&conflicts), branches_(&branches), module_(&module),
      trustsCompiler_(trustsCompiler) {
  std::vector<StepId> touches;
  for (const StepId step : IdRange(graph.steps.nextId()))
    if (graph.steps[step].kind == Step::Kind::Touch && !graph.pointsOf[step].empty())
      touches.push_back(step);
  for (const StepId step : touches)
    for (const bool needsFence : {false, true}) {
      if (graph.steps[step].route == Step::Route::Release || (needsFence && !mayNeedFence(step)))
        continue;
      Claim claim{step, needsFence};
      for (const StepId later : touches)
        if (const Knowers pipe = bitOf(graph.steps[later].pipe);
            (claim.pipes & pipe) == 0 && demands(claim, later) != Conflict::None)
          claim.pipes |= pipe;
      if (claim.pipes != 0)
        claims_.push_back(claim);
    }
  const Change none;
  for (const auto &[position, claim] : llvm::enumerate(claims_)) {
    Walk walk(*this, claim, none, none);
    Losses losses;
    walk.run(losses, true);
    record(position, walk);
  }
}

bool OrderProof::mayNeedFence(StepId step) const {
  const Step &touch = graph_->steps[step];
  const auto has = [&](bool writes) {
    return llvm::any_of(touch.uses,
                        [&](const Use &use) { return !use.space && use.writes == writes; });
  };
  switch (touch.route) {
  case Step::Route::Pipe:
    return has(true) && (conflicts_->sharing().hasPeers || touch.pipe == Pipe::V);
  case Step::Route::Cached:
  case Step::Route::Direct:
    return has(false);
  case Step::Route::Clean:
    return touch.uses.empty() ? conflicts_->sharing().storedThroughCache.meets({})
                              : conflicts_->reaches(step, conflicts_->sharing().storedThroughCache);
  default:
    return touch.route != Step::Route::Acquire;
  }
}

bool OrderProof::isOrderedAnyway(StepId earlier, StepId later) const {
  const StepGraph::PlacedStep &first = graph_->steps[earlier];
  const StepGraph::PlacedStep &second = graph_->steps[later];
  const Instruction &one = module_->code[first.instruction];
  const Instruction &other = module_->code[second.instruction];
  if (first.pipe == second.pipe &&
      (first.pipe == Pipe::S ||
       (first.pipe == Pipe::V && module_->profile().has(Feature::OrderedVector))))
    return true;
  if (first.route != Step::Route::Pipe || second.route != Step::Route::Pipe)
    return false;
  if (trustsCompiler_ && compilerOrders(first.pipe, second.pipe) && !one.has(Trait::ByAddress) &&
      !other.has(Trait::ByAddress))
    return true;
  return first.pipe == Pipe::M && second.pipe == Pipe::M && isChained(*module_, other);
}

Conflict OrderProof::demands(const Claim &claim, StepId later) const {
  using Route = Step::Route;
  const Step &first = graph_->steps[claim.step];
  const Step &second = graph_->steps[later];
  const Conflicts &conflicts = *conflicts_;
  const bool isScalarGm =
      first.pipe == Pipe::S && first.route >= Route::Cached && first.route <= Route::Clean;
  const bool meetsOtherCore = (conflicts.releases(later) && conflicts.isShared(claim.step)) ||
                              (conflicts.acquires(claim.step) && conflicts.isShared(later));
  const Conflict others = meetsOtherCore ? Conflict::Possible : Conflict::None;
  if (second.route == Route::Acquire || second.route == Route::Clean)
    return Conflict::None;
  if (!claim.needsFence) {
    if (second.route == Route::Release && (first.pipe == second.pipe || isScalarGm))
      return Conflict::None;
    const Conflict own =
        isOrderedAnyway(claim.step, later) ? Conflict::None : conflicts.between(claim.step, later);
    return isScalarGm || (first.pipe == Pipe::S && second.pipe == Pipe::S) ? own
                                                                           : std::max(own, others);
  }
  // A transfer needs a fence only for other ranks, and a load only for the scalar unit's own
  // stores.
  if (first.route == Route::Pipe && first.pipe != Pipe::V)
    return conflicts.releases(later) || second.route == Route::LeftOut ? Conflict::Possible
                                                                       : Conflict::None;
  const bool isCoherent = (first.route == Route::Cached || first.route == Route::Clean) &&
                          second.route == Route::Cached;
  const Conflict own = isCoherent ? Conflict::None : conflicts.between(claim.step, later);
  if (first.route == Route::Cached || first.route == Route::Direct)
    return second.pipe == Pipe::S ? own : Conflict::None;
  return std::max(own, others);
}

std::set<size_t> OrderProof::claimsOn(const Change &change) const {
  std::set<size_t> claims;
  for (const auto &entry : change)
    if (const auto found = passers_.find(entry.first); found != passers_.end())
      claims.insert(found->second.begin(), found->second.end());
  return claims;
}

void OrderProof::record(size_t claim, const Walk &walk) {
  for (const CodeIndex instruction : walk.passed)
    if (isSyncStep(module_->code[instruction]))
      passers_[instruction].insert(claim);
}

Losses OrderProof::lossesOf(const Change &change, const Change &applied, bool wantsAll) const {
  Losses losses;
  for (const size_t claim : claimsOn(change))
    if (!Walk(*this, claims_[claim], change, applied).run(losses, wantsAll))
      break;
  return losses;
}

void OrderProof::apply(const Change &change, const Change &applied) {
  for (const size_t claim : claimsOn(change)) {
    Walk walk(*this, claims_[claim], change, applied);
    Losses losses;
    walk.run(losses, true);
    record(claim, walk);
  }
}

} // namespace ptovm::trim
