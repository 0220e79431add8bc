// A host program that plays the scene which its argument names. host.sh judges what it prints.
#include "buffer.h"
#include "kernels.h"

#include <map>
#include <pto/npu/kernels/Pto_prefetch.hpp>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

using Floats = std::vector<float>;
using Integers = std::vector<int32_t>;

void lastingMemory() {
  constexpr int rows = 300; // More than a page of GM.
  const Buffer<float> x(rows * width, 1.5F);
  const Buffer<float> y(rows * width, 0);
  pto::PTO_PREFETCH(x, x.bytes(), nullptr);
  addRows<true><<<rows, nullptr, nullptr>>>(y, x, x);
  addRows<true><<<1, nullptr, nullptr>>>(y + 299 * width, y + 299 * width, x);
  Floats wanted(rows * width, 3);
  std::fill_n(wanted.end() - width, width, 4.5F);
  REQUIRE(y.read() == wanted && x.read() == Floats(rows * width, 1.5F));
}

void arguments() {
  const Buffer<float> values(4, 9);
  ramp<<<1>>>({values + 1, 3, 0.25F}, -2);
  REQUIRE(values.read() == Floats({9, -2, -1.75F, -1.5F}));

  const Buffer<int32_t> total(1, 0);
  const Buffer<int32_t> near(Integers{1, 20});
  const Buffer<int32_t> far(1, 300);
  const Buffer<int32_t *> table(std::vector<int32_t *>{near + 1, far});
  follow<<<1>>>(total, table, 2, nullptr);
  REQUIRE(total.read()[0] == 320);
  follow<<<1>>>(total, table, 2, near);
  REQUIRE(total.read()[0] == 321);
}

