// A module decoded for running. Immutable, so snapshots and threads share one.
#pragma once

#include "interp/state/core.h"
#include "isa/analysis/polls.h"
#include "isa/module/module.h"

namespace ptovm {

/// A place in a core's register file, which holds the constants too.
enum class Slot : uint32_t {};

/// A register instruction in the form that the scalar loop runs.
struct Decoded {
  enum class Op : uint8_t {
    Mov,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Sar,
    Min,
    Max,
    Cmp,
    Sel,
    Beq,
    Bne,
    Blt,
    Ble,
    Bgt,
    Bge,
    // The same on integers of up to 32 bits.
    ShortMov,
    ShortAdd,
    ShortSub,
    ShortMul,
    ShortAnd,
    ShortOr,
    ShortXor,
    ShortShl,
    ShortShr,
    ShortCmp,
    // Adds that a `Blt` follows, as at the end of most loops. They go straight on to it.
    AddThenBlt,
    ShortAddThenBlt,
    Require, ///< Passes if `a` is not zero, and otherwise counts as `Rare`.
    Narrow,  ///< Any other `narrowOp` on integers of `type`.
    Rare,    ///< Float arithmetic, calls and asserts, which go by the instruction itself.
    Load,    ///< An `ld` from `a + b`, which counts as `Other` unless that is private memory.
    Store,   ///< Likewise an `st` of `c`.
    Other,   ///< Not a register instruction.
  };
  Op op = Op::Other;
  Op narrowOp = Op::Other;
  ElementType type = ElementType::I64;
  Comparison comparison{};
  /// A backward branch over an instruction that could wait for another core.
  bool mayPoll = false;
  /// The destination's slot, or a branch's target.
  uint32_t result = 0;
  Slot a{};
  Slot b{};
  Slot c{};
  /// Of a short `type`: its bits, and its sign bit if it has one.
  uint32_t mask = 0;
  uint32_t sign = 0;

  uint64_t shortened(uint64_t bits) const {
    return uint64_t{(static_cast<uint32_t>(bits) & mask) ^ sign} - sign;
  }
};

class Program {
public:
  /// `module` has been verified. A module that only appends to an earlier one keeps its slots.
  explicit Program(Module module);

  /// The same, with some polls taken for plain loads.
  Program withoutPolls(llvm::function_ref<bool(const Poll &)> drops) const;

  const Module &module() const { return module_; }
  const Profile &profile() const { return profile_; }
  const Decoded *decoded() const { return decoded_.data(); }
  Pipe pipeOf(CodeIndex index) const { return pipes_[index]; }

  const Polls &polls() const { return polls_; }
  /// Whether it is a `ttest`, a returning atomic, marked `.flag`, or a poll under some caller.
  bool mayReadSignal(CodeIndex index) const { return signalReads_[index] != 0; }
  Slot slotOf(RegisterId reg) const { return registerSlots_[reg]; }
  size_t firstBindingOf(TileId tile) const { return firstBindings_[tile]; }
  /// Registers, tiles and views as a launch finds them.
  const Frame &initialFrame() const { return initialFrame_; }
  /// Who takes part in a `syncall` that does not say: the kinds of core whose code holds one.
  Participants defaultParticipants(KernelId kernel) const { return participants_[kernel]; }

private:
  class Decoder;

  Module module_;
  const Profile &profile_;
  Polls polls_;
  IdVector<CodeIndex, char> signalReads_;
  std::vector<Decoded> decoded_;
  IdVector<CodeIndex, Pipe> pipes_;
  IdVector<RegisterId, Slot> registerSlots_;
  IdVector<TileId, size_t> firstBindings_;
  IdVector<KernelId, Participants> participants_;
  Frame initialFrame_;
};

} // namespace ptovm
