// Turns the entries of a module, which are the functions of PTO IR, into a program that can run.
// It works on the module alone, so a file, its bytecode and its disassembly behave alike.
#pragma once

#include "isa/module/module.h"

#include <functional>

namespace ptovm {

struct EntryRequest {
  /// `NAME` or `CUBE,VECTOR`; empty for the obvious one.
  std::string entry;
  /// Each value is a number, or a read-only register such as `%rank`. That of a pointer is
  /// `nullptr`, or `&x` for the tensor of the pointer `x`.
  std::vector<std::pair<std::string, std::string>> arguments;
  /// The elements in the file that fills a pointer parameter; empty if there is no such file.
  std::function<std::optional<int64_t>(llvm::StringRef name, ElementType type)> inputLength;
  /// What the user has typed so far, such as `ptovm run k.pto`, for advice to build on.
  std::string command;
  /// For a pointer that takes any type, that of the files which go with it. It may be null.
  std::function<std::optional<ElementType>(llvm::StringRef name)> fileType;
  /// Of the files which go with a pointer; empty if they have none.
  std::function<std::vector<int64_t>(llvm::StringRef name)> fileShape = [](llvm::StringRef) {
    return std::vector<int64_t>();
  };

  /// Of the tensor that the parameter gets.
  ElementType typeFor(const Parameter &pointer) const {
    return pointer.takesAnyType && fileType ? fileType(pointer.name).value_or(pointer.type)
                                            : pointer.type;
  }
};

/// Leaves the chosen entry as a launched kernel that sets its own parameters, with a tensor for
/// each pointer, and drops the other entries. A module without entries stays as it is. The result
/// is verified. Throws a `Refusal`, whose errors have `Code::Input`. Returns the chosen entries as
/// they were.
std::vector<Kernel> bindEntry(Module &module, const EntryRequest &request);

/// The same for a module with one kernel, an entry, whose parameters `prologue` sets.
void bindOnlyEntry(Module &module, const std::vector<Instruction> &prologue);

} // namespace ptovm
