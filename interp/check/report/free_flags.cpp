#include "interp/check/report/free_flags.h"

#include "isa/module/sync_text.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// The vendor keeps ids 6 and 7 for itself.
constexpr unsigned userFlagIds = 6;
/// Transfers and collectives use the lowest ids between the pipes of a vector core.
constexpr unsigned innerFlagIds = 3;

bool isTransferPipe(Pipe pipe) {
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
    unknown |= ahead & ids;
    ahead = (ahead & ~ids) | (down & ids);
    down = (down & ~ids) | (behind & ids);
    behind &= ~ids;
  }
};

/// Follows the flags between two pipes along every path through a module.
class FlagFlow {
public:
  FlagFlow(const Module &module, Pipe from, Pipe to)
      : module_(module), from_(from), to_(to), before_(module.code.size()) {
    for (const Kernel &kernel : module.kernels)
      for (const Section &section : kernel.sections)
        starts_.push_back(section.begin);
    for (const CodeIndex index : IdRange(module.code.nextId()))
      if (module.code[index].opcode == Opcode::Call)
        returns_.push_back(following(index));
    reach(starts_, {.down = allIds});
    while (!pending_.empty())
      visit(pending_.pop_back_val());
  }

  unsigned downBefore(CodeIndex place) const { return before_[place].surelyDown(); }
  unsigned named() const { return named_; }

private:
  static constexpr unsigned allIds = (1U << userFlagIds) - 1;

  /// Any number can stand in the code: an id is refused only when the run reaches it.
  unsigned name(uint64_t id) {
    const unsigned bit = id < userFlagIds ? 1U << id : 0;
    named_ |= bit;
    return bit;
  }
  unsigned idsOfEvent(const Operand &operand) {
    const auto *id = std::get_if<EventId>(&operand);
    const EventDecl *event = id ? &module_.events[*id] : nullptr;
    return event && event->from == from_ && event->to == to_ ? name(event->id) : 0;
  }

  void apply(const Instruction &instruction, FlagStates &states) {
    const bool isSet = instruction.opcode == Opcode::SetFlag;
    if ((isSet || instruction.opcode == Opcode::WaitFlag) &&
        std::get<Pipe>(instruction.operands[0]) == from_ &&
        std::get<Pipe>(instruction.operands[1]) == to_) {
      const Value &id = *idOperandOf(instruction);
      if (id.reg)
        states.unknown = named_ = allIds;
      else if (isSet)
        states.set(name(id.constant.bits));
      else
        states.wait(name(id.constant.bits));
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

  void visit(CodeIndex index) {
    const Instruction &instruction = module_.code[index];
    FlagStates states = before_[index];
    apply(instruction, states);
    for (const Operand &operand : instruction.operands)
      if (const auto *target = std::get_if<CodeIndex>(&operand))
        reach(*target, states);
    if (instruction.opcode == Opcode::Ret)
      reach(returns_, states);
    else if (instruction.opcode == Opcode::Halt && module_.launches.size() > 1)
      reach(starts_, states);
    else if (!llvm::is_contained({Opcode::Halt, Opcode::Jmp, Opcode::Call}, instruction.opcode))
      reach(following(index), states);
  }

  void reach(llvm::ArrayRef<CodeIndex> places, const FlagStates &states) {
    for (const CodeIndex place : places)
      if (before_.contains(place) && before_[place].include(states))
        pending_.push_back(place);
  }

  const Module &module_;
  Pipe from_;
  Pipe to_;
  IdVector<CodeIndex, FlagStates> before_;
  std::vector<CodeIndex> starts_;
  std::vector<CodeIndex> returns_;
  llvm::SmallVector<CodeIndex> pending_;
  unsigned named_ = 0;
};

} // namespace

std::vector<uint8_t> usableFlagIds(const Module &module, Pipe from, Pipe to) {
  const bool isShared =
      isTransferPipe(from) && isTransferPipe(to) && llvm::any_of(module.code, isTransfer);
  std::vector<uint8_t> ids;
  for (unsigned id = isShared ? innerFlagIds : 0;
       id < std::min<unsigned>(userFlagIds, module.profile().flagIds); ++id)
    ids.push_back(static_cast<uint8_t>(id));
  return ids;
}

std::optional<uint8_t> freeFlagId(const Module &module, Pipe from, Pipe to, CodeIndex place) {
  const FlagFlow flow(module, from, to);
  const std::vector<uint8_t> usable = usableFlagIds(module, from, to);
  for (const unsigned free : {~flow.named(), flow.downBefore(place)})
    for (const uint8_t id : usable)
      if ((free >> id & 1) != 0)
        return id;
  return std::nullopt;
}

} // namespace ptovm
