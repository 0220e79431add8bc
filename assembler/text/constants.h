// `.equ`, `.param` and `.set`, and the `-D` options that override a `.param`.
#pragma once

#include "assembler/text/names.h"
#include "assembler/text/source_line.h"

namespace ptovm {

class ConstantDefiner {
public:
  ConstantDefiner(ModuleBuilder &builder, Names &names) : builder_(builder), names_(names) {}

  /// `text` is `NAME = VALUE`.
  void define(Directive directive, llvm::StringRef text);
  /// Notes the definitions that a file holds outside any block, so that a use may come first.
  void announce(llvm::ArrayRef<SourceLine> lines);
  /// Gives an announced constant its value before its line is reached, or fails at `use`.
  void defineEarly(const Token &use);
  /// Reports each `-D` that names no `.param`.
  void checkOverrides();

private:
  Scalar evaluate(Directive directive, llvm::StringRef name, llvm::StringRef text);

  ModuleBuilder &builder_;
  Names &names_;
  llvm::StringMap<std::pair<Directive, llvm::StringRef>> announced_;
  /// The constants that are being evaluated; each but the last waits for the next.
  std::vector<std::string> pending_;
  uint64_t earlyDepth_ = 0;
};

} // namespace ptovm
