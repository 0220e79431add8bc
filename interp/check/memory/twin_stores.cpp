#include "interp/check/memory/twin_stores.h"

#include <algorithm>

namespace ptovm {

uint64_t twinDigestOf(const Machine &machine, CoreId core, const Access &access) {
  const Core &writer = machine.core(core);
  const Buffer buffer = access.buffer;
  if (writer.placement.subs == 1 || (!buffer.isGm() && buffer.core() == core) ||
      (access.kind != AccessKind::Write && access.kind != AccessKind::CopyWrite))
    return 0;
  thread_local std::vector<std::byte> stored;
  stored.clear();
  Hasher hasher;
  access.region.forEachRun([&](ByteRange run) {
    const auto size = static_cast<size_t>(run.size());
    stored.resize(stored.size() + size);
    const auto part = llvm::MutableArrayRef(stored).take_back(size);
    if (buffer.isGm())
      machine.memory().read(buffer.address(run.begin), part);
    else
      std::copy_n(machine.scratchBytes(buffer).begin() + run.begin, size, part.begin());
    hasher.add(run.begin, run.end);
  });
  const auto width = std::min(bytesOf(access.type), std::ssize(stored));
  if (std::equal(stored.begin() + width, stored.end(), stored.begin()))
    return 0;
  hasher.add(writer.rank, writer.placement.block, digestOf(stored));
  return hasher.finish().low;
}

} // namespace ptovm
