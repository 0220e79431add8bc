// The macros of the tile API.
#pragma once

#include "../builtins.h"

#ifndef AICORE
#define AICORE
#endif
#define PTO_INLINE inline __attribute__((always_inline))
#define PTO_INST PTO_INLINE
#define PTO_INTERNAL PTO_INLINE
#define OP_NAME(name)
#define OP_TYPE(type)

#define PTO_STATIC_ASSERT(...) static_assert(__VA_ARGS__)
#define PTO_CPU_ASSERT(...) ((void)0)
#ifdef _DEBUG
#define PTO_ASSERT(condition, message)                                                             \
  __ptovm_do("assert", __ptovm_int(static_cast<bool>(condition)), __ptovm_text(message))
#else
#define PTO_ASSERT(condition, message) ((void)0)
#endif

#define EVENT_ID_MAX 8

#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 2201
#define PTO_NPU_ARCH_A2A3
#define PTO_UBUF_SIZE_BYTES (192u * 1024u)
#define PTO_L0C_SIZE_BYTES (128u * 1024u)
#define PTO_BIAS_SIZE_BYTES 1024u
#define PTO_FBUF_SIZE_BYTES (2u * 1024u)
#define PTO_SCALELEFT_SIZE_BYTES 0u
#elif __NPU_ARCH__ == 3510 || __NPU_ARCH__ == 3101
#define PTO_NPU_ARCH_A5
#define PTO_URMA_SUPPORTED
#define PTO_CEIL(x, y) ((((x) + (y) - 1) / (y)) * (y))
#define PTO_UBUF_SIZE_BYTES (256u * 1024u)
#define PTO_L0C_SIZE_BYTES (256u * 1024u)
#define PTO_BIAS_SIZE_BYTES (4u * 1024u)
#define PTO_FBUF_SIZE_BYTES (4u * 1024u)
#define PTO_SCALELEFT_SIZE_BYTES (4u * 1024u)
#elif __NPU_ARCH__ == 3113
#define PTO_NPU_ARCH_KIRIN9030
#elif __NPU_ARCH__ == 3003
#define PTO_NPU_ARCH_KIRINX90
#endif

#if defined(PTO_NPU_ARCH_A2A3) || defined(PTO_NPU_ARCH_A5)
#define PTO_CBUF_SIZE_BYTES (512u * 1024u)
#define PTO_L0A_SIZE_BYTES (64u * 1024u)
#define PTO_L0B_SIZE_BYTES (64u * 1024u)
#define PTO_SCALERIGHT_SIZE_BYTES PTO_SCALELEFT_SIZE_BYTES
#endif

#define PTO_UBUF_ALIGN_BYTES 32u
#define PTO_CBUF_ALIGN_BYTES 32u
#define PTO_L0A_ALIGN_BYTES 32u
#define PTO_L0B_ALIGN_BYTES 32u
#define PTO_L0C_ALIGN_BYTES 32u
#define PTO_BIAS_ALIGN_BYTES 32u
#define PTO_FBUF_ALIGN_BYTES 32u
