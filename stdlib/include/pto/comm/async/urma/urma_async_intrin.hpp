#pragma once

#include "../../../pto-inst.hpp"

namespace pto::comm::urma {

inline constexpr uint64_t kUrmaMaxWqeTransferBytes = uint64_t{256} << 20;

/// Here the workspace lists each rank's address of the registered buffer, as `--in W=&X` makes it.
PTOVM_INLINE uint64_t UrmaPeerMrBaseAddr(uint8_t *workspace, uint32_t peer) {
  return reinterpret_cast<uint64_t *>(workspace)[peer];
}

} // namespace pto::comm::urma
