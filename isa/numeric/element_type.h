// The element types of tensors, tiles and scalar registers.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace ptovm {

/// Bytecode stores these numbers. `F64` is only for constants and scalar registers.
enum class ElementType : uint8_t {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  BF16,
  F32,
  E4M3,
  E5M2,
  HiF8,
  E8M0,
  E2M1,
  E1M2,
  I4,
  F64
};
inline constexpr unsigned elementTypeCount = 19;
inline constexpr llvm::StringLiteral elementTypeWords =
    "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 e4m3 e5m2 hif8 e8m0 e2m1 e1m2 i4 f64";

constexpr unsigned bitsOf(ElementType type) {
  constexpr uint8_t bits[] = {8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 8, 8, 8, 8, 4, 4, 4, 64};
  return bits[static_cast<unsigned>(type)];
}

/// Bytes that `count` packed elements take, rounded up.
constexpr int64_t bytesOf(ElementType type, int64_t count = 1) {
  return (count * bitsOf(type) + 7) >> 3;
}

constexpr bool isInteger(ElementType type) {
  return type <= ElementType::U64 || type == ElementType::I4;
}
constexpr bool isFloat(ElementType type) { return !isInteger(type); }
constexpr bool isUnsigned(ElementType type) {
  return type <= ElementType::U64 && static_cast<unsigned>(type) % 2 == 1;
}

llvm::StringRef nameOf(ElementType type);
std::optional<ElementType> findElementType(llvm::StringRef name);

class TypeSet {
public:
  constexpr TypeSet() = default;
  constexpr TypeSet(ElementType type) : bits_(1U << static_cast<unsigned>(type)) {}

  constexpr bool contains(ElementType type) const { return (bits_ & TypeSet(type).bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr TypeSet operator|(TypeSet other) const { return fromBits(bits_ | other.bits_); }
  constexpr TypeSet operator-(TypeSet other) const { return fromBits(bits_ & ~other.bits_); }
  bool operator==(const TypeSet &) const = default;

  /// The names, with a space between them.
  std::string str() const;

private:
  static constexpr TypeSet fromBits(uint32_t bits) {
    TypeSet set;
    set.bits_ = bits;
    return set;
  }

  uint32_t bits_ = 0;
};

/// Short names for the rows of the instruction table.
namespace types {
inline constexpr TypeSet none{};
inline constexpr TypeSet i8 = ElementType::I8, u8 = ElementType::U8, i16 = ElementType::I16,
                         u16 = ElementType::U16, i32 = ElementType::I32, u32 = ElementType::U32,
                         i64 = ElementType::I64, u64 = ElementType::U64, f16 = ElementType::F16,
                         bf16 = ElementType::BF16, f32 = ElementType::F32, f64 = ElementType::F64,
                         e4m3 = ElementType::E4M3, e5m2 = ElementType::E5M2,
                         hif8 = ElementType::HiF8, e8m0 = ElementType::E8M0,
                         e2m1 = ElementType::E2M1, e1m2 = ElementType::E1M2, i4 = ElementType::I4;
inline constexpr TypeSet floats = f16 | f32;
inline constexpr TypeSet arith = floats | i16 | i32;
inline constexpr TypeSet bytes = i8 | u8;
inline constexpr TypeSet ints = bytes | i16 | u16 | i32 | u32;
inline constexpr TypeSet numeric = ints | floats | bf16;
inline constexpr TypeSet wide = i64 | u64;
inline constexpr TypeSet fp8 = e4m3 | e5m2 | hif8;
inline constexpr TypeSet fp4 = e2m1 | e1m2;
inline constexpr TypeSet addable = arith | i8 | bf16;
inline constexpr TypeSet scalars = numeric | wide | f64;
inline constexpr TypeSet any = numeric | wide | fp8 | fp4 | e8m0 | i4;
} // namespace types

} // namespace ptovm
