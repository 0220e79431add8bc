// Assembles typed statements onto the end of a module, for the REPL. Macros, constants and included
// files carry over from one input to the next.
#pragma once

#include "assembler/builder/assembly.h"

#include <memory>

namespace ptovm {

struct Definitions;

struct Addition {
  /// On success, the module with the input appended: every earlier id and instruction stands.
  Assembly assembly;
  /// The input's own instructions, perhaps none. They form a function, whose `ret` is at `end`.
  CodeIndex begin{};
  CodeIndex end{};
  /// The input set `.arch`, `.ranks`, `.blocks`, `.shapes`, `.scratch`, `.sync` or `.exit`, which a
  /// machine that has started cannot follow.
  bool reconfigures = false;
};

/// A copy is independent, so a caller can go back to an earlier state.
class Session {
public:
  explicit Session(AssemblyOptions options = {});

  /// False while a `.macro`, `.for`, `.if`, `.rept` or `.func` of `text` waits for its end.
  static bool isComplete(llvm::StringRef text);

  /// Assembles one or more lines for a core of this kind. `module` is verified; `assemble("")`
  /// gives an empty one. A failure changes nothing.
  Addition add(const Module &module, llvm::StringRef text, CoreKind kind);

private:
  AssemblyOptions options_;
  std::shared_ptr<const Definitions> definitions_;
};

} // namespace ptovm
