// Printing and assertions.
#pragma once

#include "global_tensor.h"
#include "local_tensor.h"

#include <cassert>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() = default;
  PTOVM_INLINE ShapeInfo(uint8_t dimensions, const uint32_t *extents,
                         DataFormat format = DataFormat::ND)
      : shapeDim(dimensions), dataFormat(format) {
    for (int axis = 0; axis < dimensions; ++axis)
      shape[axis] = extents[axis];
  }

  uint8_t shapeDim = 0;
  uint32_t shape[K_MAX_SHAPE_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

} // namespace AscendC

namespace ptovm_asc {

template <typename T>
PTOVM_INLINE void printRow(const LocalTensor<T> &tensor, long first, long count) {
  Place row = tensor[first].place();
  require("require.out_of_bounds.stop", bytesOf<T>(count) <= row.bytes,
          row.about("DumpTensor goes past the end of the LocalTensor @, which has {} elements"),
          tensor.GetSize());
  row.bytes = bytesOf<T>(count);
  // Looking at a buffer is no use of it.
  row.buffer = TBufHandle::None;
  if (__ptovm_on_vector())
    issue("tprint", row.row<T, Hardware::UB>(PIPE_S));
  else if (row.liesIn(Hardware::L1))
    issue("tprint", row.row<T, Hardware::L1>(PIPE_S));
  else if constexpr (isOneOf<T, float, int32_t>)
    issue("tprint", row.row<T, Hardware::L0C>(PIPE_S));
  else
    insist(false, "DumpTensor takes a tensor in GM, UB, L1 or L0C");
}

template <typename T>
PTOVM_INLINE void printRow(const GlobalTensor<T> &tensor, long first, long count) {
  issue("tprint", __ptovm_view(__ptovm_name(&tensor), elementWord<T>, "nd",
                               tensor.GetPhyAddr(first), list(1, count), list(count, 1)));
}

template <typename T>
PTOVM_INLINE bool canPrint(const LocalTensor<T> &tensor) {
  return tensor.place().liesIn(Hardware::UB) ? __ptovm_on_vector() : __ptovm_on_cube();
}
template <typename T>
PTOVM_INLINE bool canPrint(const GlobalTensor<T> &) {
  return true;
}

} // namespace ptovm_asc

namespace AscendC {

using ::printf;

template <template <typename> class Tensor, typename T>
PTOVM_INLINE void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize) {
  if (!ptovm_asc::canPrint(tensor) || dumpSize == 0)
    return;
  printf("DumpTensor: desc=%u, dump_size=%u\n", desc, dumpSize);
  ptovm_asc::printRow(tensor, 0, dumpSize);
}
template <template <typename> class Tensor, typename T>
PTOVM_INLINE void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize,
                             const ShapeInfo &shapeInfo) {
  DumpTensor(tensor, desc, dumpSize);
}

template <template <typename> class Tensor, typename T>
PTOVM_INLINE void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t index, uint32_t countOff,
                                  uint32_t dumpSize) {
  DumpTensor(tensor[countOff], index, dumpSize);
}

PTOVM_INLINE void Trap() { trap(); }

} // namespace AscendC

#define PRINTF printf
// What follows the condition are the arguments of a printf.
#define ascendc_assert(condition, ...)                                                             \
  do {                                                                                             \
    const bool ptovm_holds = static_cast<bool>(condition);                                         \
    __VA_OPT__(if (!ptovm_holds)::printf(__VA_ARGS__);)                                            \
    __ptovm_do("assert", __ptovm_int(ptovm_holds), __ptovm_text(#condition));                      \
  } while (false)
// Only the vendor's CPU simulator checks these.
#define ASCENDC_ASSERT(...)
#define ASSERT(...)
