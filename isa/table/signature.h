// The operands and attributes that an instruction takes, parsed from its row of the table.
#pragma once

#include "isa/table/attributes.h"

#include <vector>

namespace ptovm {

enum class OperandKind : uint8_t {
  Out, ///< A register that is written.
  Int, ///< A register or an integer constant.
  Num, ///< A register or any constant.
  Label,
  Text,
  Pipe,
  Event,
  Fifo,
  None, ///< The keyword `none`.
  Gm,   ///< A tensor, a view, a slice or an element of one, or `[%pointer + N]`.
  Word, ///< One element of GM.
  View, ///< A view that is defined or rebound.
  Dst,  ///< A tile that is written.
  Src,  ///< A tile that is read.
  Upd,  ///< A tile that is read and written.
  Tmp,  ///< A tile that holds garbage afterwards.
  Tile, ///< A tile whose bytes the instruction itself does not touch.
  Cell, ///< One element of a tile.
  List, ///< `[a, b, ...]` of registers and constants.
};
inline constexpr llvm::StringLiteral operandKindWords =
    "out int num label text pipe event fifo none gm word view dst src upd tmp tile cell list";

struct OperandSpec {
  llvm::StringRef name;
  OperandKind kind{};
  bool optional = false;
  bool repeated = false; ///< Zero or more; only the last operand.
};

struct OperandForm {
  std::vector<OperandSpec> operands;

  /// The spec of operand `position`, counting each repeat of the last.
  const OperandSpec &at(size_t position) const {
    return position < operands.size() ? operands[position] : operands.back();
  }
};

struct AttributeSpec {
  Attribute attribute{};
  bool required = false;
};

struct Signature {
  std::vector<OperandForm> forms; ///< At least one.
  std::vector<AttributeSpec> attributes;

  bool accepts(Attribute attribute) const;
};

/// Parses two columns of a row. A malformed row is a fatal error, which a unit test provokes early.
Signature parseSignature(llvm::StringRef operands, llvm::StringRef attributes, bool takesEvents);

} // namespace ptovm
