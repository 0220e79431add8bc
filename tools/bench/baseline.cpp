// What ptovm is measured against: `baseline WORK FILE...` does the same work on the same files with
// plain loops or OpenBLAS, and prints the last element of the result.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fcntl.h>
#include <memory>
#include <span>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

#ifdef WITH_BLAS
#include <cblas.h>
#endif
#ifdef __F16C__
#include <immintrin.h>
#endif

namespace {

template <typename T>
std::span<const T> mapFile(const char *path) {
  const int file = open(path, O_RDONLY);
  const auto size = static_cast<size_t>(lseek(file, 0, SEEK_END));
  return {static_cast<const T *>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0)),
          size / sizeof(T)};
}

/// Keeps the compiler from computing only the element that is printed.
template <typename T>
T lastOf(const std::unique_ptr<T[]> &values, size_t count) {
  asm volatile("" : : "r"(values.get()) : "memory");
  return values[count - 1];
}

double addFloats(std::span<const float> x, std::span<const float> y) {
  const auto z = std::make_unique_for_overwrite<float[]>(x.size());
  for (size_t index = 0; index < x.size(); ++index)
    z[index] = x[index] + y[index];
  return lastOf(z, x.size());
}

double addHalves(std::span<const _Float16> x, std::span<const _Float16> y) {
  const auto z = std::make_unique_for_overwrite<_Float16[]>(x.size());
  size_t index = 0;
#ifdef __F16C__
  // GCC 12 leaves a loop over _Float16 scalar, which would flatter ptovm.
  auto widen = [](const _Float16 *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i *>(from)));
  };
  for (; index + 8 <= x.size(); index += 8)
    _mm_storeu_si128(reinterpret_cast<__m128i *>(&z[index]),
                     _mm256_cvtps_ph(widen(&x[index]) + widen(&y[index]), 0));
#endif
  for (; index < x.size(); ++index)
    z[index] = static_cast<_Float16>(x[index] + y[index]);
  return static_cast<double>(lastOf(z, x.size()));
}

/// For arguments from -87 to 0, in a form that the compiler vectorises.
float polynomialExp(float x) {
  const float whole = std::nearbyint(x * 1.44269504F);
  const float r = x - whole * 0.693147181F;
  const float series =
      1 + r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r / 720)))));
  return series * std::bit_cast<float>((static_cast<int32_t>(whole) + 127) << 23);
}

double softmax(std::span<const float> x, size_t columns) {
  const auto y = std::make_unique_for_overwrite<float[]>(x.size());
  for (size_t first = 0; first < x.size(); first += columns) {
    float peak = x[first];
    for (size_t index = first; index < first + columns; ++index)
      peak = std::max(peak, x[index]);
    float sum = 0;
    for (size_t index = first; index < first + columns; ++index)
      sum += y[index] = polynomialExp(x[index] - peak);
    for (size_t index = first; index < first + columns; ++index)
      y[index] /= sum;
  }
  return lastOf(y, x.size());
}

#ifdef WITH_BLAS
double multiply(std::span<const float> a, std::span<const float> b) {
  const int n = static_cast<int>(std::sqrt(a.size()));
  const auto c = std::make_unique_for_overwrite<float[]>(a.size());
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, b.data(), n, 0,
              c.get(), n);
  return lastOf(c, a.size());
}
#endif

} // namespace

int main(int count, char **arguments) {
  const std::string_view work = count > 1 ? arguments[1] : "";
  double last = 0;
  if (work == "add32")
    last = addFloats(mapFile<float>(arguments[2]), mapFile<float>(arguments[3]));
  if (work == "add16")
    last = addHalves(mapFile<_Float16>(arguments[2]), mapFile<_Float16>(arguments[3]));
  if (work == "softmax")
    last = softmax(mapFile<float>(arguments[2]), 1024);
#ifdef WITH_BLAS
  if (work == "sgemm")
    last = multiply(mapFile<float>(arguments[2]), mapFile<float>(arguments[3]));
#endif
  std::printf("%.9g\n", last);
}
