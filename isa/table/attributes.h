// The modifiers (`tcvt.rint`) and options (`unit=final`) of instructions.
#pragma once

#include "isa/numeric/layout.h"
#include "isa/numeric/math_function.h"
#include "isa/numeric/scalar.h"
#include "isa/table/hardware.h"

#include <llvm/ADT/ArrayRef.h>

namespace ptovm {

enum class Comparison : uint8_t { Eq, Ne, Lt, Le, Gt, Ge };
enum class CacheTarget : uint8_t { Out, All, Ub, Atomic };
enum class FenceDomain : uint8_t { All, Ddr, Ub, Seq };
enum class AtomicOp : uint8_t { Add, Sub, Min, Max, And, Or, Xor, Exch, Cas, Inc, Dec };
enum class Participants : uint8_t { Vector, Cube, Mix };
enum class NotifyOp : uint8_t { Set, Add };
enum class ReduceOp : uint8_t { Sum, Max, Min };
enum class Extremum : uint8_t { Max, Min };
enum class Split : uint8_t { None, Rows, Cols };
enum class UnitFlag : uint8_t { Off, Partial, Final };
enum class Quantisation : uint8_t { None, Scalar, Vector };
enum class MutexMode : uint8_t { Blocking, NonBlocking };
enum class L2Hint : uint8_t { Normal, Bypass };
enum class TriangleSide : uint8_t { Lower, Upper };
/// Which of each two or four elements is meant, read from right to left.
enum class MaskPattern : uint8_t { P0101, P1010, P0001, P0010, P0100, P1000, P1111 };
enum class PatternAxis : uint8_t { Row, Col };
enum class QuantFormat : uint8_t { Symmetric, Asymmetric, MxFp8, MxFp4 };
enum class ScaleAlgorithm : uint8_t { Ocp, Nv };
enum class ScaleGroups : uint8_t { Cols, Rows };
enum class Coalescing : uint8_t { Row, Element };
enum class BadIndexPolicy : uint8_t { Undefined, Clamp, Wrap, Zero, Skip };
enum class ConflictPolicy : uint8_t { Default, Last };
enum class FmatrixMode : uint8_t { AutoA, AutoB, ManualA, ManualB };
enum class NumberFormat : uint8_t { Width8Point4, Width8Point2, Width10Point6 };
/// Whether the C++ types of an instruction's tiles state their valid columns. The vendor's library
/// picks its loop by that.
enum class ColumnsKnown : uint8_t { Static, Dynamic };

enum class LaneOp : uint8_t {
  // clang-format off
  Copy, Index, Abs, Neg, Not, Relu, Exp, Log, Sqrt, Rsqrt, Recip,
  // From here on, with two sources.
  Add, Sub, Mul, Div, Min, Max, And, Or, Shl, Shr, ShrRound, LeakyRelu, AddRelu, SubRelu, AbsSub,
  ExpSub,
  // From here on, d is a third.
  MulAddDst, MulDstAdd, MulDstAddRelu,
  // clang-format on
};
inline constexpr llvm::StringLiteral laneOpWords =
    "copy index abs neg not relu exp log sqrt rsqrt recip add sub mul div min max and or shl shr "
    "shr_round lrelu addrelu subrelu abssub expsub muladddst muldstadd muldstaddrelu";
constexpr bool takesTwoSources(LaneOp op) { return op >= LaneOp::Add; }
constexpr bool readsDestination(LaneOp op) { return op >= LaneOp::MulAddDst; }
/// The source whose first element serves every lane.
enum class SplatSource : uint8_t { A, B };
enum class LaneGroup : uint8_t { Pair, Block, Repeat, All };
enum class ReductionYield : uint8_t { ValueIndex, IndexValue, Value, Index };
/// The registers of the vector unit. `Compared` has 128 bits, and the others 64.
enum class VectorResult : uint8_t { Compared, Sum, Extreme, Kept, Merged };
enum class RequiredCode : uint8_t { BadOperand, OutOfBounds, DeviceDiffers, FlagMisuse, Deadlock };

enum class Attribute : uint8_t {
#define ATTRIBUTE(id, number, key, style, words, Enum) id = number,
#include "isa/table/attributes.def"
#undef ATTRIBUTE
};

/// The enum whose values are the words of `Key`.
template <Attribute Key>
struct WordType;
#define ATTRIBUTE(id, number, key, style, words, Enum)                                             \
  template <>                                                                                      \
  struct WordType<Attribute::id> {                                                                 \
    using Type = Enum;                                                                             \
  };
#include "isa/table/attributes.def"
#undef ATTRIBUTE

enum class AttributeStyle : uint8_t { Switch, Suffix, Choice, Value, List, Event };

struct AttributeInfo {
  Attribute attribute;
  llvm::StringLiteral id; ///< As the rows of the instruction table name it.
  llvm::StringLiteral key;
  AttributeStyle style;
  llvm::StringLiteral words;
};

llvm::ArrayRef<AttributeInfo> allAttributes();
/// Null for a number that no attribute has.
const AttributeInfo *findAttribute(Attribute attribute);
inline const AttributeInfo &infoOf(Attribute attribute) { return *findAttribute(attribute); }

/// The extent that two parts of extent `part` make up; without a split there is one part.
constexpr Extent wholeOf(Split split, Extent part) {
  return {part.rows * (split == Split::Rows ? 2 : 1), part.cols * (split == Split::Cols ? 2 : 1)};
}

template <typename T>
constexpr bool holds(Comparison comparison, T left, T right) {
  switch (comparison) {
  case Comparison::Eq:
    return left == right;
  case Comparison::Ne:
    return left != right;
  case Comparison::Lt:
    return left < right;
  case Comparison::Le:
    return left <= right;
  case Comparison::Gt:
    return left > right;
  case Comparison::Ge:
    break;
  }
  return left >= right;
}

/// By value, for two scalars of one type.
inline bool holds(Comparison comparison, Scalar a, Scalar b) {
  if (isFloat(a.type))
    return holds(comparison, a.toDouble(), b.toDouble());
  return isUnsigned(a.type) ? holds(comparison, a.bits, b.bits)
                            : holds(comparison, a.integer(), b.integer());
}

} // namespace ptovm
