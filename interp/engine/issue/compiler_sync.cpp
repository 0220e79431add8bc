#include "interp/engine/issue/compiler_sync.h"

#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

constexpr uint8_t compilerFlagId = 7;
constexpr Pipe vectorCorePipes[] = {Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};

bool hasCompilerSync(const Issue &issue) {
  return issue.core.kind != CoreKind::Cube &&
         followsAscendC(issue.transition.machine.kernel().sync);
}

bool ordersEveryOperand(const Issue &issue) {
  return issue.transition.machine.kernel().sync == SyncMode::AscendC;
}

OperandUse useOf(GmAddress address, bool writes) {
  return {Buffer(address), {0, maxTensorBytes}, writes};
}

/// A tmp, and an operand that only says where an access starts, may reach to the buffer's end.
OperandUse useOf(const TileValue &tile, OperandKind kind, const Instruction &instruction) {
  const bool isOnlyStart = kind == OperandKind::Tmp || instruction.has(Trait::Lanes) ||
                           (instruction.has(Trait::AnyShape) && instruction.operands.size() > 2);
  return {tile.buffer(),
          {tile.address, isOnlyStart && !tile.isShaped ? maxTensorBytes : tile.span().end},
          kind != OperandKind::Src && !instruction.has(Trait::ReadsCell)};
}

void orderUses(const Issue &issue, Pipe pipe, llvm::ArrayRef<OperandUse> uses) {
  OpenUses &open = issue.core.frame.openUses;
  std::vector<Step> &planned = issue.core.sequence.steps;
  const size_t first = planned.size();
  for (const Pipe from : vectorCorePipes) {
    if (!compilerOrders(from, pipe) || llvm::none_of(uses, [&](const OperandUse &use) {
          return open.conflictsWith(from, pipe, use);
        }))
      continue;
    if (from == pipe)
      issue.enqueue({.kind = PipeOp::Kind::Barrier, .pipe = pipe});
    else
      issue.handOver({from, pipe, compilerFlagId});
  }
  for (Step &added : llvm::drop_begin(planned, first))
    added.inner = added.op.inner = true;

  for (const Pipe to : vectorCorePipes) {
    if (!compilerOrders(pipe, to) || (to == pipe && issue.profile.has(Feature::OrderedVector)))
      continue;
    // A scalar load is complete at issue.
    for (const OperandUse &use : uses)
      if (pipe != Pipe::S || use.writes)
        open.add(pipe, to, use);
  }
}

} // namespace

void orderAsCompiler(const Issue &issue, Pipe pipe, const Work &work) {
  if (!hasCompilerSync(issue))
    return;
  const Instruction &instruction = *work.instruction;
  const OperandForm &form = instruction.operandForm();
  llvm::SmallVector<OperandUse, 4> uses;
  bool isSeen = ordersEveryOperand(issue);
  for (const auto &[position, operand] : llvm::enumerate(work.operands)) {
    if (const auto *tensor = std::get_if<TensorValue>(&operand)) {
      uses.push_back(useOf(tensor->address, instruction.has(Trait::Store)));
    } else if (const auto *tile = std::get_if<TileValue>(&operand)) {
      uses.push_back(useOf(*tile, form.at(position).kind, instruction));
      isSeen |= tile->isShaped;
    }
  }
  if (isSeen)
    orderUses(issue, pipe, uses);
}

bool awaitsCompilerFlags(const Issue &issue) {
  if (issue.cursor() != 0 || !hasCompilerSync(issue) || !ordersEveryOperand(issue) ||
      std::holds_alternative<Pointer>(issue.operand<TensorRef>(1).base))
    return false;
  orderUses(issue, Pipe::S, useOf(issue.address(1), false));
  return !issue.core.sequence.steps.empty();
}

void issueScalarUse(Issue &issue) {
  if (!hasCompilerSync(issue))
    return;
  const bool writes = issue.instruction.has(Attribute::Writes);
  if (!issue.is<TileRef>(0))
    return orderUses(issue, Pipe::S, useOf(issue.address(0), writes));
  const TileValue tile = issue.tile(0);
  orderUses(issue, Pipe::S, OperandUse{tile.buffer(), tile.span(), writes});
}

// A queue may be given id 7 at run time, but none of its flags is one that the compiler uses.
void refuseCompilerFlag(const Issue &issue, PipeFlag flag) {
  if (flag.id == compilerFlagId && hasCompilerSync(issue) &&
      (!issue.operand<Value>(2).reg || compilerOrders(flag.from, flag.to)))
    issue.breaks(DeviceRule::CompilerFlagId,
                 "flag id 7 is reserved for the synchronisation that the Ascend C compiler inserts",
                 "use an id from 0 to 5");
}

} // namespace ptovm
