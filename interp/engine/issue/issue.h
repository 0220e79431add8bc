// What the `issue` function of a row works with. It may act at once, through `transition`, or plan
// steps, which the scalar unit then takes in order, waiting where it must.
#pragma once

#include "interp/engine/transition.h"

namespace ptovm {

class Issue {
public:
  explicit Issue(Transition &turn)
      : transition(turn), core(turn.core), module(turn.program.module()),
        profile(turn.program.profile()), instruction(module.code[core.frame.pc]),
        operands(turn.operands()) {}

  Transition &transition;
  Core &core;
  const Module &module;
  const Profile &profile;
  const Instruction &instruction;
  const OperandReader operands;

  // Operands, by their position in the instruction's form.
  bool has(size_t position) const { return instruction.hasOperand(position); }
  template <typename T>
  bool is(size_t position) const {
    return has(position) && std::holds_alternative<T>(instruction.operands[position]);
  }
  template <typename T>
  const T &operand(size_t position) const {
    return std::get<T>(instruction.operands[position]);
  }
  Scalar scalar(size_t position) const { return operands.scalar(operand<Value>(position)); }
  int64_t integer(size_t position) const { return scalar(position).integer(); }
  /// The value of a Value attribute.
  std::optional<int64_t> option(Attribute attribute) const;
  TileValue tile(size_t position) const { return operands.tile(operand<TileRef>(position)); }
  TileBinding &binding(size_t position) const;
  ElementType typeOf(size_t position) const;
  TensorValue tensor(size_t position) const;
  GmAddress address(size_t position) const {
    return operands.address(operand<TensorRef>(position));
  }
  GmAddress accessedAddress(size_t position) const {
    return operands.accessedAddress(operand<TensorRef>(position));
  }
  void setResult(size_t position, Scalar value) const;
  int64_t &latch(Latch which) const { return core.latches[indexOf(which)]; }

  /// Throws a fault if the core lacks it.
  void requirePipe(Pipe pipe) const;
  /// Complains with the rule's code, if the profile has it. The rule itself is the default help.
  /// `setter` is the instruction that set the mode which is to blame.
  void breaks(DeviceRule rule, std::string message, std::string help = {},
              std::optional<CodeIndex> setter = {}) const;

  /// Marks the steps planned from here on as inner ones.
  void beginInnerSteps() { inner_ = true; }
  void plan(Step step) const;
  void enqueue(PipeOp op) const;
  void enqueueWork(Pipe pipe, Work work, bool holdsScalar) const;
  /// Queues another row's work as a part of this instruction.
  void enqueueWork(Pipe pipe, Opcode opcode, llvm::ArrayRef<OperandValue> values,
                   llvm::ArrayRef<AttributeValue> attributes = {}) const;
  void setFlag(PipeFlag flag) const;
  void waitFlag(PipeFlag flag) const;
  /// A set and its wait.
  void handOver(PipeFlag flag) const;
  void setCross(Pipe pipe, CrossFlag flag) const;
  /// Holds `pipe` where the profile can, and otherwise the scalar unit.
  void waitCross(Pipe pipe, CrossFlag flag) const;
  void drainPipes() const;
  void fence(FenceDomain domain) const { plan({.kind = Step::Kind::Fence, .domain = domain}); }

  /// Asks to be called again once the planned steps are taken, with `cursor()` set to `next`.
  void continueAt(int64_t next) const;
  int64_t cursor() const { return core.sequence.cursor; }

private:
  bool inner_ = false;
};

#define ISSUE_INSN(id, ...) void issue##id(Issue &issue);
#include "isa/table/instructions.def"

/// Throws a fault if the core has no such flag.
PipeFlag flagOf(const Issue &issue, Pipe from, Pipe to, int64_t id);
/// Throws unless `id` is in 0 to `count` - 1.
uint8_t requireId(const char *what, int64_t id, int64_t count);

/// Complains if a barrier of all blocks would hang on the card.
void requireResidentBlocks(const Issue &issue);

/// Plans the waits with which a producer closes its FIFOs, and returns whether there are any.
bool planLeftoverCredits(Issue &issue);

/// For a `require` whose condition is zero.
void reportUnmetRequirement(const Issue &issue);

/// Plans a gather or a scatter.
void issueIndexedAccess(Issue &issue);

/// Plans the instruction of any WORK row.
void issueWork(Issue &issue);

/// Queues the instruction's own work, amid the steps of the SYNC row that it follows, if any.
void enqueueLibraryWork(const Issue &issue, Pipe pipe, Work work, bool holdsScalar);

/// Adds what orders work inside its pipe: the claim and the unit flags' blocks.
void describeOrdering(Work &work, Pipe pipe);

} // namespace ptovm
