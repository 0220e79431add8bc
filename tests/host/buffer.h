#pragma once

#include <acl/acl.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// The status is none that ptovm gives.
#define REQUIRE(condition)                                                                         \
  ((condition) ? void()                                                                            \
               : (std::printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), std::exit(9)))

template <typename T>
class Buffer {
public:
  explicit Buffer(const std::vector<T> &values) : count_(values.size()) {
    REQUIRE(aclrtMalloc(reinterpret_cast<void **>(&data_), bytes(), ACL_MEM_MALLOC_HUGE_FIRST) ==
            0);
    REQUIRE(aclrtMemcpy(data_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE) == 0);
  }
  Buffer(size_t count, T value) : Buffer(std::vector<T>(count, value)) {}
  Buffer(const Buffer &) = delete;
  ~Buffer() { REQUIRE(aclrtFree(data_) == 0); }

  operator T *() const { return data_; }
  size_t bytes() const { return count_ * sizeof(T); }

  std::vector<T> read() const {
    std::vector<T> values(count_);
    REQUIRE(aclrtMemcpy(values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST) == 0);
    return values;
  }

private:
  T *data_ = nullptr;
  size_t count_;
};

/// Needs no kernel, so its file is compiled as any other C++ is.
void checkCallsWithoutKernels();
