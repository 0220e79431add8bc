// Setting up the one device, and questions about it.
#include "tools/acl/handles.h"

#include <runtime/rt.h>
#include <variant>

namespace ptovm::acl {
namespace {

// GCC 12 for arm64 has no _Float16 in C++.
#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif

struct Card {
  const char *name;
  uint32_t cubeCores; ///< Each has two vector cores.
};

Card card{"Ascend910B1", 24};
thread_local aclrtContext currentContext = nullptr;

Handles<std::monostate> &contexts() {
  static auto &table = *new Handles<std::monostate>("context", true);
  return table;
}

aclError checkDevice(const char *call, int64_t device) {
  return device == 0 ? ACL_SUCCESS
                     : warn(call, "ptovm has only device 0, not " + std::to_string(device),
                            ACL_ERROR_RT_INVALID_DEVICEID);
}

} // namespace
} // namespace ptovm::acl

using namespace ptovm::acl;

// NOLINTNEXTLINE(readability-identifier-naming): each file with kernels calls it as it is loaded.
extern "C" ACL_FUNC_VISIBILITY void __ptovm_built_for(const char *name, unsigned cubeCores) {
  card = {name, cubeCores};
}

// The first request starts the device, so a bad option is met here.
aclError aclInit(const char *) {
  return ask(__func__, {Operation::Room}) ? ACL_SUCCESS : ACL_ERROR_FAILURE;
}
aclError aclFinalize() { return ACL_SUCCESS; }
const char *aclGetRecentErrMsg() { return takeComplaint(); }

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<Half>(value)); }
aclFloat16 aclFloatToFloat16(float value) {
  return std::bit_cast<aclFloat16>(static_cast<Half>(value));
}

aclError aclrtSetDevice(int32_t device) { return checkDevice(__func__, device); }
aclError aclrtResetDevice(int32_t device) { return checkDevice(__func__, device); }
aclError aclrtResetDeviceForce(int32_t device) { return checkDevice(__func__, device); }
aclError aclrtGetDevice(int32_t *device) { return give(__func__, device, 0); }
aclError aclrtGetDeviceCount(uint32_t *count) { return give(__func__, count, 1); }
aclError aclrtGetRunMode(aclrtRunMode *mode) { return give(__func__, mode, ACL_HOST); }
const char *aclrtGetSocName() { return card.name; }

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value) {
  if (const aclError error = checkDevice(__func__, device); error != ACL_SUCCESS)
    return error;
  if (attribute == ACL_DEV_ATTR_AICORE_CORE_NUM || attribute == ACL_DEV_ATTR_CUBE_CORE_NUM)
    return give(__func__, value, card.cubeCores);
  if (attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM)
    return give(__func__, value, 2 * card.cubeCores);
  return fail(__func__, "attribute " + std::to_string(attribute) + " is not supported",
              ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

rtError_t rtSetDevice(int32_t device) { return checkDevice(__func__, device); }
rtError_t rtDeviceReset(int32_t device) { return checkDevice(__func__, device); }
rtError_t rtGetAiCoreCount(uint32_t *count) { return give(__func__, count, card.cubeCores); }

aclError aclrtCreateContext(aclrtContext *context, int32_t device) {
  aclError error = checkDevice(__func__, device);
  if (error == ACL_SUCCESS)
    error = contexts().create(__func__, context);
  return error != ACL_SUCCESS ? error : aclrtSetCurrentContext(*context);
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == currentContext)
    currentContext = nullptr;
  return contexts().destroy(__func__, context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return contexts().with(__func__, context, [&](std::monostate) { currentContext = context; });
}

aclError aclrtGetCurrentContext(aclrtContext *context) {
  return give(__func__, context, currentContext);
}