/// The first launch reads what nothing has written, and the last what the one before it wrote.
void blankMemory() {
  float *blank = nullptr;
  REQUIRE(aclrtMalloc(reinterpret_cast<void **>(&blank), width * sizeof(float),
                      ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  const Buffer<float> x(width, 1.5F);
  addRows<true><<<1>>>(x, x, blank);
  addRows<true><<<1>>>(blank, x, x);
  addRows<true><<<1>>>(x, blank, x);
  REQUIRE(x.read() == Floats(width, 4.5F));
}

void threads() {
  std::vector<std::thread> workers;
  workers.reserve(4);
  for (int8_t first = 0; first < 4; ++first)
    workers.emplace_back([first] {
      for (int round = 0; round < 5; ++round) {
        const Buffer<float> values(2, 0);
        ramp<<<1>>>({values, 2, 1}, first);
        REQUIRE(values.read() == Floats({1.0F * first, 1.0F + first}));
      }
    });
  for (std::thread &worker : workers)
    worker.join();
}

/// More than an address has ids for.
void manyAllocations() {
  for (int round = 0; round < 66000; ++round) {
    void *pointer = nullptr;
    REQUIRE(aclrtMalloc(&pointer, 8, ACL_MEM_MALLOC_HUGE_FIRST) == 0 && aclrtFree(pointer) == 0);
  }
  arguments();
}

void printing() {
  std::printf("before\n");
  greet<<<1>>>(UINT64_MAX, 2.25);
  std::printf("after\n");
}

void race() {
  const Buffer<float> x(width, 1);
  const Buffer<float> y(width, 0);
  addRows<true><<<1>>>(y, x, x);
  for (int round = 0; round < 2; ++round)
    addRows<false><<<1>>>(y, x, x);
  REQUIRE(aclrtSynchronizeStream(nullptr) == 0);
}

void forking() {
  const Buffer<float> values(1, 5);
  const pid_t child = fork();
  if (child == 0) {
    REQUIRE(values.read()[0] == 5);
    ramp<<<1>>>({values, 1, 0}, 6);
    REQUIRE(values.read()[0] == 6);
    race();
    std::exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 1);
  REQUIRE(values.read()[0] == 5);
}

void shortBuffer() {
  const Buffer<float> x(width, 1);
  const Buffer<float> y(width - 16, 7);
  addRows<true><<<1>>>(y, x, x);
  REQUIRE(aclrtSynchronizeStream(nullptr) == ACL_ERROR_RT_AICORE_EXCEPTION);
  REQUIRE(aclrtSynchronizeStream(nullptr) == 0 && y.read()[0] == 7);
}

/// The last element lands in the room that aclrtMalloc adds.
void storeIntoSpareRoom() {
  const Buffer<float> x(width, 1);
  const Buffer<float> y(width - 1, 7);
  addRows<true><<<1>>>(y, x, x);
  REQUIRE(aclrtSynchronizeStream(nullptr) == 0 && y.read() == Floats(width - 1, 2));
}

/// Loads `loaded` elements from an allocation of `held`, and stores `stored` of them.
void overrun(int held, int loaded, int stored) {
  const Buffer<float> y(stored, 7);
  copyStart<<<1>>>(y, Buffer<float>(held, 1), loaded, stored);
  REQUIRE(aclrtSynchronizeStream(nullptr) != 0 || y.read()[held - 1] == 1);
}

void overrunInSum() {
  const Buffer<float> x(width, 1);
  addRows<true><<<1>>>(x, x, Buffer<float>(width - 1, 1));
}

void freedArgument() {
  float *dangling = Buffer<float>(width, 1);
  const Buffer<float> x(width, 1);
  addRows<true><<<1>>>(x, x, dangling);
}

void freedInTable() {
  const Buffer<int32_t *> table(1, Buffer<int32_t>(1, 0));
  follow<<<1>>>(Buffer<int32_t>(1, 0), table, 1, nullptr);
}

void hostArgument() {
  float onHost = 3;
  ramp<<<1>>>({&onHost, 1, 0}, 0);
  REQUIRE(onHost == 3);
}

void badCopies() {
  const Buffer<float> x(2, 1);
  float *dangling = Buffer<float>(2, 1);
  float host[3] = {};
  REQUIRE(aclrtMemcpy(x, 12, host, 12, ACL_MEMCPY_HOST_TO_DEVICE) != 0);
  REQUIRE(std::string(aclGetRecentErrMsg()).find("12 bytes") != std::string::npos);
  REQUIRE(aclrtMemcpy(host, 8, dangling, 8, ACL_MEMCPY_DEVICE_TO_HOST) != 0);
  REQUIRE(aclrtMemcpy(host, 4, host + 1, 4, ACL_MEMCPY_HOST_TO_DEVICE) != 0);
  REQUIRE(aclrtFree(dangling) != 0 && aclrtFree(x + 1) != 0);
  REQUIRE(x.read() == Floats({1, 1}));
}

void refusedCalls() {
  void *pointer = nullptr;
  REQUIRE(aclrtMalloc(&pointer, 0, ACL_MEM_MALLOC_HUGE_FIRST) != 0);
  REQUIRE(aclrtMalloc(&pointer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST) != 0);
  REQUIRE(aclrtSetDevice(1) != 0 && aclrtSynchronizeStream(&pointer) != 0);
  REQUIRE(aclrtMallocHost(&pointer, 8) == 0 && aclrtFree(pointer) != 0);
}

void endless() {
  const Buffer<int64_t> counter(1, 0);
  std::puts("launching");
  std::fflush(stdout);
  countForEver<<<1>>>(counter);
}

} // namespace

int main(int, char **arguments) {
  const std::map<std::string, void (*)()> scenes{
      {"calls", checkCallsWithoutKernels},
      {"lasting-memory", lastingMemory},
      {"arguments", ::arguments},
      {"blank-memory", blankMemory},
      {"threads", threads},
      {"many-allocations", manyAllocations},
      {"printing", printing},
      {"race", race},
      {"race-and-exit", [] { race(), std::exit(0); }},
      {"race-and-own-status", [] { race(), std::exit(7); }},
      {"fork", forking},
      {"short-buffer", shortBuffer},
      {"store-into-spare-room", storeIntoSpareRoom},
      {"unused-overrun", [] { overrun(5, 16, 5); }},
      {"stored-overrun", [] { overrun(5, 16, 6); }},
      {"overrun-in-sum", overrunInSum},
      {"long-overrun", [] { overrun(5, 17, 5); }},
      {"longest-overrun", [] { overrun(5, 1029, 5); }},
      {"far-overrun", [] { overrun(5, 1030, 5); }},
      {"freed-argument", freedArgument},
      {"freed-in-table", freedInTable},
      {"host-argument", hostArgument},
      {"bad-copies", badCopies},
      {"refused-calls", refusedCalls},
      {"no-blocks", [] { greet<<<0>>>(1, 1); }},
      {"no-launch", [] { greet(1, 1); }},
      {"endless", endless}};
  REQUIRE(aclInit(nullptr) == 0 && aclrtSetDevice(0) == 0);
  scenes.at(arguments[1])();
  REQUIRE(aclrtResetDevice(0) == 0 && aclFinalize() == 0);
}
