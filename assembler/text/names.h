// What the names in a statement stand for.
#pragma once

#include "assembler/builder/module_builder.h"
#include "assembler/text/lexer.h"

#include <llvm/ADT/StringSet.h>

#include <functional>

namespace ptovm {

/// Statements are numbered in the order of expansion.
enum class StatementId : uint32_t {};

struct ConstantHistory {
  enum class Kind : uint8_t { Equ, Param, Set };
  Kind kind = Kind::Equ;
  /// False while only a use that came before the definition has asked for it.
  bool reached = true;
  /// Each value, and the statement from which it holds. Only `.set` gives more than one.
  std::vector<std::pair<StatementId, Scalar>> values;
};

class Names {
public:
  /// For look-up alone.
  Names(const Module &module, const Symbols &symbols);
  /// A `%name` that is new becomes a register.
  explicit Names(ModuleBuilder &builder);

  const Module &module;
  const Symbols &symbols;
  llvm::StringMap<ConstantHistory> constants;
  StatementId position{};
  /// Whether `%ranks` and `%blocks` are settled, and so may stand in a constant.
  bool knowsMachine = false;
  uint64_t nestingLimit = ResourceLimits().nesting;
  /// Gets the chance to define a constant that is not known yet, or to say why it cannot.
  std::function<void(const Token &use)> lookAhead;
  /// Names, with any `%`, whose declaration failed. A use fails without another message.
  llvm::StringSet<> failed;
  /// The view that a name means now, where `view` has given that name several types.
  llvm::StringMap<ViewId> currentViews;

  Scalar constant(const Token &name);
  GlobalId global(const Token &name) const;
  PrivateId privateObject(const Token &name) const;
  RegisterId reg(const Token &name);
  /// Null if nothing has this `%name`.
  const Symbol *findLocal(const Token &name) const;
  ViewId view(const Token &name) const;

  template <typename Id>
  Id local(const Token &name) const {
    return std::get<Id>(requireLocal(name, Id{}));
  }

private:
  /// `sample` is any symbol of the kind that is wanted.
  const Symbol &requireLocal(const Token &name, const Symbol &sample) const;
  void failQuietlyOn(const Token &name) const;

  ModuleBuilder *builder_ = nullptr;
};

} // namespace ptovm
