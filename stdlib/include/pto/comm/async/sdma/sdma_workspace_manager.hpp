// The host's owner of the workspace that an asynchronous session needs.
#pragma once

#include "../../../../acl/acl.h"
#include "../../../pto-inst.hpp"

namespace pto::comm::sdma {

class SdmaWorkspaceManager {
public:
  SdmaWorkspaceManager() = default;
  SdmaWorkspaceManager(const SdmaWorkspaceManager &) = delete;
  SdmaWorkspaceManager &operator=(const SdmaWorkspaceManager &) = delete;
  ~SdmaWorkspaceManager() { Finalize(); }

  bool Init() {
    return workspace_ ||
           aclrtMalloc(&workspace_, kSdmaWorkspaceBytes, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS;
  }

  void Finalize() {
    if (workspace_)
      aclrtFree(workspace_);
    workspace_ = nullptr;
  }

  void *GetWorkspaceAddr() const { return workspace_; }

private:
  void *workspace_ = nullptr;
};

} // namespace pto::comm::sdma
