// An instruction as both front ends make it, and as bytecode stores it.
#pragma once

#include "isa/table/opcode.h"

#include <variant>

namespace ptovm {

/// The read-only registers take the first ids of every module.
enum class SpecialRegister : uint8_t { Block, Blocks, Sub, Subs, Rank, Ranks };
inline constexpr size_t specialRegisterCount = 6;
inline constexpr llvm::StringLiteral specialRegisterWords = "block blocks sub subs rank ranks";

constexpr RegisterId registerOf(SpecialRegister special) {
  return static_cast<RegisterId>(special);
}

/// A constant (`I64` or `F64`), a register, or a register plus an integer. The last is allowed
/// only in subscripts, slots, ranks, pointers and lists.
struct Value {
  std::optional<RegisterId> reg;
  Scalar constant;

  static Value ofRegister(RegisterId reg) { return {reg, {}}; }
  static Value ofInteger(int64_t value) { return {std::nullopt, Scalar::ofInteger(value)}; }
  bool operator==(const Value &) const = default;
};

using ValueList = std::vector<Value>;

/// `%t`, `%t[slot]`, `%t[row, col]` or `%t[slot][row, col]`.
struct TileRef {
  TileId tile{};
  std::optional<Value> slot;
  std::optional<std::array<Value, 2>> cell;

  bool operator==(const TileRef &) const = default;
};

struct Subscript {
  /// `i`, `a:b`, `a:+n`, and `a:` (`:` is `0:`).
  enum class Kind : uint8_t { Index, Until, Length, Rest };
  Kind kind = Kind::Index;
  Value start;
  Value bound; ///< `b` or `n`.

  bool operator==(const Subscript &) const = default;
};

/// `[%p + 4]`: a byte address. The instruction's type suffix gives the element type.
struct Pointer {
  Value address;

  bool operator==(const Pointer &) const = default;
};

struct TensorRef {
  std::variant<GlobalId, ViewId, Pointer> base;
  std::vector<Subscript> subscripts; ///< None for the whole tensor, else one for each dimension.
  std::optional<Value> rank;         ///< `@R`.

  /// Whether it names one element, which `tload` and `tstore` take as an origin.
  bool isElement() const;
  bool operator==(const TensorRef &) const = default;
};

/// An optional operand that was left out, the keyword `none`, or the value of a switch.
using Absent = std::monostate;

/// The position of a word among those of its attribute.
enum class Word : uint8_t {};

using Operand = std::variant<Absent, Value, TileRef, TensorRef, CodeIndex, std::string, Pipe,
                             EventId, FifoId, ValueList, Word>;

struct AttributeValue {
  Attribute attribute{};
  Operand value;

  bool operator==(const AttributeValue &) const = default;
};

struct Instruction {
  Opcode opcode{};
  uint8_t form = 0; ///< Which form of the signature the operands follow.
  /// One for each operand of the form, so positions are fixed; repeats of the last follow.
  std::vector<Operand> operands;
  std::vector<AttributeValue> attributes; ///< Sorted by attribute.
  LocationId location{};

  const OperandForm &operandForm() const { return signatureOf(opcode).forms[form]; }

  /// False past the end, and for an optional operand that was left out.
  bool hasOperand(size_t position) const {
    return position < operands.size() && !std::holds_alternative<Absent>(operands[position]);
  }
  /// Null if the instruction does not carry the attribute.
  const Operand *find(Attribute attribute) const;
  bool has(Attribute attribute) const { return find(attribute) != nullptr; }
  /// Keeps the attributes sorted, and the repeats of one in the order of adding.
  void add(AttributeValue entry);

  /// Whether its row has any of the traits.
  bool has(TraitSet traits) const { return hasTrait(opcode, traits); }

  /// The word of a Suffix or Choice attribute, as its enum.
  template <Attribute Key>
  std::optional<typename WordType<Key>::Type> word() const {
    if (const Operand *value = find(Key))
      return static_cast<typename WordType<Key>::Type>(std::get<Word>(*value));
    return std::nullopt;
  }
};

} // namespace ptovm
