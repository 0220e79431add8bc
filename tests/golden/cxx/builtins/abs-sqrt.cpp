// abs and sqrt need no header, and give way to those of a header or of the kernel.
// ;; run: --arg n=-7 --arg x=6.25 --show out -D FROM=0
// ;; expect-line: out = {7.0, 2.5}
// ;; run: --arg n=-7 --arg x=6.25 --show out -D FROM=1
// ;; expect-line: out = {7.0, 2.5}
// ;; run: --arg n=-7 --arg x=6.25 --show out -D FROM=2
// ;; expect-line: out = {-7.0, 6.25}
#if FROM == 1
#include <cmath>
#include <cstdlib>
using namespace std;
#elif FROM == 2
template <typename T>
T abs(T x) {
  return x;
}
template <typename T>
T sqrt(T x) {
  return x;
}
#endif

extern "C" __global__ void both(float *out, int n, float x) {
  out[0] = abs(n);
  out[1] = sqrt(x);
}
