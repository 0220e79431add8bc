#include "tools/trim/proof/cache_proof.h"

namespace ptovm::trim {

/// From one `dcci`, back to the uses of its line and on to what may notice it.
class CacheProof::Search {
public:
  Search(const CacheProof &proof, StepId clean, const Change &change, const Change &applied)
      : proof_(proof), graph_(proof.graph_), conflicts_(proof.conflicts_), clean_(clean),
        change_(change), applied_(applied) {}

  std::optional<Loss> run() {
    findUses();
    const std::optional<StepId> observer = user_ ? findObserver() : std::nullopt;
    if (!observer)
      return std::nullopt;
    Loss loss{graph_.steps[*user_].instruction, graph_.steps[*observer].instruction};
    if (graph_.steps[*user_].route == Route::LeftOut ||
        graph_.steps[*observer].route == Route::LeftOut)
      loss.doubt = Doubt::LeftOut;
    else if (conflicts_.evidenceOf(*user_).givenRuns == 0 ||
             conflicts_.evidenceOf(*observer).givenRuns == 0)
      loss.doubt = Doubt::Unreached;
    return loss;
  }

private:
  using Route = Step::Route;

  bool isGone(const StepGraph::PlacedStep &step) const {
    return step.isOwn &&
           (change_.contains(step.instruction) || applied_.contains(step.instruction));
  }
  bool mayShareLine(StepId touch) const {
    return graph_.steps[clean_].uses.empty() ||
           conflicts_.between(touch, clean_) != Conflict::None ||
           conflicts_.between(clean_, touch) != Conflict::None;
  }

  /// Whether `later` follows in straight code that does not change what the operand stands for.
  bool keepsAddress(NodeId earlier, NodeId later, const TensorRef &operand) const {
    const ControlFlow &flow = proof_.flow_;
    const FlowVariables variables = variablesOf(flow.module(), operand);
    for (NodeId node = later; !variables.empty() && (node != earlier || node == later);) {
      if (flow.predecessorsOf(node).size() != 1 || node == NodeId{})
        return false;
      node = flow.predecessorsOf(node).front();
      for (const FlowVariable output : Dataflow(flow.module(), flow.instructionOf(node)).outputs)
        if (llvm::is_contained(variables, output))
          return false;
    }
    return true;
  }

  /// Whether it is another `dcci` that stays, and is sure to take in the same line.
  bool standsIn(const StepGraph::PlacedStep &other, bool comesFirst) const {
    const StepGraph::PlacedStep &own = graph_.steps[clean_];
    if (other.route != Route::Clean || isGone(other) ||
        !cleansGm(proof_.flow_.module().code[other.instruction]))
      return false;
    return other.uses.empty() ||
           (!own.uses.empty() && *own.uses[0].operand == *other.uses[0].operand &&
            keepsAddress(comesFirst ? other.node : own.node, comesFirst ? own.node : other.node,
                         *own.uses[0].operand));
  }

  void findUses() {
    const std::vector<PointId> &starts = graph_.pointsOf[clean_];
    llvm::SetVector<PointId> found(starts.begin(), starts.end());
    for (size_t done = 0; done < found.size() && !isDirty_; ++done)
      for (const PointId point : graph_.points[found[done]].predecessors) {
        const StepId id = graph_.points[point].step;
        const StepGraph::PlacedStep &step = graph_.steps[id];
        const bool isUnseen =
            step.route == Route::LeftOut || (point == PointId{} && proof_.outlivesLaunch_);
        if (isUnseen || (step.route == Route::Cached && mayShareLine(id))) {
          user_ = isDirty_ ? user_ : id;
          isDirty_ |= isUnseen || step.uses[0].writes;
          isSignal_ |= conflicts_.releases(id);
        }
        if (!standsIn(step, true))
          found.insert(point);
      }
  }

  bool notices(StepId id) const {
    const Step &step = graph_.steps[id];
    const Sharing &sharing = conflicts_.sharing();
    if (step.kind == Step::Kind::Halt)
      return proof_.outlivesLaunch_ || isSignal_;
    if (step.kind != Step::Kind::Touch || step.route == Route::Clean)
      return false;
    if (step.route == Route::LeftOut ||
        (isDirty_ && (conflicts_.releases(id) || conflicts_.acquires(id))))
      return true;
    if (step.route != Route::Cached)
      return isDirty_ && conflicts_.between(clean_, id) != Conflict::None;
    return mayShareLine(id) &&
           (conflicts_.reaches(id, sharing.writtenAroundCache) ||
            conflicts_.reaches(id, sharing.signals) ||
            (sharing.hasMeetings && conflicts_.reaches(id, sharing.storedThroughCache)));
  }

  std::optional<StepId> findObserver() const {
    // With each point, whether a `dsb` on the way has waited for the write-back.
    llvm::SetVector<std::pair<PointId, unsigned>> found;
    for (const PointId start : graph_.pointsOf[clean_])
      found.insert({start, 0});
    for (size_t done = 0; done < found.size(); ++done) {
      const auto [from, isFenced] = found[done];
      for (const PointId point : graph_.points[from].successors) {
        const StepGraph::PlacedStep &step = graph_.stepAt(point);
        if (notices(graph_.points[point].step))
          return graph_.points[point].step;
        if (isFenced != 0 || !standsIn(step, false))
          found.insert(
              {point, isDirty_ && step.kind == Step::Kind::Fence && !isGone(step) ? 1U : isFenced});
      }
    }
    return std::nullopt;
  }

  const CacheProof &proof_;
  const StepGraph &graph_;
  const Conflicts &conflicts_;
  StepId clean_;
  const Change &change_;
  const Change &applied_;
  std::optional<StepId> user_;
  bool isDirty_ = false;
  bool isSignal_ = false;
};

bool cleansGm(const Instruction &instruction) {
  return instruction.word<Attribute::Target>().value_or(CacheTarget::Out) <= CacheTarget::All &&
         (instruction.opcode != Opcode::Dcci || tensorOperandOf(instruction));
}

Losses CacheProof::lossesOf(const Change &change, const Change &applied) const {
  for (const StepId id : IdRange(graph_.steps.nextId()))
    if (const StepGraph::PlacedStep &step = graph_.steps[id];
        step.route == Step::Route::Clean && change.contains(step.instruction))
      if (const std::optional<Loss> loss = Search(*this, id, change, applied).run())
        return {*loss};
  return {};
}

} // namespace ptovm::trim
