#include "tools/host/allocations.h"

#include "interp/state/fault.h"
#include "tools/acl/protocol.h"

#include <cstdlib>
#include <cstring>

namespace ptovm {
namespace {

constexpr size_t mostRestingIds = 256;
static_assert(std::cmp_greater(GmAddress(RankId{}, Allocations::firstId, 0).raw(),
                               acl::firstDeviceAddress));

} // namespace

GmAddress Allocations::allocate(uint64_t size) {
  if (size > room() || size > maxTensorBytes)
    throw Fault(Code::Limit, formatText("{} bytes are wanted, and GM has {} left", size, room()),
                "PTOVM_OPTIONS='--limit memory=BYTES' sets the size of GM");
  if (reusable_.empty() && indexOf(unused_) == maxGlobals)
    throw Fault(Code::Limit,
                formatText("{} allocations are in use, and ptovm can hold no more", live_.size()));
  // Pages that are never touched cost the host nothing.
  auto *bytes = static_cast<std::byte *>(std::calloc(size, 1));
  if (!bytes)
    throw Fault(Code::Limit, formatText("the host has no memory for {} bytes", size));
  if (reusable_.empty())
    reusable_.insert(std::exchange(unused_, static_cast<GlobalId>(indexOf(unused_) + 1)));
  const GlobalId id = reusable_.extract(reusable_.begin()).value();
  live_[id] = {++made_, size, {bytes, [](std::byte *owned) { std::free(owned); }}};
  used_ += size;
  return {RankId{}, id, 0};
}

void Allocations::free(GmAddress address) {
  const Allocation &allocation = allocationAt(address);
  if (address.offset() != 0)
    throw Fault(Code::OutOfBounds,
                formatText("the pointer is {} bytes from the start of allocation {}",
                           address.offset(), allocation.number));
  used_ -= allocation.size;
  live_.erase(address.tensor());
  resting_.push_back(address.tensor());
  if (resting_.size() > mostRestingIds) {
    reusable_.insert(resting_.front());
    resting_.pop_front();
  }
}

std::string Allocations::describeStray(GmAddress address) const {
  if (address.raw() == 0)
    return "is null";
  if (static_cast<uint64_t>(address.raw()) < acl::firstDeviceAddress)
    return "is an address of the host, and not from aclrtMalloc";
  if (address.rank() != RankId{} || address.tensor() < firstId || address.tensor() >= unused_)
    return "is not from aclrtMalloc";
  return live_.contains(address.tensor()) ? "" : "leads to memory that has been freed";
}

const Allocations::Allocation &Allocations::allocationAt(GmAddress address) const {
  if (const std::string stray = describeStray(address); !stray.empty())
    throw Fault(Code::OutOfBounds, "the pointer " + stray);
  return live_.at(address.tensor());
}

llvm::MutableArrayRef<std::byte> Allocations::bytesAt(GmAddress address, uint64_t count) const {
  const Allocation &allocation = allocationAt(address);
  const auto offset = static_cast<uint64_t>(address.offset());
  if (offset > allocation.size || count > allocation.size - offset)
    throw Fault(Code::OutOfBounds,
                formatText("{} bytes at offset {} do not lie within allocation {}, which has {}",
                           count, address.offset(), allocation.number, allocation.size));
  return allocation.contents().slice(offset, count);
}

llvm::MutableArrayRef<std::byte> Allocations::bytesToWrite(GmAddress address, uint64_t count) {
  const llvm::MutableArrayRef<std::byte> bytes = bytesAt(address, count);
  live_.at(address.tensor()).isBlank &= count == 0;
  return bytes;
}

void Allocations::keepWrites(const GlobalMemory &memory) {
  for (auto &[id, allocation] : live_) {
    const Buffer buffer(RankId{}, id);
    if (!memory.isWritten(buffer))
      continue;
    allocation.isBlank = false;
    const std::shared_ptr<const TensorSource> written = memory.contentsOf(buffer);
    for (size_t offset = 0; offset < allocation.size; offset += pageBytes) {
      const auto page =
          written->resident(static_cast<int64_t>(offset)).take_front(allocation.size - offset);
      // A page that was not written is still the allocation's own.
      if (std::byte *own = allocation.bytes.get() + offset; page.data() != own)
        std::memcpy(own, page.data(), page.size());
    }
  }
}

} // namespace ptovm
