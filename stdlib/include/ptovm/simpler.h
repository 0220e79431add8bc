// Calls a `kernel_entry` of the simpler runtime from an ordinary kernel, whose parameters `run` can
// bind. Include it after the file that has the entry:
//
//   #include "kernel_add.cpp"
//   #include <ptovm/simpler.h>
//
//   extern "C" __global__ void add(float *a, float *b, float *sum) {
//     using ptovm_simpler::tensor;
//     ptovm_simpler::call(tensor(a, 128, 128), tensor(b, 128, 128), tensor(sum, 128, 128));
//   }
#pragma once

#include "builtins.h"

namespace ptovm_simpler {

/// Where `T` stands among the other types, or their count if it is not one of them.
template <typename T, typename First = void, typename... Others>
constexpr int placeAmong() {
  if constexpr (ptovm_kit::isOneOf<First, T, void>)
    return 0;
  else
    return 1 + placeAmong<T, Others...>();
}

/// The descriptor of a packed, row-major tensor.
template <typename T, typename... Extents>
PTOVM_INLINE ChipTensor tensor(T *data, Extents... extents) {
  ChipTensor described{};
  const uint32_t shape[] = {static_cast<uint32_t>(extents)...};
  static_assert(sizeof shape <= sizeof described.shapes, "the tensor has too many dimensions");
  uint64_t elements = 1;
  for (int axis = sizeof...(Extents) - 1; axis >= 0; --axis) {
    described.shapes[axis] = shape[axis];
    described.strides[axis] = elements;
    elements *= shape[axis];
  }
  described.buffer = {reinterpret_cast<uint64_t>(data), elements * sizeof(T)};
  described.ndims = sizeof...(Extents);
  described.is_contiguous = true;
  described.extent_elem_cache = elements;
  described.dtype = static_cast<decltype(described.dtype)>(
      placeAmong<T, float, half, int32_t, int16_t, int8_t, uint8_t, bfloat16_t, int64_t, uint64_t,
                 uint16_t, uint32_t, bool, float8_e4m3_t, float8_e8m0_t, float4_e2m1x2_t>());
  return described;
}

/// A descriptor goes by its address, a float as its encoding, and anything else by value.
template <typename T>
PTOVM_INLINE int64_t wordOf(const T &argument) {
  if constexpr (ptovm_kit::isOneOf<T, ChipTensor>)
    return reinterpret_cast<int64_t>(&argument);
  else if constexpr (ptovm_kit::isOneOf<T, float>)
    return __builtin_bit_cast(uint32_t, argument);
  else if constexpr (ptovm_kit::isOneOf<T, double>)
    return __builtin_bit_cast(int64_t, argument);
  else
    return (int64_t)argument;
}

/// The two words after the arguments point to the block's and the core's contexts.
template <typename... Arguments>
PTOVM_INLINE void call(const Arguments &...arguments) {
  constexpr int mostArguments = 48;
  static_assert(sizeof...(Arguments) <= mostArguments, "kernel_entry takes at most 48 arguments");
  alignas(8) int32_t block[16] = {int32_t(get_block_idx()), int32_t(get_block_num())};
  alignas(8) int32_t core[16] = {int32_t(get_subblockid())};
  int64_t words[mostArguments + 2] = {wordOf(arguments)...};
  words[mostArguments] = reinterpret_cast<int64_t>(block);
  words[mostArguments + 1] = reinterpret_cast<int64_t>(core);
  kernel_entry(words);
}

} // namespace ptovm_simpler
