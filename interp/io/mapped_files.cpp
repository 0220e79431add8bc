#include "interp/io/mapped_files.h"

#include "interp/io/file_stamp.h"
#include "interp/io/files.h"
#include "interp/state/fault.h"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <atomic>
#include <sys/mman.h>

namespace ptovm {
namespace {

constexpr uint64_t largestCopiedFile = uint64_t{16} << 20;

class TrackedMapping;

/// A signal handler can take no lock, so the table is fixed.
std::array<std::atomic<TrackedMapping *>, 4096> mappingSlots;

bool replaceInSlots(TrackedMapping *from, TrackedMapping *to) {
  return llvm::any_of(mappingSlots, [&](std::atomic<TrackedMapping *> &slot) {
    TrackedMapping *expected = from;
    return slot.compare_exchange_strong(expected, to);
  });
}

class TrackedMapping final : public llvm::MemoryBuffer {
public:
  TrackedMapping(std::unique_ptr<llvm::MemoryBuffer> mapping, std::unique_ptr<FileStamp> stamp)
      : mapping_(std::move(mapping)), stamp_(std::move(stamp)) {
    init(mapping_->getBufferStart(), mapping_->getBufferEnd(), /*RequiresNullTerminator=*/false);
    if (!replaceInSlots(nullptr, this))
      refuseFile("read", mapping_->getBufferIdentifier(),
                 std::make_error_code(std::errc::too_many_files_open));
  }
  ~TrackedMapping() override { replaceInSlots(this, nullptr); }

  llvm::StringRef getBufferIdentifier() const override { return mapping_->getBufferIdentifier(); }
  BufferKind getBufferKind() const override { return mapping_->getBufferKind(); }

  bool blank() {
    isBlank_ = true;
    return mmap(const_cast<char *>(getBufferStart()), getBufferSize(), PROT_READ,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
  }

  void requireUnchanged() const {
    if (isBlank_ || !stamp_->isCurrent())
      throw Fault(Code::Input,
                  formatText("'{}' {} while it was in use, so there is no result",
                             getBufferIdentifier(),
                             isBlank_ ? "has shrunk, or its disk has failed," : "has changed"),
                  "a large file is read as it is needed; save under another name, and rename that");
  }

private:
  std::unique_ptr<llvm::MemoryBuffer> mapping_;
  std::unique_ptr<FileStamp> stamp_;
  std::atomic<bool> isBlank_ = false;
};

} // namespace

std::unique_ptr<llvm::MemoryBuffer> copyOrMapFile(int descriptor, const std::string &path) {
  auto stamp = std::make_unique<FileStamp>(descriptor, path);
  const bool isCopied = stamp->size() <= largestCopiedFile;
  if (!isCopied)
    stamp->watchWriters();
  // LLVM copies a volatile file only if it must also add a terminator.
  auto buffer =
      llvm::MemoryBuffer::getOpenFile(descriptor, path, stamp->size(),
                                      /*RequiresNullTerminator=*/isCopied, /*IsVolatile=*/isCopied);
  if (!buffer)
    refuseFile("read", path, buffer.getError());
  if (!isCopied)
    return std::make_unique<TrackedMapping>(std::move(*buffer), std::move(stamp));
  if (!stamp->isCurrent())
    throw Fault(Code::Input, formatText("'{}' has changed while it was read", path));
  return std::move(*buffer);
}

void requireUnchanged(const llvm::MemoryBuffer &contents) {
  if (contents.getBufferSize() > largestCopiedFile)
    for (const TrackedMapping *mapping : mappingSlots)
      if (mapping == &contents)
        mapping->requireUnchanged();
}

bool blankMappingAt(const void *address) {
  for (TrackedMapping *mapping : mappingSlots)
    if (mapping && address >= mapping->getBufferStart() && address < mapping->getBufferEnd())
      return mapping->blank();
  return false;
}

} // namespace ptovm
