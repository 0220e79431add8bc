// A message that st_dev stores at the flags' address is a cross-core signal, and writes nothing.
#include "fixture.h"

__global__ AICORE void signal(__gm__ uint64_t *flags, __gm__ uint64_t *data) {
  set_ffts_base_addr((uint64_t)flags);
#ifdef __DAV_CUBE__
  fill(data, 1, [](int) { return 42; });
  st_dev(getFFTSMsg(2, 5), flags, 0);
#else
  wait_flag_dev(5);
  check(data, 1, [](int) { return 42; });
  printf("checked\n");
#endif
}

// ;; run:
// ;; output:
// ;; checked
// ;; checked
