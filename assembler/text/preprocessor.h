// Carries out includes, macros, conditions, repeats and constants, leaving a flat list of
// statements.
#pragma once

#include "assembler/text/macro.h"
#include "assembler/text/names.h"

#include <memory>

namespace ptovm {

struct Statement {
  SourceLine line;
  llvm::StringRef head; ///< The mnemonic, directive or label.
  llvm::StringRef operands;
  Directive directive{};
  ScopeId scope{};
  LocationId location{};

  /// Where a label that the statement names as `name` is looked for first.
  ScopeId scopeOf(llvm::StringRef name) const {
    const Splice *splice = line.spliceAt(name);
    return splice ? splice->scope : scope;
  }
};

/// What outlasts one input, so that a session can go on with it.
struct Definitions {
  llvm::StringMap<std::shared_ptr<const Macro>> macros;
  llvm::StringMap<Scalar> variables; ///< Of `.set`.
  llvm::StringSet<> libraries;       ///< The `<files>` that were included.
  uint64_t macroUses = 0;
  /// The text that macros and statements point into.
  std::vector<std::shared_ptr<llvm::BumpPtrAllocator>> arenas;
};

struct Expansion {
  IdVector<StatementId, Statement> statements;
  IdVector<ScopeId, ScopeId> enclosingScopes{ScopeId{}};
  /// False if a limit or a missing file cut it short, so that the statements are not worth parsing.
  bool isComplete = true;
};

/// `text` comes from `decodeSource`.
Expansion preprocess(std::string text, llvm::StringRef path, ModuleBuilder &builder, Names &names,
                     Definitions &definitions);

void reportSyntaxError(ModuleBuilder &builder, const SyntaxError &error,
                       const Statement &statement);

} // namespace ptovm
