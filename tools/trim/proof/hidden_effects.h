// What a statement of C++ does that its instructions do not show: it changes a variable, which the
// compiler may have moved elsewhere, or holds a choice that the compiler may have decided.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace ptovm::trim {

/// It only adds order, or touches no memory.
bool isHarmlessCall(llvm::StringRef callee);

/// It points into the texts that it is given.
class HiddenEffects {
public:
  void addMacrosOf(llvm::StringRef fileText);
  void addFunction(llvm::StringRef name, llvm::StringRef text);

  /// These look into the macros and functions that the text uses.
  bool changesVariables(llvm::StringRef text) const;
  /// Whether it calls something that works after a `?`, `&&` or `||`, or after an `if` in a macro.
  bool choosesWork(llvm::StringRef text) const;

private:
  using Tokens = std::vector<llvm::StringRef>;
  using Definitions = llvm::DenseMap<llvm::StringRef, Tokens>;

  /// With the body of each definition after the first use of its name.
  static Tokens expand(const Tokens &tokens, const Definitions &definitions);
  bool callsWork(const Tokens &tokens) const;

  Definitions macros_; ///< Those of one name follow each other.
  Definitions macrosAndFunctions_;
};

} // namespace ptovm::trim
