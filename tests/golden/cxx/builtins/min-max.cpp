// min and max need no header, and do not clash with those of the standard library.
// ;; run: --arg n=7 --show out
// ;; expect-line: out = {3, 7, -2, 9}
#include <algorithm>

extern "C" __global__ void extremes(int32_t *out, int n) {
  out[0] = min(n, 3);
  out[1] = max(int64_t{-1}, n);
  using namespace std;
  out[2] = min(n, -2);
  out[3] = max(n, 9);
}
