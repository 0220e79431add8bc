// Declarations only, as for HCCL.
#pragma once

#include "../../../../hccl/hccl_comm.h"
#include "urma_async_intrin.hpp"

namespace pto::comm::urma {

class UrmaWorkspaceManager {
public:
  bool Init(HcclComm comm, uint32_t rank, uint32_t ranks, void *buffer, uint64_t bytes);
  void Finalize();
  void *GetWorkspaceAddr() const;
  uint64_t PeerBaseAddr(uint32_t peer) const;
};

} // namespace pto::comm::urma
