// The two bounded functions of libsecurec that host programs of kernels use.
#pragma once

#include <errno.h>
#include <stddef.h>

#define EOK 0
typedef int errno_t;

static inline errno_t memset_s(void *to, size_t room, int value, size_t bytes) {
  if (!to)
    return EINVAL;
  __builtin_memset(to, value, bytes < room ? bytes : room);
  return bytes <= room ? EOK : ERANGE;
}

static inline errno_t memcpy_s(void *to, size_t room, const void *from, size_t bytes) {
  if (!to || !from)
    return EINVAL;
  if (bytes > room)
    return ERANGE;
  __builtin_memcpy(to, from, bytes);
  return EOK;
}
