#include "tools/trim/proof/step_graph.h"

#include "assembler/spelling_of.h"

#include <deque>
#include <unordered_map>

namespace ptovm::trim {
namespace {

constexpr size_t mostPoints = 1 << 18;
constexpr size_t mostForks = 1 << 15;
constexpr size_t mostInstructions = 1 << 23;
/// A loop that only keeps books is followed for so many branches, and then taken to be open.
constexpr unsigned mostDecisions = 1 << 13;
/// A value that is not known is split into its cases if it has no more than these.
constexpr int64_t mostCases = 8;

bool isTaken(Opcode branch, int64_t a, int64_t b) {
  using enum Opcode;
  return llvm::is_contained(a < b    ? std::array{Bne, Blt, Ble}
                            : a == b ? std::array{Beq, Ble, Bge}
                                     : std::array{Bne, Bgt, Bge},
                            branch);
}

/// The buffers of Ascend C lie one after another whatever their sizes, so any size tells them
/// apart. This one is in blocks, and more than a real buffer has.
constexpr int64_t standInForBufferSize = 1 << 14;

bool sizesBuffer(const Instruction &instruction, const Module &module) {
  const auto calls = [&](const Instruction &each, llvm::StringRef names) {
    return findWord(names, spellingOf(module).calleeAt(each.location, module).value_or("-"));
  };
  return instruction.opcode == Opcode::Div && calls(instruction, "InitBuffer") &&
         llvm::none_of(module.code, [&](const Instruction &other) {
           return other.opcode == Opcode::St && calls(other, "InitBufPool Reset Destroy");
         });
}

class Unfolder {
public:
  Unfolder(const ControlFlow &flow, const Branches &branches, const Demand &demand,
           const LeftOutCode &leftOut, const StepContext &context, size_t mostValues)
      : flow_(flow), branches_(branches), demand_(demand), leftOut_(leftOut), context_(context),
        mostValues_(mostValues) {}

  std::optional<StepGraph> run() {
    pending_.push_back({{context_.module, context_.reach}});
    append(pending_.back(), {});
    while (!pending_.empty()) {
      Path path = std::move(pending_.front());
      pending_.pop_front();
      while (advance(path))
        if (++instructions_ > mostInstructions || isTooLarge())
          return std::nullopt;
    }
    if (isTooLarge())
      return std::nullopt;
    cutDeadEnds();
    // A wait that never follows its set may be meant to come first, on a way that no run took.
    for (const StepId id : IdRange(graph_.steps.nextId()))
      if (graph_.steps[id].flag != 0 && !graph_.pointsOf[id].empty())
        earlyWaits_.erase(graph_.steps[id].instruction);
    if (!earlyWaits_.empty())
      return std::nullopt;
    return std::move(graph_);
  }

private:
  struct Path {
    KnownValues values;
    NodeId node{};
    FlagSet raised = 0;
    Guards guards; ///< Of the last instruction that had steps.
    std::optional<GuardId> skipped;
    bool hasPassedLeftOut = false; ///< That which lies before `node`.
    llvm::SmallVector<PointId, 2> ends;
    unsigned decisions = 0;
  };

  bool isTooLarge() const {
    return graph_.points.size() > mostPoints || forks_.size() > mostForks ||
           graph_.flags.size() > StepGraph::mostFlags;
  }

  void link(const Path &path, PointId to) {
    for (const PointId end : path.ends)
      graph_.points[to].predecessors.push_back(end);
  }

  void append(Path &path, const Step &step, FlagSet flag = 0, bool isOwn = false) {
    std::vector<StepId> &known = stepsAt_[path.node];
    auto found = llvm::find_if(known, [&](StepId id) {
      const StepGraph::PlacedStep &other = graph_.steps[id];
      return other == step && other.flag == flag && other.isOwn == isOwn;
    });
    if (found == known.end())
      found = known.insert(
          found, graph_.steps.add({step, path.node, flow_.codeIndexOf(path.node), flag, isOwn}));
    const PointId point = graph_.points.add({*found, path.raised});
    link(path, point);
    path.ends = {point};
  }

