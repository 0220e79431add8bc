// Allocations and copies.
#include "tools/acl/handles.h"

#include <runtime/rt.h>
#include <sys/mman.h>

namespace ptovm::acl {
namespace {

uint64_t addressOf(const void *pointer) { return std::bit_cast<uintptr_t>(pointer); }
bool isOnDevice(const void *pointer) { return addressOf(pointer) >= firstDeviceAddress; }

aclError codeOf(std::optional<uint64_t> result) {
  return result ? ACL_SUCCESS : ACL_ERROR_RT_PARAM_INVALID;
}

aclError refuseSize(const char *call, size_t bytes, size_t room) {
  return warn(call,
              std::to_string(bytes) + " bytes do not fit in " + std::to_string(room) +
                  ", so nothing was done",
              ACL_ERROR_RT_PARAM_INVALID);
}

aclError allocate(const char *call, void **pointer, size_t bytes) {
  if (!pointer)
    return refuseNull(call);
  *pointer = nullptr;
  if (bytes == 0)
    return warn(call, "the size is zero, so nothing was allocated", ACL_ERROR_INVALID_PARAM);
  const std::optional<uint64_t> address =
      ask(call, {.operation = Operation::Allocate, .bytes = bytes});
  return address ? give(call, pointer, std::bit_cast<void *>(*address))
                 : ACL_ERROR_RT_MEMORY_ALLOCATION;
}

/// The sizes of what `aclrtMallocHost` has given.
struct HostBlocks {
  std::mutex mutex;
  std::map<void *, size_t> sizes;
};

HostBlocks &hostBlocks() {
  static auto &blocks = *new HostBlocks;
  return blocks;
}

bool isHostBlock(void *pointer) {
  const std::scoped_lock lock(hostBlocks().mutex);
  return hostBlocks().sizes.contains(pointer);
}

/// As on a card, the addresses decide the direction. But a pointer of the host where one of the
/// device is meant would make a copy that no kernel ever sees.
aclError checkKind(const char *call, const void *to, const void *from, aclrtMemcpyKind kind) {
  if (!to || !from)
    return refuseNull(call);
  const int actual = (isOnDevice(to) ? 1 : 0) + (isOnDevice(from) ? 2 : 0);
  if (kind == actual || kind >= ACL_MEMCPY_DEFAULT)
    return ACL_SUCCESS;
  const std::array<const char *, 4> names{"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                          "DEVICE_TO_DEVICE"};
  const std::string problem = std::string("the kind is ACL_MEMCPY_") + names[kind] + ", but ";
  if (actual == ACL_MEMCPY_HOST_TO_HOST)
    return fail(call, problem + "both pointers are the host's; aclrtMalloc gives the device's",
                ACL_ERROR_RT_PARAM_INVALID);
  return warn(call, problem + "the pointers make it " + names[static_cast<size_t>(actual)],
              ACL_SUCCESS);
}

aclError copyRow(const char *call, void *to, const void *from, size_t bytes) {
  const auto request = [&](Operation operation) {
    return Request{operation, addressOf(to), addressOf(from), bytes};
  };
  if (isOnDevice(to))
    return codeOf(isOnDevice(from) ? ask(call, request(Operation::Copy))
                                   : ask(call, request(Operation::Write), {{from, bytes}}));
  if (isOnDevice(from))
    return codeOf(ask(call, request(Operation::Read), {}, to));
  std::memmove(to, from, bytes);
  return ACL_SUCCESS;
}

struct Rows {
  size_t toPitch = 0;
  size_t fromPitch = 0;
  size_t width = 0;
  size_t height = 1;
};

aclError copy(const char *call, void *to, const void *from, Rows rows, aclrtMemcpyKind kind,
              aclrtStream stream = nullptr) {
  if (rows.width == 0 || rows.height == 0)
    return ACL_SUCCESS;
  if (rows.width > rows.toPitch || rows.width > rows.fromPitch)
    return refuseSize(call, rows.width, std::min(rows.toPitch, rows.fromPitch));
  aclError error = streams().check(call, stream);
  if (error == ACL_SUCCESS)
    error = checkKind(call, to, from, kind);
  for (size_t row = 0; row < rows.height && error == ACL_SUCCESS; ++row)
    error = copyRow(call, static_cast<char *>(to) + row * rows.toPitch,
                    static_cast<const char *>(from) + row * rows.fromPitch, rows.width);
  return error;
}

aclError fill(const char *call, void *to, size_t room, int32_t value, size_t bytes,
              aclrtStream stream = nullptr) {
  if (!to)
    return refuseNull(call);
  if (bytes > room)
    return refuseSize(call, bytes, room);
  if (const aclError error = streams().check(call, stream); error != ACL_SUCCESS)
    return error;
  if (isOnDevice(to))
    return codeOf(ask(call, {Operation::Fill, addressOf(to), static_cast<uint8_t>(value), bytes}));
  std::memset(to, value, bytes);
  return ACL_SUCCESS;
}

} // namespace
} // namespace ptovm::acl

using namespace ptovm::acl;

aclError aclrtMalloc(void **pointer, size_t bytes, aclrtMemMallocPolicy) {
  return allocate(__func__, pointer, bytes);
}

aclError aclrtMallocAlign32(void **pointer, size_t bytes, aclrtMemMallocPolicy) {
  return allocate(__func__, pointer, bytes > SIZE_MAX - 31 ? bytes : (bytes + 31) / 32 * 32);
}

aclError aclrtFree(void *pointer) {
  if (isHostBlock(pointer))
    return warn(__func__, "the pointer is from aclrtMallocHost, so it needs aclrtFreeHost",
                ACL_ERROR_RT_PARAM_INVALID);
  // A card refuses a null pointer, but programs pass one as they would to `free`.
  return pointer ? codeOf(ask(__func__, {Operation::Free, addressOf(pointer)}))
                 : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtMallocHost(void **pointer, size_t bytes) {
  if (!pointer)
    return refuseNull(__func__);
  void *block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *pointer = block == MAP_FAILED ? nullptr : block;
  if (!*pointer)
    return warn(__func__, "cannot allocate " + std::to_string(bytes) + " bytes",
                bytes == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_MEMORY_ALLOCATION);
  const std::scoped_lock lock(hostBlocks().mutex);
  hostBlocks().sizes[block] = bytes;
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void *pointer) {
  if (!pointer)
    return ACL_ERROR_INVALID_PARAM;
  std::unique_lock lock(hostBlocks().mutex);
  const auto block = hostBlocks().sizes.extract(pointer);
  lock.unlock();
  if (!block)
    return warn(__func__, "the pointer is not from aclrtMallocHost, or has been freed",
                ACL_ERROR_RT_PARAM_INVALID);
  munmap(pointer, block.mapped());
  return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t *free, size_t *total) {
  if (!free || !total)
    return refuseNull(__func__);
  *free = ask(__func__, {Operation::Room}).value_or(0);
  *total = ask(__func__, {.operation = Operation::Room, .from = 1}).value_or(0);
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void *to, size_t room, const void *from, size_t bytes, aclrtMemcpyKind kind) {
  return copy(__func__, to, from, {room, bytes, bytes}, kind);
}

aclError aclrtMemcpyAsync(void *to, size_t room, const void *from, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return copy(__func__, to, from, {room, bytes, bytes}, kind, stream);
}

aclError aclrtMemcpy2d(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  return copy(__func__, to, from, {toPitch, fromPitch, width, height}, kind);
}

aclError aclrtMemcpy2dAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                            size_t width, size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return copy(__func__, to, from, {toPitch, fromPitch, width, height}, kind, stream);
}

aclError aclrtMemset(void *to, size_t room, int32_t value, size_t bytes) {
  return fill(__func__, to, room, value, bytes);
}

aclError aclrtMemsetAsync(void *to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
  return fill(__func__, to, room, value, bytes, stream);
}

// It acts on the L2 cache, which changes no value.
aclError aclrtCmoAsync(void *pointer, size_t, aclrtCmoType, aclrtStream stream) {
  return pointer ? streams().check(__func__, stream) : refuseNull(__func__);
}

rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *bytes) {
  constexpr uint32_t controlBytes = 32;
  if (!address || !bytes)
    return refuseNull(__func__);
  static const uint64_t control =
      ask(__func__, {.operation = Operation::Allocate, .bytes = controlBytes}).value_or(0);
  *address = control;
  *bytes = controlBytes;
  return RT_ERROR_NONE;
}
