// Reading whole files, and replacing them without ever leaving half of one. Every failure is a
// `Fault` with `Code::Input` that names the path.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>

namespace ptovm {

/// `verb` is what could not be done: "read" or "write".
[[noreturn]] void refuseFile(llvm::StringRef verb, llvm::StringRef path, std::error_code error);
/// For a tensor file whose contents are at fault.
[[noreturn]] void refuseLoad(llvm::StringRef name, llvm::StringRef reason, std::string help = {});

/// Copies a regular file of up to 16 MiB, and maps a larger one, which needs `requireUnchanged`. A
/// pipe or a device may never end, so it is read only until more than `enough` bytes have come;
/// the caller refuses what is too long. `-` is standard input.
std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string &path, uint64_t enough);

/// The new contents of a file. They wait in a temporary file beside it until `commit`, and vanish
/// if that is never reached, even on a signal. A pipe or a device is written directly.
class OutputFile {
public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;
  ~OutputFile();

  llvm::raw_pwrite_stream &stream() { return *stream_; }
  /// Ends the writing, and fails if any of it has failed. `commit` does so too.
  void close();
  void commit();

private:
  std::string path_;
  std::string target_;    ///< `path_` with its symbolic links followed.
  std::string temporary_; ///< Empty if there is none, or none any more.
  std::unique_ptr<llvm::raw_fd_ostream> stream_;
  bool isOpen_ = true;
};

void writeFile(const std::string &path, llvm::function_ref<void(llvm::raw_ostream &)> write);

/// Fails now, before a long run, if an `OutputFile` could not be made there.
void checkWritable(const std::string &path);

/// Whether an `OutputFile` at `output` would replace the file at `other`, which need not exist yet.
bool wouldReplace(const std::string &output, const std::string &other);

} // namespace ptovm
