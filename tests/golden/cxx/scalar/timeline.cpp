// A timeline labels each bar with its line of C++.
// ;; run: --timeline -
// ;; expect-line: `*word = 42;` (line 6)</title></rect>
// ;; expect-line: `dsb(DSB_DDR);` (line 7)</title></rect>
__global__ __aicore__ void publish(__gm__ int *word) {
  *word = 42;
  dsb(DSB_DDR);
}
