// What a launch becomes. The driver rewrites `kernel<<<blocks, l2, stream>>>(arguments)` as
// `kernel(arguments), ::__ptovm_launch(blocks, l2, stream)`. On the host, a kernel's body only
// stages its arguments, and this call then runs it.
#pragma once

extern "C" __attribute__((visibility("default"))) void
__ptovm_run_staged(long blocks, const void *stream, const char *file, unsigned line);

/// The second argument is a null pointer in tile code and a size in Ascend C, and is not used.
template <typename Unused = int>
__attribute__((always_inline, nodebug)) inline void
__ptovm_launch(long blocks, Unused = {}, const void *stream = nullptr,
               const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
  __ptovm_run_staged(blocks, stream, file, line);
}
