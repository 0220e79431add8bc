#include "interp/io/mapping_trimmer.h"

#include <algorithm>
#include <sys/mman.h>

namespace ptovm {
namespace {

constexpr size_t largeMappingBytes = size_t{1} << 27;
constexpr size_t stretchBytes = size_t{1} << 21;
constexpr size_t stretchesPerTrim = 8;
/// A run that goes over the file more often than this does use it, and is better off keeping it.
constexpr size_t mostTrimmedSweeps = 16;

} // namespace

MappingTrimmer::MappingTrimmer(const llvm::MemoryBuffer &contents)
    : contents_(contents),
      isTouched_(contents.getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap &&
                         contents.getBufferSize() > largeMappingBytes
                     ? contents.getBufferSize() / stretchBytes + 1
                     : 0) {}

void MappingTrimmer::noteRead(size_t offset) const {
  const size_t stretch = offset / stretchBytes;
  if (stretch >= isTouched_.size())
    return;
  const std::scoped_lock lock(mutex_);
  if (isTouched_[stretch] || stretchesTouched_ > mostTrimmedSweeps * isTouched_.size())
    return;
  if (++stretchesTouched_ % stretchesPerTrim == 0) {
    // LLVM's dontNeedIfMmap goes through posix_madvise, which glibc ignores.
    madvise(const_cast<char *>(contents_.getBufferStart()), contents_.getBufferSize(),
            MADV_DONTNEED);
    std::fill(isTouched_.begin(), isTouched_.end(), false);
  }
  isTouched_[stretch] = true;
}

} // namespace ptovm
