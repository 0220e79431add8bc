// SIMT code is refused.
// ;; run: --arch a5
__simt_vf__ void threads() {} // ;; error: marks SIMT code

__global__ __aicore__ void kernel() {}
