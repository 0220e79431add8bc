// What a launch becomes. The driver rewrites `kernel<<<blocks, ub, stream>>>(arguments)` as
// `kernel(arguments), ::__ptovm_launch(blocks, ub, stream)`. On the host, a kernel's body only
// stages its arguments, and this call then runs it.
#pragma once

extern "C" __attribute__((visibility("default"))) void
__ptovm_run_staged(long blocks, long ubBytes, const void *stream, const char *file, unsigned line);

inline long __ptovm_ub_bytes(long bytes) { return bytes; }
inline long __ptovm_ub_bytes(const volatile void *) { return 0; }

/// The second argument is the bytes of UB that the launch asks for. A pointer asks for none.
template <typename Size = int>
__attribute__((always_inline, nodebug)) inline void
__ptovm_launch(long blocks, Size ub = {}, const void *stream = nullptr,
               const char *file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
  __ptovm_run_staged(blocks, __ptovm_ub_bytes(ub), stream, file, line);
}
