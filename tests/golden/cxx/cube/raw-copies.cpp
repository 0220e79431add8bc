#include "fixture.h"

__global__ AICORE void onVector(__gm__ int16_t *x, __gm__ int16_t *out) {
  fill(x, 64, [](int i) { return i; });
  auto *first = (__ubuf__ int16_t *)nullptr, *second = (__ubuf__ int16_t *)256;
  copy_gm_to_ubuf(first, x, 0, 2, 1, 1, 0);
  settle();
  copy_ubuf_to_ubuf(second, first, 0, 2, 1, 0, 2);
  settle();
  copy_ubuf_to_gm(out, second, 0, 2, 1, 2, 0);
  check(out, 32, [](int i) { return i / 16 * 32 + i % 16; });

  // Runs of three elements, five apart, each after one of padding.
  set_mov_pad_val(77);
#if __NPU_ARCH__ == 2201
  copy_gm_to_ubuf_align_b16(first, x, 0, 2, 6, 1, 0, 4, 0);
  settle();
  copy_ubuf_to_gm_align_b16(out, first, 0, 2, 10, 0, 0, 0, 0);
#else
  copy_gm_to_ubuf_align_v2(first, x, 0, 2, 6, 1, 0, true, 0, 10, 32);
  settle();
  copy_ubuf_to_gm_align_v2(out, first, 0, 2, 10, 0, 10, 32);
#endif
  check(out, 10, [](int i) { return i % 5 == 0 || i % 5 == 4 ? 77 : i - 1; });
  printf("checked\n");
}

#if __NPU_ARCH__ == 2201
__global__ AICORE void onCube(__gm__ int32_t *x, __gm__ int32_t *out) {
  fill(x, 24, [](int i) { return i; });
  auto *buffer = (__cbuf__ int32_t *)64;
  copy_gm_to_cbuf(buffer, x, 0, 1, 3, 0, 0, PAD_NONE);
  settle();
  create_cbuf_matrix(buffer, 1L << 32 | 1 << 16 | 2, 99U);
  settle();
  copy_cbuf_to_gm(out, buffer, 0, 1, 3, 0, 0);
  check(out, 24, [](int i) { return i / 8 == 1 ? i : 99; });
  printf("checked\n");
}
#endif

// ;; run: --entry onVector
// ;; run: --entry onVector --arch a5
// ;; run: --entry onCube
// ;; output:
// ;; checked
// ;; checked
// ;; checked
