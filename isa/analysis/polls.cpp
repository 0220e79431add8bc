#include "isa/analysis/polls.h"

#include "isa/analysis/address_form.h"
#include "isa/analysis/loop_motion.h"
#include "isa/table/hardware.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace ptovm {
namespace {

/// These keep the search in step with the length of the program.
constexpr size_t maxWaitNodes = 4096;
constexpr size_t maxApproachNodes = 256;
/// Beyond this, a loop is not searched again for loads that poll in an inner one.
constexpr size_t maxRetryNodes = 128;
/// Copies of functions can multiply at each level of calls.
constexpr size_t maxCopiedNodes = size_t{1} << 14;

/// A load, and the comparison that its value reaches.
using TestedLoads = std::map<NodeId, NodeId>;

/// The loads whose values lead to one of `branches`, by way of a comparison in which nothing
/// `moves`. Once compared, a value may be combined with anything, such as a bound on the tries.
TestedLoads findTestedLoads(Dependences &terms, llvm::ArrayRef<NodeId> branches,
                            Dependences::Via via, llvm::function_ref<bool(TermId)> isTest) {
  struct Step {
    TermId term{};
    std::optional<NodeId> test;
  };
  std::deque<Step> steps;
  llvm::DenseSet<std::pair<TermId, unsigned>> seen;
  const auto reach = [&](TermId term, std::optional<NodeId> test) {
    if (seen.insert({term, test ? 1 : 0}).second)
      steps.push_back({term, test});
  };
  for (const NodeId branch : branches)
    reach(terms.resultOf(branch), std::nullopt);

  TestedLoads loads;
  for (; !steps.empty(); steps.pop_front()) {
    const auto [id, laterTest] = steps.front();
    const Term &term = terms[id];
    const std::optional<NodeId> test = isTest(id) ? term.node : laterTest;
    if (via == Dependences::Via::DataAndBranches)
      for (const TermId decider : term.deciders)
        reach(decider, std::nullopt);
    if (terms.isLoaded(id)) {
      if (test)
        loads.emplace(term.node, *test);
      // What gave the address is not polled, but what was put there may be.
      for (const TermId stored : terms.storedValuesOf(id))
        reach(stored, test);
      if (!terms.instructionOf(id)->has(Trait::ReadsCell))
        continue;
    }
    for (const TermId input : term.inputs)
      reach(input, test);
  }
  return loads;
}

class PollFinder {
public:
  PollFinder(const ControlFlow &flow, const AddressReach &reach) : flow_(flow), reach_(reach) {}

  std::map<NodeId, Poll> find();

private:
  bool isPrivate(NodeId node) const { return reach_.isPrivate(flow_.instructionOf(node)); }
  bool loads(NodeId node) const { return isLoad(flow_.instructionOf(node)) && !isPrivate(node); }
  bool writesCell(NodeId node) const {
    const Instruction &instruction = flow_.instructionOf(node);
    return instruction.has(Trait::WritesCell) ||
           (instruction.opcode == Opcode::St && reach_.of(instruction).ub);
  }
  bool waits(NodeId node) const {
    return polls_.contains(node) || flow_.instructionOf(node).opcode == Opcode::TWait;
  }
  struct Wait {
    TestedLoads polls;
    bool mayGiveUp = false;
  };
  Wait findWaitIn(const Stretch &loop) const;
  Poll &add(NodeId load, NodeId test, NodeId lead);
  void addFirstLooks(const Stretch &loop, const TestedLoads &polls);
  bool isPacedByOthers(const LoopMotion &motion, NodeId load) const;
  bool mayRefresh(const Stretch &loop, NodeId load) const;
  TestedLoads findFirstLooks(const Stretch &loop, const TestedLoads &polls) const;

