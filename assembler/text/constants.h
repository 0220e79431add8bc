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
  /// Gives an announced constant its value before its line is reached.
  void defineEarly(llvm::StringRef name);
  /// Reports each `-D` that names no `.param`.
  void checkOverrides();

private:
  Scalar evaluate(Directive directive, llvm::StringRef name, llvm::StringRef text);

  ModuleBuilder &builder_;
  Names &names_;
  llvm::StringMap<std::pair<Directive, llvm::StringRef>> announced_;
  uint64_t earlyDepth_ = 0;
};

} // namespace ptovm
