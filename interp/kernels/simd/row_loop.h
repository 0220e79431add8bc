// How each element type becomes 32-bit lanes and back, and the loop of every row kernel.
#pragma once

#include "interp/kernels/row_kernels.h"
#include "interp/kernels/simd/vector.h"

namespace ptovm::PTOVM_SIMD_TARGET {

/// An integer type. Stores keep the low bits.
template <typename T, typename Lanes>
struct IntegerCodec {
  using Stored = T;
  // GCC handles a change of size by four one lane at a time, so bytes go through 16 bits.
  using Halfway = Vector<int16_t>;

  static Lanes decode(Vector<T> stored) {
    if constexpr (sizeof(T) == 1)
      return castLanes<Lanes>(castLanes<Halfway>(stored));
    else
      return castLanes<Lanes>(stored);
  }
  static Vector<T> encode(Lanes value) {
    if constexpr (sizeof(T) == 1)
      return castLanes<Vector<T>>(castLanes<Halfway>(value));
    else
      return castLanes<Vector<T>>(value);
  }
};

template <typename T>
using SignedCodec = IntegerCodec<T, Ints>;
template <typename T>
using UnsignedCodec = IntegerCodec<T, Words>;

struct F32Codec {
  using Stored = uint32_t;
  static Floats decode(Words stored) { return bitCast<Floats>(stored); }
  static Words encode(Floats value) { return bitCast<Words>(canonical(value)); }
};

struct F16Codec {
  using Stored = uint16_t;
  static Floats decode(Vector<uint16_t> stored) { return widenF16(stored); }
  static Vector<uint16_t> encode(Floats value) { return narrowF16(canonical(value)); }
};

struct BF16Codec {
  using Stored = uint16_t;
  static Floats decode(Vector<uint16_t> stored) { return widenBF16(stored); }
  static Vector<uint16_t> encode(Floats value) { return narrowBF16(canonical(value)); }
};

/// One row of a source.
template <typename Codec>
class RowReader {
  using Stored = typename Codec::Stored;

public:
  RowReader(const BlockIn &block, int64_t row)
      : next_(block.data + row * block.pitch), isSplat_(block.isSplat) {
    if (isSplat_)
      fixed_ = splat(load<Stored>(next_));
  }

  auto read() {
    if (isSplat_)
      return Codec::decode(fixed_);
    next_ += sizeof(Vector<Stored>);
    return Codec::decode(load<Vector<Stored>>(next_ - sizeof(Vector<Stored>)));
  }

private:
  Vector<Stored> fixed_{};
  const std::byte *next_;
  bool isSplat_;
};

/// Stores `function` of the decoded lanes of the first `Arity` sources.
template <typename Out, typename In, int Arity, typename Function>
[[gnu::flatten]] void forEachVector(const RowKernelCall &call, Function function) {
  const BlockOut out = call.out;
  for (int64_t row = 0; row < out.extent.rows; ++row) {
    RowReader<In> a(call.in[0], row);
    RowReader<In> b(call.in[Arity > 1 ? 1 : 0], row);
    RowReader<In> c(call.in[Arity > 2 ? 2 : 0], row);
    std::byte *next = out.data + row * out.pitch;
    for (int64_t col = 0; col < out.extent.cols; col += lanes) {
      if constexpr (Arity == 1)
        store(next, Out::encode(function(a.read())));
      else if constexpr (Arity == 2)
        store(next, Out::encode(function(a.read(), b.read())));
      else
        store(next, Out::encode(function(a.read(), b.read(), c.read())));
      next += sizeof(Vector<typename Out::Stored>);
    }
  }
}

} // namespace ptovm::PTOVM_SIMD_TARGET
