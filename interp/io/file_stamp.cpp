#include "interp/io/file_stamp.h"

#include "interp/io/files.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/Support/xxhash.h>

#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <vector>

namespace ptovm {
namespace {

bool isSameTime(timespec a, timespec b) { return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec; }

} // namespace

FileStamp::FileStamp(int descriptor, std::string path)
    : descriptor_(fstat(descriptor, &status_) == 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) : -1),
      path_(std::move(path)) {
  if (descriptor_ < 0)
    refuseFile("read", path_, llvm::errnoAsErrorCode());
}

FileStamp::~FileStamp() { close(descriptor_); }

// The kernel refuses a read lease on a file that is open for writing. Only the owner may ask.
bool FileStamp::hasWriter() const {
  // A writer that comes during the lease raises a signal, and this one is ignored by default.
  if (fcntl(descriptor_, F_SETSIG, SIGURG) != 0)
    return false;
  if (fcntl(descriptor_, F_SETLEASE, F_RDLCK) != 0)
    return errno == EAGAIN;
  fcntl(descriptor_, F_SETLEASE, F_UNLCK);
  return false;
}

std::optional<uint64_t> FileStamp::hashContents() const {
  std::vector<uint8_t> chunk(size_t{1} << 20);
  uint64_t hash = 0;
  for (off_t offset = 0; offset < status_.st_size;) {
    const ssize_t count = pread(descriptor_, chunk.data(), chunk.size(), offset);
    if (count <= 0)
      return std::nullopt;
    hash = llvm::hash_combine(hash, llvm::xxh3_64bits({chunk.data(), static_cast<size_t>(count)}));
    offset += count;
  }
  return hash;
}

void FileStamp::watchWriters() {
  if (hasWriter())
    hash_ = hashContents();
}

bool FileStamp::isCurrent() const {
  struct stat now{};
  if (fstat(descriptor_, &now) != 0 || now.st_size != status_.st_size ||
      !isSameTime(now.st_mtim, status_.st_mtim))
    return false;
  // A writer can put the time of modification back, but not that of the last change of status.
  // That one also moves when the file is renamed, linked or given away, which is harmless.
  struct stat named{};
  if (!isSameTime(now.st_ctim, status_.st_ctim) && stat(path_.c_str(), &named) == 0 &&
      named.st_ino == now.st_ino && now.st_nlink == status_.st_nlink &&
      now.st_mode == status_.st_mode && now.st_uid == status_.st_uid &&
      now.st_gid == status_.st_gid)
    return false;
  return !hash_ || hash_ == hashContents();
}

} // namespace ptovm
