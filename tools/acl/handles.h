// The streams, events and contexts that a host program holds.
#pragma once

#include "tools/acl/connection.h"

#include <acl/acl.h>
#include <bit>
#include <map>
#include <mutex>

namespace ptovm::acl {

inline aclError refuseNull(const char *call) {
  return warn(call, "a pointer is null", ACL_ERROR_INVALID_PARAM);
}

/// Gives a call's result to its caller.
template <typename T>
aclError give(const char *call, T *result, std::type_identity_t<T> value) {
  if (!result)
    return refuseNull(call);
  *result = value;
  return ACL_SUCCESS;
}

/// A handle is a number that is never used again. Threads may share the table.
template <typename State>
class Handles {
public:
  Handles(const char *noun, bool hasDefault) : noun_(noun) {
    if (hasDefault)
      states_[nullptr];
  }

  aclError create(const char *call, void **handle) {
    if (!handle)
      return refuseNull(call);
    const std::scoped_lock lock(mutex_);
    *handle = std::bit_cast<void *>(last_ += 16);
    states_[*handle];
    return ACL_SUCCESS;
  }

  aclError destroy(const char *call, const void *handle) {
    if (const std::scoped_lock lock(mutex_); handle && states_.erase(handle) > 0)
      return ACL_SUCCESS;
    return refuse(call);
  }

  template <typename Use>
  aclError with(const char *call, const void *handle, Use use) {
    if (const std::scoped_lock lock(mutex_); states_.contains(handle)) {
      use(states_[handle]);
      return ACL_SUCCESS;
    }
    return refuse(call);
  }

  aclError check(const char *call, const void *handle) {
    return with(call, handle, [](State &) {});
  }

  template <typename Use>
  void withEach(Use use) {
    const std::scoped_lock lock(mutex_);
    for (auto &entry : states_)
      use(entry.second);
  }

private:
  aclError refuse(const char *call) const {
    return warn(call, std::string("the ") + noun_ + " was never created, or has been destroyed",
                ACL_ERROR_RT_PARAM_INVALID);
  }

  const char *noun_;
  std::mutex mutex_;
  std::map<const void *, State> states_;
  uintptr_t last_ = 0x1000;
};

/// Work is done when it is submitted, so a stream only remembers that some of it has failed.
struct StreamState {
  aclError failure = ACL_SUCCESS;
};

/// Never destroyed, so that a program's static objects may use it.
Handles<StreamState> &streams();

} // namespace ptovm::acl
