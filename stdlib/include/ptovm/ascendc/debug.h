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

template <typename T, Hardware Buffer>
PTOVM_INLINE void printIn(const Place &place, long rows, long cols) {
  insist(place.liesIn(Buffer), "DumpTensor takes a tensor in GM, UB, L1 or L0C");
  issue("tprint", __ptovm_shaped(__ptovm_tile(place.origin, factsOf<Buffer>.word, elementWord<T>,
                                              "nd", 1, perBlock<T>, 1, perBlock<T>, 512, "null", 0,
                                              place.address, rows, cols),
                                 rows, cols));
}

/// The rows of a tile are whole blocks, so others are shown as one.
template <typename T>
PTOVM_INLINE void printRows(const LocalTensor<T> &tensor, long count, long length) {
  const Place place = tensor.place();
  require("require.out_of_bounds.stop", bytesOf<T>(count) <= place.bytes,
          place.about("DumpTensor goes past the end of the LocalTensor @, which has {} elements"),
          tensor.GetSize());
  const long cols = length % perBlock<T> == 0 ? length : count;
  if (__ptovm_on_vector())
    printIn<T, Hardware::UB>(place, count / cols, cols);
  else if (!isOneOf<T, float, int32_t> || place.liesIn(Hardware::L1))
    printIn<T, Hardware::L1>(place, count / cols, cols);
  else
    printIn<T, Hardware::L0C>(place, count / cols, cols);
}

template <typename T>
PTOVM_INLINE void printRows(const GlobalTensor<T> &tensor, long count, long length) {
  issue("tprint", __ptovm_view(__ptovm_name(&tensor), elementWord<T>, "nd", tensor.GetPhyAddr(),
                               list(count / length, length), list(length, 1)));
}

template <typename T>
PTOVM_INLINE bool canPrint(const LocalTensor<T> &tensor) {
  return tensor.place().liesIn(Hardware::UB) ? __ptovm_on_vector() : __ptovm_on_cube();
}
template <typename T>
PTOVM_INLINE bool canPrint(const GlobalTensor<T> &) {
  return true;
}

template <typename Tensor>
PTOVM_INLINE void dump(const Tensor &tensor, uint32_t desc, uint32_t count, uint32_t rowLength) {
  if (!canPrint(tensor) || count == 0)
    return;
  printf("DumpTensor: desc=%u, dump_size=%u\n", desc, count);
  printRows(tensor, count, rowLength != 0 && count % rowLength == 0 ? rowLength : count);
}

} // namespace ptovm_asc

namespace AscendC {

using ::printf;

template <template <typename> class Tensor, typename T>
PTOVM_INLINE void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize,
                             const ShapeInfo &shapeInfo) {
  ptovm_asc::dump(tensor, desc, dumpSize,
                  shapeInfo.shapeDim == 0 ? dumpSize : shapeInfo.shape[shapeInfo.shapeDim - 1]);
}
template <template <typename> class Tensor, typename T>
PTOVM_INLINE void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize) {
  ptovm_asc::dump(tensor, desc, dumpSize, dumpSize);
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
#define ASCENDC_DEBUG_ASSERT(...)
#define ASSERT(...)
#define KERNEL_LOG(...)
