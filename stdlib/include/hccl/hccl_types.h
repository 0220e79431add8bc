// The types of HCCL's calls.
#pragma once

#include <stdint.h>

typedef enum { HCCL_SUCCESS, HCCL_E_PARA, HCCL_E_PTR, HCCL_E_MEMORY, HCCL_E_INTERNAL } HcclResult;
typedef void *HcclComm;

static const uint32_t HCCL_ROOT_INFO_BYTES = 4108;

typedef struct {
  char internal[HCCL_ROOT_INFO_BYTES];
} HcclRootInfo;
