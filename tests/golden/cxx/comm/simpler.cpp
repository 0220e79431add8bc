// A kernel_entry gets descriptors, scalars and its block's number through <ptovm/simpler.h>.
// ;; run: --entry driver --blocks 2
#include "support.h"

/// The fields of the runtime's descriptor that the header fills in.
struct ChipTensor {
  struct {
    uint64_t addr, size;
  } buffer;
  uint64_t start_offset, extent_elem_cache;
  uint32_t ndims, shapes[5], strides[5];
  uint8_t dtype;
  bool is_contiguous;
};

extern "C" void kernel_entry(int64_t *args) {
  const auto *tensor = reinterpret_cast<ChipTensor *>(args[0]);
  assert(tensor->ndims == 2 && tensor->shapes[0] == 2 && tensor->shapes[1] == 16);
  assert(tensor->buffer.size == 128 && tensor->dtype == 2 && tensor->is_contiguous);
  assert(args[2] == 0x3FC00000);
  const int block = *reinterpret_cast<int32_t *>(args[48]);
  auto *data = reinterpret_cast<int32_t *>(tensor->buffer.addr) + tensor->start_offset;
  data[block * tensor->strides[0]] = args[1] + block;
}

#include <ptovm/simpler.h>

extern "C" __global__ void driver(int32_t *out) {
  ptovm_simpler::call(ptovm_simpler::tensor(out, 2, 16), -7, 1.5F);
  assert(out[16 * get_block_idx()] == get_block_idx() - 7);
}
