// Tiling data, workspaces and the kind of a kernel.
#pragma once

#include "global_tensor.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2
};

namespace ptovm_asc {

inline uint8_t *systemWorkspace;

template <KernelMetaType Type>
PTOVM_INLINE void declareCores() {
  constexpr bool isVector = Type == KERNEL_TYPE_AIV_ONLY || Type == KERNEL_TYPE_MIX_AIV_1_0;
  __ptovm_cores(!isVector, Type == KERNEL_TYPE_MIX_AIC_1_2               ? 2
                           : isVector || Type == KERNEL_TYPE_MIX_AIC_1_1 ? 1
                                                                         : 0);
}

} // namespace ptovm_asc

// Macros, since a kernel tests the types and formats that its build gives it with #if.
#ifndef DT_FLOAT
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_BF16 27
#define DT_INT4 29
#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_FRACTAL_NZ 29
#endif

// The vendor's build compiles a kernel once for each tiling key. `-D TILING_KEY_VAR=N` chooses one.
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

#define KERNEL_TASK_TYPE_DEFAULT(type) ptovm_asc::declareCores<type>()
#define KERNEL_TASK_TYPE(key, type)                                                                \
  if (TILING_KEY_IS(key))                                                                          \
  ptovm_asc::declareCores<type>()

// The vendor's build also takes the type from an operator's host code, which `-D` stands in for.
#ifdef TILING_DATA_TYPE
#define REGISTER_TILING_DEFAULT(Type) static_assert(true)
#else
#define REGISTER_TILING_DEFAULT(Type) using TILING_DATA_TYPE = Type
#endif
#define REGISTER_TILING_FOR_TILINGKEY(condition, Type) static_assert(true)
#define REGISTER_NONE_TILING static_assert(true)
#define GET_TILING_DATA_WITH_STRUCT(Type, name, address) Type name = *(const Type *)(address)
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(TILING_DATA_TYPE, name, address)
#define GET_TILING_DATA_MEMBER(Type, member, name, address)                                        \
  auto name = ((const Type *)(address))->member

PTOVM_INLINE uint8_t *GetSysWorkSpacePtr() { return ptovm_asc::systemWorkspace; }

namespace AscendC {

inline constexpr uint32_t RESERVED_WORKSPACE = 16 * 1024 * 1024;

PTOVM_INLINE void SetSysWorkspace(uint8_t *workspace) { ptovm_asc::systemWorkspace = workspace; }
PTOVM_INLINE void SetSysWorkspaceForce(uint8_t *workspace) { SetSysWorkspace(workspace); }
PTOVM_INLINE uint8_t *GetUserWorkspace(uint8_t *workspace) {
  return workspace + RESERVED_WORKSPACE;
}

} // namespace AscendC