  /// Goes on later, unless a path has been here in the same state.
  void fork(Path path) {
    path.values.reduce(demand_.before(path.node), histories_[path.node], mostValues_);
    const size_t state = llvm::hash_combine(
        path.values.hash(), path.node, path.raised, path.skipped, path.hasPassedLeftOut,
        llvm::hash_combine_range(path.guards.begin(), path.guards.end()));
    const auto [known, isNew] = forks_.try_emplace(state, graph_.points.nextId());
    if (!isNew)
      return link(path, known->second);
    append(path, {});
    path.decisions = 0;
    pending_.push_back(std::move(path));
  }

  /// The cases are not reduced, which could make the register unknown again.
  void split(const Path &path, RegisterId reg, int64_t cases) {
    for (int64_t value = 0; value < cases; ++value) {
      pending_.push_back(path);
      pending_.back().values.assign(reg, value);
    }
  }

  /// Returns false if no right program takes the step.
  bool take(Path &path, const Step &step) {
    if (!step.id) {
      append(path, step, 0, true);
      return step.kind != Step::Kind::Halt || path.raised == 0;
    }
    const int64_t id = *path.values.of(*step.id);
    const StepGraph::Flag flag{step.pipe, step.to, static_cast<uint8_t>(id)};
    if (id < 0 || id >= context_.module.profile().flagIds)
      return false;
    auto found = llvm::find(graph_.flags, flag);
    if (found == graph_.flags.end())
      found = graph_.flags.insert(found, flag);
    const FlagSet bit = FlagSet{1} << (found - graph_.flags.begin()) % 64;
    if (((path.raised & bit) != 0) == (step.kind == Step::Kind::Set)) {
      if (step.kind != Step::Kind::Set)
        earlyWaits_.insert(flow_.codeIndexOf(path.node));
      return false;
    }
    append(path, step, bit, true);
    path.raised ^= bit;
    return true;
  }

  bool takeAny(Path &path, llvm::ArrayRef<Steps> ways) {
    const auto start = std::pair(path.ends, path.raised);
    llvm::SmallVector<PointId, 2> ends;
    for (const Steps &way : ways) {
      std::tie(path.ends, path.raised) = start;
      if (!llvm::all_of(way, [&](const Step &step) { return take(path, step); }))
        return false;
      ends.append(path.ends);
    }
    path.ends = ends;
    return true;
  }

  void pass(Path &path, Gap gap) {
    if (gap != Gap::None)
      append(path, {Step::Kind::LeftOutFlags});
    if (gap == Gap::Work)
      for (const Step &step : stepsOfLeftOutCode(context_))
        append(path, step);
  }

  /// An arm that this module has may be missing from another. Returns false if the path has forked.
  bool enterGuards(Path &path) {
    const Guards guards = leftOut_.guardsOf(flow_.codeIndexOf(path.node));
    const Guards earlier = std::exchange(path.guards, guards);
    if (path.skipped && llvm::is_contained(guards, *path.skipped))
      return true;
    path.skipped.reset();
    bool staysWhole = true;
    for (const GuardId guard : guards)
      if (!llvm::is_contained(earlier, guard)) {
        Path without = path;
        without.skipped = guard;
        fork(std::move(without));
        staysWhole = false;
      }
    if (!staysWhole || guards != earlier)
      fork(path);
    return staysWhole && guards == earlier;
  }

  /// These return false once the path has ended or forked.
  bool takeSteps(Path &path) {
    const Instruction &instruction = flow_.instructionOf(path.node);
    const std::vector<Steps> ways = stepsOf(instruction, path.values, context_);
    if (ways.empty())
      return true;
    if (!enterGuards(path))
      return false;
    if (path.skipped && instruction.opcode != Opcode::Halt)
      return true;
    if (const std::optional<Value> &id = ways.front().front().id; id && !path.values.of(*id)) {
      split(path, *id->reg, context_.module.profile().flagIds);
      return false;
    }
    if (!takeAny(path, ways))
      return false;
    if (instruction.opcode == Opcode::Halt)
      halts_.append(path.ends);
    return true;
  }

