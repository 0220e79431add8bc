#include "interp/io/mapped_files.h"

#include <array>
#include <atomic>

namespace ptovm {
namespace {

using MappingSlot = std::atomic<const llvm::MemoryBuffer *>;

/// A signal handler can take no lock, so the table is fixed. A mapping beyond it goes untracked.
std::array<MappingSlot, 4096> mappingSlots;

class TrackedMapping final : public llvm::MemoryBuffer {
public:
  explicit TrackedMapping(std::unique_ptr<llvm::MemoryBuffer> mapping)
      : mapping_(std::move(mapping)) {
    init(mapping_->getBufferStart(), mapping_->getBufferEnd(), /*RequiresNullTerminator=*/false);
    replaceInSlots(nullptr, mapping_.get());
  }
  ~TrackedMapping() override { replaceInSlots(mapping_.get(), nullptr); }

  llvm::StringRef getBufferIdentifier() const override { return mapping_->getBufferIdentifier(); }
  BufferKind getBufferKind() const override { return mapping_->getBufferKind(); }

private:
  static void replaceInSlots(const llvm::MemoryBuffer *from, const llvm::MemoryBuffer *to) {
    for (MappingSlot &slot : mappingSlots)
      if (const llvm::MemoryBuffer *expected = from; slot.compare_exchange_strong(expected, to))
        return;
  }

  std::unique_ptr<llvm::MemoryBuffer> mapping_;
};

} // namespace

std::unique_ptr<llvm::MemoryBuffer> trackMapping(std::unique_ptr<llvm::MemoryBuffer> mapping) {
  return std::make_unique<TrackedMapping>(std::move(mapping));
}

llvm::StringRef mappedFileAt(const void *address) {
  for (const MappingSlot &slot : mappingSlots)
    if (const llvm::MemoryBuffer *mapping = slot.load();
        mapping && address >= mapping->getBufferStart() && address < mapping->getBufferEnd())
      return mapping->getBufferIdentifier();
  return {};
}

} // namespace ptovm
