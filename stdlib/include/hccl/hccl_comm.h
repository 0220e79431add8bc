// Declarations only, so that `ptovm run --ranks` can take a kernel from a file whose host code sets
// up HCCL. A host program that calls them does not link.
#pragma once

#include "../acl/acl.h"
#include "hccl_types.h"

extern "C" {
HcclResult HcclGetRootInfo(HcclRootInfo *root);
HcclResult HcclCommInitRootInfo(uint32_t ranks, const HcclRootInfo *root, uint32_t rank,
                                HcclComm *comm);
HcclResult HcclCommInitAll(uint32_t count, int32_t *devices, HcclComm *comms);
HcclResult HcclCommDestroy(HcclComm comm);
HcclResult HcclGetCommName(HcclComm comm, char *name);
HcclResult HcclGetRankId(HcclComm comm, uint32_t *rank);
HcclResult HcclGetRankSize(HcclComm comm, uint32_t *ranks);
HcclResult HcclBarrier(HcclComm comm, aclrtStream stream);
}