  bool branch(Path &path) {
    const Instruction &instruction = flow_.instructionOf(path.node);
    const NodeIds &successors = flow_.successorsOf(path.node);
    const std::optional<int64_t> a = path.values.of(std::get<Value>(instruction.operands[0]));
    const std::optional<int64_t> b = path.values.of(std::get<Value>(instruction.operands[1]));
    if (!branches_.isOpen(path.node) && a && b && ++path.decisions < mostDecisions) {
      path.node = successors[isTaken(instruction.opcode, *a, *b) ? 1 : 0];
      return true;
    }
    for (const NodeId next : successors) {
      path.node = next;
      fork(path);
    }
    return false;
  }

  bool advance(Path &path) {
    const NodeId node = path.node;
    const CodeIndex index = flow_.codeIndexOf(node);
    const Instruction &instruction = flow_.instructionOf(node);
    if (!std::exchange(path.hasPassedLeftOut, true))
      pass(path, leftOut_.before(index));
    if (!takeSteps(path))
      return false;
    path.hasPassedLeftOut = false;
    pass(path, leftOut_.after(index));

    const bool hasResult = yieldsValue(instruction);
    const Value result = hasResult ? std::get<Value>(instruction.operands[0]) : Value{};
    const std::optional<Need> need =
        hasResult ? demand_.after(node, variableOf(*result.reg)) : std::nullopt;
    if (!path.values.execute(instruction, need.has_value()) || flow_.successorsOf(node).empty())
      return false;
    if (instruction.has(Trait::Branch) && flow_.successorsOf(node).size() > 1)
      return branch(path);
    path.node = flow_.successorsOf(node).front();
    return !need || path.values.of(result) || goesOnWithout(path, instruction, *need);
  }

  /// For a result that matters but is not known.
  bool goesOnWithout(Path &path, const Instruction &instruction, Need need) {
    const Value &result = std::get<Value>(instruction.operands[0]);
    if (sizesBuffer(instruction, context_.module)) {
      path.values.assign(*result.reg, standInForBufferSize);
      return true;
    }
    const int64_t cases = boundOfResult(instruction).value_or(need.floor == 0 ? need.modulus : 0);
    if (cases == 0 || cases > mostCases)
      return true;
    for (int64_t value = 0; value < cases; ++value) {
      path.values.assign(*result.reg, value);
      fork(path);
    }
    return false;
  }

  void cutDeadEnds() {
    graph_.pointsOf.resize(graph_.steps.size());
    llvm::SetVector<PointId> live(halts_.begin(), halts_.end());
    for (size_t done = 0; done < live.size(); ++done) {
      const PointId point = live[done];
      graph_.pointsOf[graph_.points[point].step].push_back(point);
      for (const PointId earlier : graph_.points[point].predecessors) {
        graph_.points[earlier].successors.push_back(point);
        live.insert(earlier);
      }
    }
  }

  const ControlFlow &flow_;
  const Branches &branches_;
  const Demand &demand_;
  const LeftOutCode &leftOut_;
  const StepContext &context_;
  size_t mostValues_;
  StepGraph graph_;
  std::deque<Path> pending_;
  std::unordered_map<size_t, PointId> forks_;
  std::map<NodeId, KnownValues::History> histories_;
  llvm::DenseMap<NodeId, std::vector<StepId>> stepsAt_;
  llvm::SmallVector<PointId> halts_;
  llvm::DenseSet<CodeIndex> earlyWaits_;
  size_t instructions_ = 0;
};

} // namespace

std::optional<StepGraph> unfold(const ControlFlow &flow, const Branches &branches,
                                const LeftOutCode &leftOut, const StepContext &context) {
  const Demand demand(flow, branches, context.reach);
  // Fewer values of each variable make a smaller graph, in which more accesses seem to meet.
  for (const size_t mostValues : {12U, 3U})
    if (auto graph = Unfolder(flow, branches, demand, leftOut, context, mostValues).run())
      return graph;
  return std::nullopt;
}

} // namespace ptovm::trim
