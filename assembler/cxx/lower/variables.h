// Where the user's numbers and pointers live at each point of a section, for debuggers.
#pragma once

#include "assembler/builder/module_builder.h"

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Function.h>

#include <map>

namespace ptovm::cxx {

class Lowering;

class VariableTracker {
public:
  explicit VariableTracker(Lowering &lowering);

  /// Called for each instruction in the order of the code, before it is lowered.
  void reach(const llvm::Instruction &instruction);
  void finish();

private:
  enum class Index : uint32_t {};
  /// The value of each variable that has a known one, or its stack slot.
  using Homes = std::map<Index, const llvm::Value *>;
  /// A block of the source, in one inlined copy of its function.
  using Scope = std::pair<const llvm::DIScope *, const llvm::DILocation *>;

  struct Known {
    const llvm::DILocalVariable *variable;
    Scope scope;
    ElementType type;
    bool isPointer;
    bool isInMemory;
  };

  struct Range {
    const llvm::Value *home;
    LabelId begin;
  };

  std::optional<Index> indexFor(const llvm::DbgVariableRecord &record);
  void apply(const llvm::Instruction &instruction, Homes &homes);
  /// Those that are in scope, by name; with `keepsHidden`, also those that a nearer one hides.
  Homes visibleAt(const llvm::DILocation *place, const Homes &homes, bool keepsHidden) const;
  /// Within one scope, only the variables of the instruction's own records can have changed. False
  /// if it has done nothing, since one of them may hide another.
  bool showChanges(const llvm::Instruction &instruction);
  void show(const Homes &homes);
  /// A null home makes it invisible. `here` is the label of this point, once one is needed.
  void show(Index index, const llvm::Value *home, std::optional<LabelId> &here);
  void record(const Known &known, const Range &range, LabelId end);

  Lowering &lowering_;
  IdVector<Index, Known> known_;
  std::map<std::pair<const llvm::DILocalVariable *, const llvm::DILocation *>, std::optional<Index>>
      indices_;
  std::map<const llvm::BasicBlock *, Homes> atStart_;
  llvm::StringMap<unsigned> nameCounts_;
  Homes current_;
  Scope shown_;
  std::map<Index, Range> open_;
};

} // namespace ptovm::cxx
