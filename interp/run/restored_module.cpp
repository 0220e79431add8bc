#include "interp/run/restored_module.h"

#include "isa/analysis/control_flow.h"
#include "isa/analysis/places.h"
#include "isa/module/sync_steps.h"

#include <map>

namespace ptovm {

Module withHalvesRestored(const Module &module, llvm::ArrayRef<Restoration> restorations) {
  Module restored = module;
  std::multimap<std::pair<CodeIndex, Insertion::Place>, Instruction> added;
  for (const Restoration &restoration : restorations)
    for (const Insertion &insertion : restoration.insertions) {
      Instruction half = *instructionOf(insertion.step, module);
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
  llvm::for_each(restored.variables, moveRange);
  for (Label &label : restored.labels)
    label.target = moved[label.target];
  return restored;
}

} // namespace ptovm
