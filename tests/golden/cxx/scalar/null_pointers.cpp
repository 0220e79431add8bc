// A null pointer to GM is out of bounds, however it travels. It must not reach the start of UB.
// ;; run: --entry inArray --arg p=nullptr --arg n=1
// ;; expect-findings: out-of-bounds
// ;; run: --entry asNumber --arg p=nullptr
// ;; expect-findings: out-of-bounds
// ;; run: --entry inGm --allow input
// ;; expect-findings: out-of-bounds
// ;; run: --entry advanced --arg p=nullptr --arg n=2
// ;; expect-findings: out-of-bounds
#include <cstdint>

struct Job {
  __gm__ int *result;
};

__global__ void inArray(__gm__ int *p, __gm__ int *q, int n) {
  __gm__ int *both[] = {q, p};
  both[n][3] = 1;
}
__global__ void asNumber(__gm__ int *p) { *(__gm__ int *)((uint64_t)p + 8) = 1; }
__global__ void inGm(__gm__ Job *job) { job->result[3] = 1; }
__global__ void advanced(__gm__ int *p, int n) {
  for (int i = 0; i < n; ++i)
    p += i;
  *p = 1;
}

// ;; output:
// ;; null_pointers.cpp:18:14: error: the address lies in no tensor [out-of-bounds]
// ;;   both[n][3] = 1;
// ;;              ^
// ;; note: on rank 0, vector0, pipe s
// ;; null_pointers.cpp:20:76: error: the address lies in no tensor [out-of-bounds]
// ;; __global__ void asNumber(__gm__ int *p) { *(__gm__ int *)((uint64_t)p + 8) = 1; }
// ;;                                                                            ^
// ;; note: on rank 0, vector0, pipe s
// ;; null_pointers.cpp:21:56: error: the address lies in no tensor [out-of-bounds]
// ;; __global__ void inGm(__gm__ Job *job) { job->result[3] = 1; }
// ;;                                                        ^
// ;; note: on rank 0, vector0, pipe s
// ;; null_pointers.cpp:25:6: error: the address lies in no tensor [out-of-bounds]
// ;;   *p = 1;
// ;;      ^
// ;; note: on rank 0, vector0, pipe s
