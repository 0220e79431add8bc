// Tells whether an open file has been written to. Another file that takes its name does not count.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <sys/stat.h>

namespace ptovm {

class FileStamp {
public:
  /// Keeps a descriptor of its own. Throws a `Fault` if it cannot.
  FileStamp(int descriptor, std::string path);
  FileStamp(const FileStamp &) = delete;
  FileStamp &operator=(const FileStamp &) = delete;
  ~FileStamp();

  uint64_t size() const { return static_cast<uint64_t>(status_.st_size); }
  /// A store through a writer's mapping, as into a `numpy.memmap`, may move no time stamp. So if
  /// the file is open for writing, this reads all of it, and each `isCurrent` does so again.
  void watchWriters();
  bool isCurrent() const;

private:
  bool hasWriter() const;
  std::optional<uint64_t> hashContents() const;

  struct stat status_{};
  int descriptor_;
  std::string path_;
  std::optional<uint64_t> hash_;
};

} // namespace ptovm
