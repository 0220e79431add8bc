#include "interp/run/restored_module.h"

#include "interp/check/report/places.h"
#include "isa/analysis/control_flow.h"
#include "isa/module/sync_text.h"

#include <llvm/Support/ErrorHandling.h>

#include <map>

namespace ptovm {
namespace {

Instruction instructionOf(const SyncStep &step, const Module &module) {
  using enum SyncStep::Kind;
  const Value id =
      step.model ? idGivenBy(module.code[*step.model]) : Value::ofInteger(step.id.value_or(0));
  const Value mode = Value::ofInteger(step.mode);
  switch (step.kind) {
  case SetFlag:
  case WaitFlag:
    return {step.kind == SetFlag ? Opcode::SetFlag : Opcode::WaitFlag, 0, {step.pipe, step.to, id}};
  case SetCross:
    return {Opcode::SetCrossCore, 0, {step.pipe, mode, id}};
  case WaitCross:
    return {Opcode::WaitCrossCore, 0, {mode, id}};
  case GetBuf:
  case RlsBuf:
    return {step.kind == GetBuf ? Opcode::GetBuf : Opcode::RlsBuf,
            0,
            {step.pipe, id},
            {{Attribute::Mutex, Word{step.mode}}}};
  default:
    llvm_unreachable("only these steps are halves of a pair");
  }
}

} // namespace

Module withHalvesRestored(const Module &module, llvm::ArrayRef<Restoration> restorations) {
  Module restored = module;
  std::multimap<std::pair<CodeIndex, Insertion::Place>, Instruction> added;
  for (const Restoration &restoration : restorations)
    for (const Insertion &insertion : restoration.insertions) {
      Instruction half = instructionOf(insertion.step, module);
      half.location = restored.sources.locations.add(module.sources.locations[restoration.line]);
      for (const CodeIndex anchor : anchorsBeside(module, insertion, restoration.line)) {
        const bool endsCode = leavesBody(module.code[anchor]);
        added.emplace(std::pair(anchor, endsCode ? Insertion::Place::Before : insertion.place),
                      half);
      }
    }

  restored.code.clear();
  IdVector<CodeIndex, CodeIndex> moved;
  const auto addAt = [&](CodeIndex index, Insertion::Place place) {
    for (const auto &[where, half] : llvm::make_range(added.equal_range({index, place})))
      restored.code.add(half);
  };
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    moved.add(restored.code.nextId());
    addAt(index, Insertion::Place::Before);
    restored.code.add(module.code[index]);
    addAt(index, Insertion::Place::After);
  }
  moved.add(restored.code.nextId());

  const auto moveRange = [&](auto &range) {
    range.begin = moved[range.begin];
    range.end = moved[range.end];
  };
  for (Instruction &instruction : restored.code)
    for (Operand &operand : instruction.operands)
      if (auto *target = std::get_if<CodeIndex>(&operand))
        *target = moved[*target];
  for (Kernel &kernel : restored.kernels)
    llvm::for_each(kernel.sections, moveRange);
  llvm::for_each(restored.functions, moveRange);
  for (Label &label : restored.labels)
    label.target = moved[label.target];
  return restored;
}

} // namespace ptovm
