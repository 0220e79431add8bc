#include "buffer.h"

#include <cstring>
#include <runtime/rt.h>

using half = short; // A file without kernels does not get the device's names.

namespace {

using Bytes = std::vector<uint8_t>;

void checkCopies(aclrtStream stream) {
  const Buffer<uint8_t> grid(12, 1);
  const Buffer<uint8_t> other(4, 0);
  REQUIRE(aclrtMemsetAsync(grid + 10, 2, 7, 2, stream) == 0);
  const Bytes patch{2, 3, 0, 4, 5, 0};
  REQUIRE(aclrtMemcpy2d(grid + 1, 4, patch.data(), 3, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
  REQUIRE(grid.read() == Bytes({1, 2, 3, 1, 1, 4, 5, 1, 1, 1, 7, 7}));
  REQUIRE(aclrtMemcpyAsync(other + 1, 3, grid + 4, 3, ACL_MEMCPY_DEVICE_TO_DEVICE, stream) == 0);
  REQUIRE(aclrtSynchronizeStream(stream) == 0);

  void *pinned = nullptr;
  REQUIRE(aclrtMallocHost(&pinned, 4) == 0);
  REQUIRE(aclrtMemcpy(pinned, 4, other, 4, ACL_MEMCPY_DEFAULT) == 0);
  REQUIRE(std::memcmp(pinned, "\0\1\4\5", 4) == 0);
  REQUIRE(aclrtFreeHost(pinned) == 0);
}

void checkEvents(aclrtStream stream) {
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  float milliseconds = -1;
  REQUIRE(aclrtCreateEvent(&start) == 0 && aclrtCreateEvent(&end) == 0 && start != end);
  REQUIRE(aclrtRecordEvent(start, stream) == 0 && aclrtRecordEvent(end, nullptr) == 0);
  REQUIRE(aclrtStreamWaitEvent(stream, end) == 0 && aclrtSynchronizeEvent(end) == 0);
  REQUIRE(aclrtEventElapsedTime(&milliseconds, start, end) == 0 && milliseconds >= 0);
  REQUIRE(aclrtDestroyEvent(start) == 0 && aclrtDestroyEvent(end) == 0);
}

void checkQueries() {
  int64_t cores = 0;
  REQUIRE(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores) == 0 && cores == 48);
  uint64_t control = 0;
  uint32_t length = 0;
  REQUIRE(rtGetC2cCtrlAddr(&control, &length) == 0 && control != 0);
  REQUIRE(aclFloat16ToFloat(0xC100) == -2.5F && aclFloatToFloat16(2049) == 0x6800);

  size_t before = 0;
  size_t after = 0;
  size_t total = 0;
  REQUIRE(aclrtGetMemInfo(ACL_HBM_MEM, &before, &total) == 0);
  const Buffer<uint8_t> held(100, 0);
  REQUIRE(aclrtGetMemInfo(ACL_HBM_MEM, &after, &total) == 0 && before - after == 100);
}

} // namespace

void checkCallsWithoutKernels() {
  aclrtStream stream = nullptr;
  REQUIRE(aclrtCreateStream(&stream) == 0);
  checkCopies(stream);
  checkEvents(stream);
  checkQueries();
  REQUIRE(aclrtDestroyStream(stream) == 0);
}
