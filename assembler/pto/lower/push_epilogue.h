// The `acc_push_epilogue` of a pipe: what the fixpipe does to an accumulator on its way in.
#pragma once

#include "assembler/pto/syntax/op.h"
#include "isa/table/attributes.h"

namespace ptovm::ir {

struct PushEpilogue {
  /// Throws an `Error` for a word that does not exist.
  explicit PushEpilogue(const Attr &attribute);

  Layout layout{};
  bool hasRelu = false;
  llvm::StringRef mode;
  Quantisation scaling{};
  /// Both are empty if it converts nothing. `I8` stands for either sign.
  std::optional<ElementType> from;
  std::optional<ElementType> to;
  bool needsA5 = false;

  bool operator==(const PushEpilogue &) const = default;
};

} // namespace ptovm::ir
