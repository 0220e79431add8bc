// A file of many arrays, each under a key: .npz or .safetensors. Every failure is a `Fault` with
// `Code::Input`.
#pragma once

#include "interp/io/saved_array.h"

namespace ptovm {

/// A member is looked at only when it is asked for, so the others may be of any kind.
using ArchiveMembers = std::map<std::string, std::function<TensorFile()>>;

class TensorArchive {
public:
  static TensorArchive open(const std::string &path);
  /// Messages name it by the buffer's identifier.
  TensorArchive(std::unique_ptr<llvm::MemoryBuffer> contents, TensorFormat format);

  std::vector<std::string> keys() const;
  bool has(const std::string &key) const { return members_.contains(key); }
  TensorFile member(const std::string &key) const;
  /// Such as `its arrays are x, y`.
  std::string describeKeys() const;
  /// As `TensorFile::requireUnchanged`, for all its members.
  void requireUnchanged() const;

private:
  SharedContents contents_;
  ArchiveMembers members_;
};

void writeArchive(llvm::raw_pwrite_stream &out, TensorFormat format, const SavedArrays &arrays);

} // namespace ptovm
