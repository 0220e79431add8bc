// The host's hint that a tensor will soon be read.
#pragma once

#include <acl/acl.h>
#include <pto/pto-inst.hpp>

namespace pto {

/// The machine has no L2 cache to fill, so no kernel is launched even where cores are asked for.
template <bool UseSdma = true, int VectorCores = -1>
void PTO_PREFETCH(void *tensor, uint64_t bytes, aclrtStream stream) {
  static_assert(UseSdma || VectorCores > 0, "a prefetch without the SDMA needs vector cores");
  if (bytes != 0)
    aclrtCmoAsync(tensor, bytes, ACL_RT_CMO_TYPE_PREFETCH, stream);
}

} // namespace pto
