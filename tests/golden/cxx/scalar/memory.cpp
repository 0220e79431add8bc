// Structs and raw bytes in GM, in UB and on the stack, and a struct that is passed by value.
// ;; run: --arg shape.rows=3 --arg shape.inner.scale=0.5 --arg shape.inner.steps[0]=7 --arg shape.inner.steps[1]=-8
#include <cassert>
#include <cstring>

struct Extents {
  int rows;
  struct {
    float scale;
    int16_t steps[2];
  } inner;
};

struct Pair {
  int first;
  int second;
};

struct __attribute__((packed)) Packed {
  char tag;
  double value;
  int count;
};

int sumOf(Pair pair) { return pair.first + pair.second; }

__aicore__ void moveBytes(uint8_t *bytes, int three) {
  std::memset(bytes, 7, 100);
  std::memcpy(bytes + 1, "abcdef", 2 * three);
  std::memmove(bytes + 2, bytes + 1, three);
  assert(std::memcmp(bytes, "\7aabcef\7", 8) == 0 && bytes[99] == 7);
  std::memmove(bytes, bytes + three, 4);
  int word = 0;
  std::memcpy(&word, bytes + 1, sizeof word);
  assert(word == ('c' | 'e' << 8 | 'f' << 16 | 'c' << 24));
}

__global__ __aicore__ void memory(__gm__ uint8_t *gm, Extents shape) {
  assert(shape.inner.scale == 0.5f && shape.inner.steps[shape.rows - 2] == -8);
  uint8_t local[100];
  uint8_t *const places[] = {local, gm, reinterpret_cast<__ubuf__ uint8_t *>(0)};
  for (uint8_t *place : places)
    moveBytes(place, shape.rows);

  auto *copies = reinterpret_cast<__gm__ Extents *>(gm + 128);
  copies[1] = shape;
  copies[0] = copies[1];
  assert(copies[0].rows == 3 && copies[0].inner.steps[0] == 7);

  // The host's calling convention reads both members as one word, which is not aligned here.
  auto *pair = reinterpret_cast<__gm__ Pair *>(gm + 188);
  *pair = {shape.rows, 4};
  assert(sumOf(*pair) == 7);

  auto *packed = reinterpret_cast<__gm__ Packed *>(gm + 250);
  packed->value = 0.1 * shape.rows;
  packed->count = -shape.rows;
  assert(packed->value == 0.1 * 3 && packed->count == -3);
  dcci(gm, ENTIRE_DATA_CACHE);
}
