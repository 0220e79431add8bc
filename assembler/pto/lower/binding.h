// What an SSA value of the IR has become.
#pragma once

#include "assembler/pto/lower/outline.h"
#include "assembler/pto/lower/push_epilogue.h"
#include "isa/module/instruction.h"

namespace ptovm::ir {

struct View {
  ViewId id{};
  /// Of a 4-bit type: the axis along which the IR counts pairs.
  std::optional<size_t> pairAxis;

  bool operator==(const View &) const = default;
};

/// The valid rows and columns of a tile, counted as the IR does.
using ValidRegion = std::array<Value, 2>;

/// A multi-buffered tile whose address is known only at run time has no slots of its own.
struct TileSlots {
  std::variant<TileId, Value> storage;
  ValidRegion valid;

  bool operator==(const TileSlots &) const = default;
};

/// The elements of an array or the fields of a struct.
using Registers = std::vector<RegisterId>;

/// A pipe between the cube core and the vector cores, with a FIFO for each of its directions.
struct Channel {
  const Op *setup = nullptr;
  std::array<std::optional<FifoId>, 2> fifos; ///< By `FifoDirection`.
  std::optional<PushEpilogue> epilogue;
  bool hasRing = false; ///< Its slots are in GM.

  bool operator==(const Channel &) const = default;
};

struct Binding {
  const Type *type = nullptr;
  /// A scalar or a pointer is a `Value`: a constant, or a register that holds a number of `type`,
  /// sign-extended unless the type is unsigned. A session or a context has no content.
  std::variant<std::monostate, Value, TileId, View, TileSlots, Registers, Channel> content;
  const ReservedBuffer *buffer = nullptr; ///< The one whose address this is.
  int64_t sessionFlag = 0;                ///< The `sync_id` of a session.
  std::optional<TileId> sessionScratch;
};

using Bindings = llvm::SmallVector<Binding, 4>;

inline const Type indexType{};
inline const Type boolType{.element = ElementType::U8, .isBool = true};

inline std::optional<int64_t> constantOf(const Value &value) {
  return value.reg ? std::nullopt : std::optional(value.constant.integer());
}

} // namespace ptovm::ir
