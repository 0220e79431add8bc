// The keywords that the vendor's compiler adds to C++. An address tells its own space, so nearly
// all of them are empty.
#pragma once

#include "machine.h"

#ifndef __global__
#define __global__ PTOVM_KERNEL
#endif
#define __mix__(cubeCores, vectorCores)                                                            \
  __attribute__((annotate("ptovm_cores", cubeCores, vectorCores)))
#define __vector__ __mix__(0, 1)
#define __cube__ __mix__(1, 0)
#define __schedmode__(mode)
#define __kfc_workspace__
#define __aicore__
#define __host__
#define __tf__
#define __in__
#define __out__
#define __inout__
#define __forceinline__ inline __attribute__((always_inline))

#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __ssbuf__

#define __cce_get_tile_ptr(data) (data)
