#include "isa/analysis/free_flags.h"

#include "isa/analysis/control_flow.h"
#include "isa/module/sync_steps.h"
#include "isa/table/inner_sync.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// The vendor keeps ids 6 and 7 for itself.
constexpr unsigned userFlagIds = 6;
/// Transfers and collectives use the lowest ids between the pipes of a vector core.
constexpr unsigned innerFlagIds = 3;
/// A bit for the id with which the scalar unit walks the indices of a gather or a scatter.
constexpr unsigned walkFlagIds = 1;
constexpr unsigned allFlagIds = (1U << userFlagIds) - 1;
/// Beyond this many nodes of called functions, the flags that they name are taken to be unknown.
constexpr size_t mostFollowedCallNodes = size_t{1} << 16;

bool isStagingPipe(Pipe pipe) {
  return pipe == Pipe::MTE2 || pipe == Pipe::MTE3 || pipe == Pipe::V;
}

bool isTransfer(const Instruction &instruction) {
  return infoOf(instruction.opcode).needs == Feature::Comm &&
         llvm::any_of(instruction.operands, [](const Operand &operand) {
           return std::holds_alternative<TileRef>(operand);
         });
}

/// For each state that a flag may be in at some place, a bit for each id.
struct FlagStates {
  unsigned awaited = 0; ///< Its wait has been issued ahead of its set.
  unsigned down = 0;
  unsigned raised = 0;
  unsigned unknown = 0;
  unsigned named = 0; ///< By the sets and waits that were applied to it. `include` leaves it out.

  void set(unsigned ids) { move(ids, awaited, raised); }
  void wait(unsigned ids) { move(ids, raised, awaited); }
  unsigned surelyDown() const { return down & ~(awaited | raised | unknown); }

  /// Returns whether that was news.
  bool include(const FlagStates &other) {
    const FlagStates before = *this;
    awaited |= other.awaited;
    down |= other.down;
    raised |= other.raised;
    unknown |= other.unknown;
    return *this != before;
  }
  bool operator==(const FlagStates &) const = default;

private:
  void move(unsigned ids, unsigned &behind, unsigned &ahead) {
    named |= ids;
    unknown |= ahead & ids;
    ahead = (ahead & ~ids) | (down & ids);
    down = (down & ~ids) | (behind & ids);
    behind &= ~ids;
  }
};

/// What instructions do to the flags between two pipes.
class FlagEffects {
public:
  FlagEffects(const Module &module, Pipe from, Pipe to) : module_(module), from_(from), to_(to) {}

  void apply(const Instruction &instruction, FlagStates &states) const {
    const bool isSet = instruction.opcode == Opcode::SetFlag;
    if ((isSet || instruction.opcode == Opcode::WaitFlag) &&
        std::get<Pipe>(instruction.operands[0]) == from_ &&
        std::get<Pipe>(instruction.operands[1]) == to_) {
      const Value &id = *idOperandOf(instruction);
      if (id.reg)
        states.unknown = states.named = allFlagIds;
      else if (isSet)
        states.set(bitOf(id.constant.bits));
      else
        states.wait(bitOf(id.constant.bits));
    }
    for (const Operand &operand : instruction.operands)
      states.wait(idsOfEvent(operand));
    for (const AttributeValue &option : instruction.attributes) {
      if (option.attribute == Attribute::Wait)
        states.wait(idsOfEvent(option.value));
      else
        states.set(idsOfEvent(option.value));
    }
  }

  /// The ids that the code from `begin` up to `end` may change.
  unsigned namedIn(CodeIndex begin, CodeIndex end) const {
    unsigned named = 0;
    for (const CodeIndex index : IdRange(begin, end)) {
      FlagStates states;
      apply(module_.code[index], states);
      named |= states.named;
    }
    return named;
  }

private:
  /// Any number can stand in the code: an id is refused only when the run reaches it.
  static unsigned bitOf(uint64_t id) { return id < userFlagIds ? 1U << id : 0; }
  unsigned idsOfEvent(const Operand &operand) const {
    const auto *id = std::get_if<EventId>(&operand);
    const EventDecl *event = id ? &module_.events[*id] : nullptr;
    return event && event->from == from_ && event->to == to_ ? bitOf(event->id) : 0;
  }