  const ControlFlow &flow_;
  const AddressReach &reach_;
  std::map<NodeId, Poll> polls_;
  llvm::DenseSet<NodeId> inWaits_;                ///< The nodes of their loops.
  llvm::DenseMap<NodeId, NodeId> innermostHeads_; ///< Of the loops so far, for each of their nodes.
};

// A loop that shakes hands with another core in each round reads its commands, and does not poll.
bool PollFinder::isPacedByOthers(const LoopMotion &motion, NodeId load) const {
  if (flow_.instructionOf(load).opcode == Opcode::Atomic)
    return false;
  const auto mustPass = [&](llvm::function_ref<bool(NodeId)> kind) {
    return !motion.canCircle(load, kind);
  };
  const auto answers = [&](NodeId node) {
    return isStore(flow_.instructionOf(node)) && !isPrivate(node) && !writesCell(node) &&
           !inWaits_.contains(node);
  };
  return mustPass(
             [&](NodeId node) { return flow_.instructionOf(node).has(Trait::WaitsForCore); }) ||
         (mustPass([&](NodeId node) { return waits(node); }) && mustPass(answers));
}

PollFinder::Wait PollFinder::findWaitIn(const Stretch &loop) const {
  using Via = Dependences::Via;
  Dependences terms(flow_, reach_, loop);
  const std::vector<NodeId> exits = exitsOf(flow_, loop);
  if (findTestedLoads(terms, exits, Via::DataAndBranches, [&](TermId id) {
        return terms.instructionOf(id) != nullptr;
      }).empty())
    return {};

  const LoopMotion motion(terms);
  const auto testedAgainst = [&](const TermSet &moving, Via via) {
    TestedLoads found = findTestedLoads(
        terms, exits, via, [&](TermId id) { return motion.compares(id) && !moving.contains(id); });
    std::erase_if(found,
                  [&](const auto &entry) { return moving.contains(terms.resultOf(entry.first)); });
    return found;
  };
  // A loop that tests one word in one way polls it, whatever it does meanwhile.
  TestedLoads polls = testedAgainst(motion.changing(), Via::Data);
  std::erase_if(polls, [&](const auto &entry) {
    return !isScalarLoad(flow_.instructionOf(entry.first)) ||
           innermostHeads_.lookup(entry.first) != loop.head;
  });
  // Any other must have a round in which it does nothing.
  for (const auto &[load, test] : testedAgainst(motion.advancing(), Via::DataAndBranches))
    if (!motion.works(load) &&
        motion.canCircle(load, [&](NodeId node) { return motion.works(node); }))
      polls.emplace(load, test);
  std::erase_if(polls, [&](const auto &entry) { return isPacedByOthers(motion, entry.first); });
  const bool counts = llvm::any_of(
      exits, [&](NodeId exit) { return motion.advancing().contains(terms.resultOf(exit)); });
  const bool mayCountInTile =
      llvm::any_of(loop.nodes, [&](NodeId node) { return writesCell(node); });
  return {std::move(polls), counts || (mayCountInTile && exits.size() > 1)};
}

bool PollFinder::mayRefresh(const Stretch &loop, NodeId load) const {
  if (const Opcode opcode = flow_.instructionOf(load).opcode;
      opcode != Opcode::Ldgm && opcode != Opcode::Ld)
    return true;
  const Stretch nothing;
  Dependences asWritten(flow_, reach_, nothing);
  const auto addressAt = [&](NodeId node) {
    return AddressForm::of(asWritten, node, *tensorOperandOf(flow_.instructionOf(node)));
  };
  const AddressForm polled = addressAt(load);
  return llvm::any_of(loop.nodes, [&](NodeId node) {
    const Instruction &step = flow_.instructionOf(node);
    if (const auto target = step.word<Attribute::Target>();
        target == CacheTarget::Ub || target == CacheTarget::Atomic)
      return false;
    if (step.opcode != Opcode::Dcci || !tensorOperandOf(step))
      return step.has(Trait::DropsCache) || infoOf(step.opcode).needs == Feature::Comm;
    const AddressForm cleaned = addressAt(node);
    const auto lineOf = [](const AddressForm &form) {
      return form.constant % static_cast<uint64_t>(maxTensorBytes) / cacheLineBytes;
    };
    return !cleaned.tensor || !polled.tensor ||
           (cleaned.tensor == polled.tensor &&
            (!cleaned.factors.empty() || !polled.factors.empty() ||
             lineOf(cleaned) == lineOf(polled)));
  });
}

// A load of the polled place before the loop, whose value some branch on the way tests.
TestedLoads PollFinder::findFirstLooks(const Stretch &loop, const TestedLoads &polls) const {
  const Stretch approach = approachTo(flow_, loop, maxApproachNodes);
  if (llvm::all_of(approach.nodes, [&](NodeId node) { return !loads(node) || waits(node); }))
    return {};
  std::vector<NodeId> guards;
  for (const NodeId node : approach.nodes)
    if (flow_.successorsOf(node).size() > 1)
      guards.push_back(node);

  Dependences terms(flow_, reach_, approach);
  TestedLoads looks = findTestedLoads(terms, guards, Dependences::Via::Data, [&](TermId id) {
    return terms.instructionOf(id) && flow_.successorsOf(terms[id].node).size() > 1;
  });
  const auto addressAt = [&](NodeId node) -> std::optional<AddressForm> {
    const TensorRef *operand = tensorOperandOf(flow_.instructionOf(node));
    return operand ? std::optional(AddressForm::of(terms, node, *operand)) : std::nullopt;
  };
  const Dependences inLoop(flow_, reach_, loop);
  const auto isPolled = [&](const AddressForm &look, AddressForm polled) {
    const bool scans = std::erase_if(polled.factors, [&](const auto &factor) {
                         return inLoop.isWritten(factor.first);
                       }) > 0;
    if (!scans)
      return look == polled;
    return look.tensor == polled.tensor && look.constant == polled.constant &&
           std::ranges::includes(look.factors, polled.factors);
  };
  std::erase_if(looks, [&](const auto &entry) {
    const std::optional<AddressForm> look = addressAt(entry.first);
    return !look || llvm::none_of(llvm::make_first_range(polls), [&](NodeId poll) {
      const std::optional<AddressForm> polled = addressAt(poll);
      return polled && isPolled(*look, *polled);
    });
  });
  return looks;
}

Poll &PollFinder::add(NodeId load, NodeId test, NodeId lead) {
  Poll poll{flow_.returnsOf(load), flow_.codeIndexOf(test), flow_.codeIndexOf(lead), false, false};
  return polls_.try_emplace(load, std::move(poll)).first->second;
}

void PollFinder::addFirstLooks(const Stretch &loop, const TestedLoads &polls) {
  for (const auto &[load, test] : findFirstLooks(loop, polls))
    if (!polls_.contains(load))
      add(load, test, polls.begin()->first).mayBeRefreshed = true;
}

std::map<NodeId, Poll> PollFinder::find() {
  for (const Stretch &loop : findLoops(flow_, maxWaitNodes)) {
    for (const NodeId node : loop.nodes)
      innermostHeads_.try_emplace(node, *loop.head);
    if (llvm::none_of(loop.nodes, [&](NodeId node) {
          return loads(node) && (!waits(node) || loop.nodes.size() <= maxRetryNodes);
        }))
      continue;
    const auto [polls, mayGiveUp] = findWaitIn(loop);
    if (polls.empty())
      continue;
    if (!llvm::all_of(llvm::make_first_range(polls), [&](NodeId load) { return waits(load); }))
      inWaits_.insert(loop.nodes.begin(), loop.nodes.end());
    for (const auto &[load, test] : polls) {
      Poll &poll = add(load, test, polls.begin()->first);
      poll.mayGiveUp |= mayGiveUp;
      poll.mayBeRefreshed |= mayRefresh(loop, load);
    }
    addFirstLooks(loop, polls);
  }
  for (const NodeId node : IdRange(flow_.nodeCount())) {
    if (flow_.instructionOf(node).opcode != Opcode::TWait)
      continue;
    Stretch wait;
    wait.nodes.insert(node);
    addFirstLooks(wait, {{node, node}});
  }
  return std::move(polls_);
}

} // namespace

