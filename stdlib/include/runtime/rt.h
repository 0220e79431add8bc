// The few calls of the lower runtime that host programs make beside those of <acl/acl.h>.
#pragma once

#include <stdint.h>

typedef int32_t rtError_t;
typedef void *rtStream_t;

static const int32_t RT_ERROR_NONE = 0;
#define RT_STREAM_PRIORITY_DEFAULT 0u

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// The address that a kernel gives to `set_ffts_base_addr`.
rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *bytes);
rtError_t rtGetAiCoreCount(uint32_t *count);
rtError_t rtSetDevice(int32_t device);
rtError_t rtDeviceReset(int32_t device);
rtError_t rtStreamCreate(rtStream_t *stream, int32_t priority);
rtError_t rtStreamDestroy(rtStream_t stream);
rtError_t rtStreamSynchronize(rtStream_t stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