  const Module &module_;
  Pipe from_;
  Pipe to_;
};

/// The states of the flags before each node, along every path from the entry.
IdVector<NodeId, FlagStates> followFlags(const ControlFlow &flow, const FlagEffects &effects,
                                         const FlagStates &atEntry) {
  IdVector<NodeId, FlagStates> before(indexOf(flow.nodeCount()));
  before[NodeId{}] = atEntry;
  for (llvm::SmallVector<NodeId> pending{NodeId{}}; !pending.empty();) {
    const NodeId node = pending.pop_back_val();
    FlagStates states = before[node];
    effects.apply(flow.instructionOf(node), states);
    for (const NodeId next : flow.successorsOf(node))
      if (before[next].include(states))
        pending.push_back(next);
  }
  return before;
}

IdVector<CodeIndex, unsigned> findIdsDown(const Module &module, const FlagEffects &effects) {
  std::vector<ControlFlow> flows;
  size_t spareCopies = mostFollowedCallNodes;
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      flows.emplace_back(module, section.begin, spareCopies);
  FlagStates atStart{.down = allFlagIds};
  if (llvm::any_of(flows, [](const ControlFlow &flow) { return !flow.skippedFunctions().empty(); }))
    for (const Function &function : module.functions)
      atStart.unknown |= effects.namedIn(function.begin, function.end);

  IdVector<CodeIndex, FlagStates> atCode(module.code.size());
  // One launch may leave a flag for the next.
  for (bool isNews = true; std::exchange(isNews, false);)
    for (const ControlFlow &flow : flows) {
      const IdVector<NodeId, FlagStates> before = followFlags(flow, effects, atStart);
      for (const NodeId node : IdRange(flow.nodeCount())) {
        atCode[flow.codeIndexOf(node)].include(before[node]);
        if (module.launches.size() > 1 && flow.instructionOf(node).opcode == Opcode::Halt)
          isNews |= atStart.include(before[node]);
      }
    }
  IdVector<CodeIndex, unsigned> down;
  for (const FlagStates &states : atCode)
    down.add(states.surelyDown());
  return down;
}

} // namespace

std::vector<uint8_t> usableFlagIds(const Module &module, Pipe from, Pipe to) {
  const bool isShared =
      isStagingPipe(from) && isStagingPipe(to) && llvm::any_of(module.code, isTransfer);
  unsigned inner = 0;
  for (const Instruction &instruction : module.code)
    inner |= instruction.has(Trait::Indexed)
                 ? walkFlagIds
                 : innerFlagIdsOf(instruction.opcode, module.profile(), from, to);
  std::vector<uint8_t> ids;
  for (unsigned id = isShared ? innerFlagIds : 0;
       id < std::min<unsigned>(userFlagIds, module.profile().flagIds); ++id)
    if ((inner >> id & 1) == 0)
      ids.push_back(static_cast<uint8_t>(id));
  return ids;
}

std::vector<uint8_t> unnamedFlagIds(const Module &module, Pipe from, Pipe to) {
  const unsigned named = FlagEffects(module, from, to).namedIn(CodeIndex{}, module.code.nextId());
  std::vector<uint8_t> ids = usableFlagIds(module, from, to);
  std::erase_if(ids, [&](uint8_t id) { return (named >> id & 1) != 0; });
  return ids;
}

std::optional<uint8_t> FreeFlags::idAt(const Module &module, Pipe from, Pipe to, CodeIndex place) {
  Known &known = known_[{from, to}];
  if (known.codeSize != module.code.size())
    known = {module.code.size(), usableFlagIds(module, from, to), unnamedFlagIds(module, from, to)};
  if (!known.unnamed.empty())
    return known.unnamed.front();
  if (!known.down)
    known.down = std::make_shared<const IdsDown>(findIdsDown(module, {module, from, to}));
  for (const uint8_t id : known.usable)
    if (((*known.down)[place] >> id & 1) != 0)
      return id;
  return std::nullopt;
}

} // namespace ptovm