bool alwaysReadsSignal(const Instruction &instruction) {
  return instruction.has(Trait::ReadsSignal) || instruction.has(Attribute::Flag);
}

Polls::Polls(const Module &module) {
  const AddressReach reach(module);
  std::vector<CodeIndex> loads;
  for (const CodeIndex index : IdRange(module.code.nextId()))
    if (isScalarLoad(module.code[index]) && !reach.isPrivate(module.code[index]))
      loads.push_back(index);
  if (loads.empty())
    return;

  llvm::SetVector<CodeIndex> entries;
  IdVector<CodeIndex, char> isReached(module.code.size());
  size_t searched = 0;
  size_t spareCopies = module.code.size() + maxCopiedNodes;
  const auto searchFrom = [&](CodeIndex entry) {
    for (entries.insert(entry); searched < entries.size(); ++searched) {
      const ControlFlow flow(module, entries[searched], spareCopies);
      entries.insert(flow.skippedFunctions().begin(), flow.skippedFunctions().end());
      for (const NodeId node : IdRange(flow.nodeCount()))
        isReached[flow.codeIndexOf(node)] = 1;
      for (auto &[node, poll] : PollFinder(flow, reach).find())
        polls_[flow.codeIndexOf(node)].push_back(std::move(poll));
    }
  };
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      searchFrom(section.begin);
  // Code that is typed into the REPL belongs to no section.
  for (const CodeIndex load : loads)
    if (isReached[load] == 0)
      searchFrom(load);
}

llvm::ArrayRef<Poll> Polls::of(CodeIndex load) const {
  const auto found = polls_.find(load);
  return found == polls_.end() ? llvm::ArrayRef<Poll>() : llvm::ArrayRef(found->second);
}

void Polls::drop(llvm::function_ref<bool(const Poll &)> drops) {
  for (auto &[load, polls] : polls_)
    std::erase_if(polls, drops);
}

const Poll *Polls::find(CodeIndex load, llvm::ArrayRef<CodeIndex> returns) const {
  for (const Poll &poll : of(load))
    if (returns.take_back(poll.returns.size()) == llvm::ArrayRef(poll.returns))
      return &poll;
  return nullptr;
}

} // namespace ptovm
