#include "interp/io/files.h"

#include "interp/io/mapped_files.h"
#include "interp/state/fault.h"
#include "isa/support/fatal_signals.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>

#include <array>
#include <filesystem>
#include <random>
#include <utility>

namespace ptovm {
namespace {

namespace fs = llvm::sys::fs;

std::unique_ptr<llvm::MemoryBuffer> readStream(fs::file_t file, const std::string &path,
                                               uint64_t enough) {
  constexpr size_t chunk = 64 * 1024;
  llvm::SmallVector<char, 0> bytes;
  while (bytes.size() <= enough) {
    const size_t held = bytes.size();
    bytes.resize_for_overwrite(held + chunk);
    llvm::Expected<size_t> count = fs::readNativeFile(file, {bytes.data() + held, chunk});
    if (!count)
      refuseFile("read", path, llvm::errorToErrorCode(count.takeError()));
    bytes.truncate(held + *count);
    if (*count == 0)
      break;
  }
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes), path, false);
}

/// Whether renaming onto the path would replace something other than a file's contents.
bool isStreamPath(llvm::StringRef path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/") ||
         (fs::exists(path) && !fs::is_regular_file(path) && !fs::is_directory(path));
}

/// Unlike `real_path`, it also follows a link to a file that does not exist yet.
std::string followLinks(const std::string &path) {
  constexpr int longestChain = 40;
  std::filesystem::path target = path;
  for (int link = 0; link < longestChain; ++link) {
    std::error_code notALink;
    const std::filesystem::path next = std::filesystem::read_symlink(target, notALink);
    if (notALink)
      return target.string();
    target = target.parent_path() / next;
  }
  refuseFile("write", path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
}

std::string folderOfFile(llvm::StringRef path) {
  const llvm::StringRef parent = llvm::sys::path::parent_path(path);
  return parent.empty() ? "." : parent.str();
}

/// As far as the system allows: only root may give a file away, but a group's member may keep that.
void inheritOwnerAndPermissions(int descriptor, const std::string &replaced) {
  fs::file_status status;
  if (fs::status(replaced, status))
    return;
  constexpr uint32_t sameOwner = UINT32_MAX;
  if (fs::changeFileOwnership(descriptor, status.getUser(), status.getGroup()))
    (void)fs::changeFileOwnership(descriptor, sameOwner, status.getGroup());
  (void)fs::setPermissions(descriptor, status.permissions());
}

} // namespace

void refuseFile(llvm::StringRef verb, llvm::StringRef path, std::error_code error) {
  throw Fault(Code::Input, formatText("cannot {} '{}': {}", verb, path, error.message()));
}

void refuseLoad(llvm::StringRef name, llvm::StringRef reason, std::string help) {
  throw Fault(Code::Input, formatText("cannot load '{}': {}", name, reason), std::move(help));
}

std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string &path, uint64_t enough) {
  if (path == "-")
    return readStream(fs::getStdinHandle(), path, enough);

  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    refuseFile("read", path, llvm::errorToErrorCode(file.takeError()));
  const auto closeFile = llvm::make_scope_exit([&] { (void)fs::closeFile(*file); });
  fs::file_status status;
  if (const std::error_code error = fs::status(*file, status))
    refuseFile("read", path, error);
  return fs::is_regular_file(status) ? copyOrMapFile(*file, path) : readStream(*file, path, enough);
}

void checkWritable(const std::string &path) {
  if (isStreamPath(path))
    return;
  if (path.empty())
    refuseFile("write", path, std::make_error_code(std::errc::no_such_file_or_directory));
  const std::string target = followLinks(path);
  if (fs::is_directory(target))
    refuseFile("write", path, std::make_error_code(std::errc::is_a_directory));
  if (const std::error_code error = fs::access(folderOfFile(target) + "/", fs::AccessMode::Write))
    refuseFile("write", path, error);
  if (fs::exists(target))
    if (const std::error_code error = fs::access(target, fs::AccessMode::Write))
      refuseFile("write", path, error);
}

bool wouldReplace(const std::string &output, const std::string &other) {
  // A descriptor may stand for a regular file, which `/dev/fd/3` then changes as any name would.
  if (isStreamPath(output) && (isStreamPath(other) || !fs::is_regular_file(output)))
    return false;
  if (fs::exists(output))
    return fs::equivalent(output, other);
  const std::string first = followLinks(output);
  const std::string second = followLinks(other);
  return llvm::sys::path::filename(first) == llvm::sys::path::filename(second) &&
         fs::equivalent(folderOfFile(first), folderOfFile(second));
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  int descriptor = -1;
  if (isStreamPath(path_)) {
    if (const std::error_code error =
            fs::openFileForWrite(path_, descriptor, fs::CD_OpenExisting, fs::OF_Append))
      refuseFile("write", path_, error);
  } else {
    checkWritable(path_);
    target_ = followLinks(path_);
    // LLVM's `TempFile` would also replace each `%` in the name of the folder.
    temporary_ = formatText("{}/.ptovm-{}-{}.tmp", folderOfFile(target_),
                            llvm::sys::Process::getProcessId(), std::random_device()());
    removeOnFatalSignal(temporary_);
    if (const std::error_code error =
            fs::openFileForWrite(temporary_, descriptor, fs::CD_CreateNew))
      refuseFile("write", path_, error);
    inheritOwnerAndPermissions(descriptor, target_);
  }
  stream_ = std::make_unique<llvm::raw_fd_ostream>(descriptor, /*shouldClose=*/true);
}

OutputFile::~OutputFile() {
  if (isOpen_)
    stream_->close();
  stream_->clear_error(); // A stream that dies with an error pending ends the process.
  if (!temporary_.empty()) {
    (void)fs::remove(temporary_);
    llvm::sys::DontRemoveFileOnSignal(temporary_);
  }
}

void OutputFile::close() {
  if (std::exchange(isOpen_, false))
    stream_->close();
  if (stream_->has_error())
    refuseFile("write", path_, stream_->error());
}

void OutputFile::commit() {
  close();
  if (temporary_.empty())
    return;
  if (const std::error_code error = fs::rename(temporary_, target_))
    refuseFile("write", path_, error);
  llvm::sys::DontRemoveFileOnSignal(std::exchange(temporary_, {}));
}

void writeFile(const std::string &path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  OutputFile file(path);
  write(file.stream());
  file.commit();
}

} // namespace ptovm
