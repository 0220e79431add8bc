// Vector code for the operations of kernels/elementwise.h.
#include "interp/kernels/simd/row_loop.h"
#include "interp/kernels/transcendental.h"

#include <type_traits>
#include <utility>

namespace ptovm::PTOVM_SIMD_TARGET {
namespace {

struct AllLanes {
  using Floats = PTOVM_SIMD_TARGET::Floats;
  using Words = PTOVM_SIMD_TARGET::Words;
  static Floats constant(float value) { return splat(value); }
  static Floats fma(Floats a, Floats b, Floats c) { return fusedMultiplyAdd(a, b, c); }
};

template <typename V>
constexpr bool holdsFloats = std::is_same_v<V, Floats>;

/// Each order of the operands gives one of them when they are equal or unordered. The union of the
/// two results' bits is then -0 for unlike zeros, and a NaN if either is one.
Floats floatMinimum(Floats a, Floats b) {
  return bitCast<Floats>(bitCast<Words>(a < b ? a : b) | bitCast<Words>(b < a ? b : a));
}

/// An f16 product is exact in f32. Rounding the sum to odd keeps the store's rounding the only one.
Floats multiplyAddToOdd(Floats a, Floats b, Floats c) {
  const Floats product = a * b;
  const Floats sum = product + c;
  const Floats fromAddend = sum - product;
  const Floats error = (product - (sum - fromAddend)) + (c - fromAddend);
  const Ints bits = bitCast<Ints>(sum);
  const Ints truncated = bits + ((bits ^ bitCast<Ints>(error)) >> 31);
  return bitCast<Floats>(((error < 0) | (error > 0)) != 0 ? truncated | 1 : bits);
}

template <MapOp Op, typename V>
V applyUnary(V a) {
  if constexpr (Op == MapOp::Copy)
    return a;
  else if constexpr (Op == MapOp::Abs)
    return bitCast<Floats>(bitCast<Words>(a) & 0x7FFFFFFF);
  else if constexpr (Op == MapOp::Sqrt)
    return squareRoot(a);
  else if constexpr (Op == MapOp::Exp)
    return Transcendental<AllLanes>::exp(a);
  else
    return Transcendental<AllLanes>::log(a);
}

template <MapOp Op, typename V>
V applyBinary(V a, V b) {
  if constexpr (Op == MapOp::Add)
    return a + b;
  else if constexpr (Op == MapOp::Sub)
    return a - b;
  else if constexpr (Op == MapOp::Mul)
    return a * b;
  else if constexpr (Op == MapOp::Div)
    return a / b;
  else if constexpr (Op == MapOp::Min && holdsFloats<V>)
    return floatMinimum(a, b);
  else if constexpr (Op == MapOp::Max && holdsFloats<V>)
    return -floatMinimum(-a, -b);
  else if constexpr (Op == MapOp::Min)
    return a < b ? a : b;
  else if constexpr (Op == MapOp::Max)
    return a < b ? b : a;
  else if constexpr (Op == MapOp::And)
    return a & b;
  else if constexpr (Op == MapOp::Or)
    return a | b;
  else if constexpr (Op == MapOp::Xor)
    return a ^ b;
  else if constexpr (Op == MapOp::ShiftLeft)
    return b > 31 ? V{} : a << (b & 31);
  else if constexpr (Op == MapOp::ShiftRight)
    return bitCast<Words>(b) > 31 ? a >> 31 >> 1 : a >> (b & 31);
  else if constexpr (Op == MapOp::Equal)
    return a == b ? V{} + 1 : V{};
  else if constexpr (Op == MapOp::Less)
    return a < b ? V{} + 1 : V{};
  else if constexpr (Op == MapOp::LessOrEqual)
    return a <= b ? V{} + 1 : V{};
  else
    return a > 0 ? a : a * b;
}

template <MapOp Op, typename Codec>
void mapKernel(const RowKernelCall &call) {
  if constexpr (Op < MapOp::Add)
    forEachVector<Codec, Codec, 1>(call, [](auto a) { return applyUnary<Op>(a); });
  else if constexpr (Op != MapOp::MulAdd)
    forEachVector<Codec, Codec, 2>(call, [](auto a, auto b) { return applyBinary<Op>(a, b); });
  else
    forEachVector<Codec, Codec, 3>(call, [](Floats a, Floats b, Floats c) {
      return std::is_same_v<Codec, F32Codec> ? fusedMultiplyAdd(a, b, c)
                                             : multiplyAddToOdd(a, b, c);
    });
}

template <size_t First, typename V, size_t... Lane>
V everyOther(V low, V high, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(low, high, (First + 2 * Lane)...);
}

template <MapOp Op, typename Codec>
[[gnu::flatten]] void pairKernel(const RowKernelCall &call) {
  constexpr std::make_index_sequence<lanes> allLanes{};
  const BlockOut out = call.out;
  for (int64_t row = 0; row < out.extent.rows; ++row) {
    RowReader<Codec> in(call.in[0], row);
    std::byte *next = out.data + row * out.pitch;
    for (int64_t col = 0; col < out.extent.cols; col += lanes) {
      const auto low = in.read();
      const auto high = in.read();
      store(next, Codec::encode(applyBinary<Op>(everyOther<0>(low, high, allLanes),
                                                everyOther<1>(low, high, allLanes))));
      next += sizeof(Vector<typename Codec::Stored>);
    }
  }
}

template <typename Codec, MapOp... Ops>
RowKernel mapAmong(MapOp op) {
  RowKernel found = nullptr;
  ((found = op == Ops ? mapKernel<Ops, Codec> : found), ...);
  return found;
}

template <typename Codec>
RowKernel floatMap(MapOp op) {
  using enum MapOp;
  if (op == Copy)
    return mapKernel<Copy, UnsignedCodec<typename Codec::Stored>>;
  if constexpr (!std::is_same_v<Codec, BF16Codec>)
    if (const RowKernel kernel = mapAmong<Codec, Abs, Sqrt, Exp, Log, LeakyRelu, MulAdd>(op))
      return kernel;
  return mapAmong<Codec, Add, Sub, Mul, Div, Min, Max, Equal, Less, LessOrEqual>(op);
}

/// Operations that do not depend on the sign share the unsigned type's kernel.
template <typename Codec>
RowKernel integerMap(MapOp op) {
  using enum MapOp;
  using Unsigned = UnsignedCodec<std::make_unsigned_t<typename Codec::Stored>>;
  if (const RowKernel kernel = mapAmong<Codec, Min, Max, ShiftRight, Less, LessOrEqual>(op))
    return kernel;
  return mapAmong<Unsigned, Copy, Add, Sub, Mul, And, Or, Xor, ShiftLeft, Equal>(op);
}

RowKernel findMap(MapOp op, ElementType type) {
  switch (type) {
  case ElementType::I8:
    return integerMap<SignedCodec<int8_t>>(op);
  case ElementType::U8:
    return integerMap<UnsignedCodec<uint8_t>>(op);
  case ElementType::I16:
    return integerMap<SignedCodec<int16_t>>(op);
  case ElementType::U16:
    return integerMap<UnsignedCodec<uint16_t>>(op);
  case ElementType::I32:
    return integerMap<SignedCodec<int32_t>>(op);
  case ElementType::U32:
    return integerMap<UnsignedCodec<uint32_t>>(op);
  case ElementType::F16:
    return floatMap<F16Codec>(op);
  case ElementType::BF16:
    return floatMap<BF16Codec>(op);
  case ElementType::F32:
    return floatMap<F32Codec>(op);
  default:
    return nullptr;
  }
}

template <typename Codec, typename Wrapping = Codec>
RowKernel pairsOf(MapOp op) {
  if (op == MapOp::Add)
    return pairKernel<MapOp::Add, Wrapping>;
  if (op == MapOp::Min)
    return pairKernel<MapOp::Min, Codec>;
  return op == MapOp::Max ? pairKernel<MapOp::Max, Codec> : nullptr;
}

RowKernel findPairs(MapOp op, ElementType type) {
  switch (type) {
  case ElementType::I16:
    return pairsOf<SignedCodec<int16_t>, UnsignedCodec<uint16_t>>(op);
  case ElementType::I32:
    return pairsOf<SignedCodec<int32_t>, UnsignedCodec<uint32_t>>(op);
  case ElementType::F16:
    return pairsOf<F16Codec>(op);
  case ElementType::F32:
    return pairsOf<F32Codec>(op);
  default:
    return nullptr;
  }
}

} // namespace

const MapKernels mapKernels{lanes, findMap, findPairs};

} // namespace ptovm::PTOVM_SIMD_TARGET
