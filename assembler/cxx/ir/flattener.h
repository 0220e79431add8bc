// Makes a kernel one function that calls only markers, with its objects in registers.
#pragma once

#include "assembler/builder/limits.h"
#include "assembler/cxx/ir/object_names.h"
#include "assembler/cxx/ir/passes.h"
#include "isa/table/hardware.h"

namespace ptovm::cxx {

class Flattener {
public:
  Flattener(ObjectNames &names, const ResourceLimits &limits) : names_(names), limits_(limits) {}

  /// Callees first, so that each is simplified once. A call that cannot be inlined stays, and is
  /// an error only if the kernel can still reach it. Throws an `Error` past a limit.
  void flatten(llvm::Function &function) { flatten(function, {}); }

  /// A copy of a flattened kernel, finished for one kind of core.
  llvm::Function &specialise(llvm::Function &kernel, CoreKind kind);

private:
  enum class Progress : uint8_t { Begun, Recursive, Done };

  /// How the kernel comes to call a function.
  struct Nesting {
    unsigned depth = 0;
    double copies = 1;
  };

  void flatten(llvm::Function &function, Nesting nesting);
  bool inlineCalls(llvm::Function &function, Nesting nesting);
  void checkSize(const llvm::CallInst &call, uint64_t size, double copies) const;
  void settle(llvm::Function &function);

  ObjectNames &names_;
  const ResourceLimits &limits_;
  Passes passes_;
  llvm::DenseMap<const llvm::Function *, Progress> progress_;
};

} // namespace ptovm::cxx
