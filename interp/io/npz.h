// NumPy's .npz format: a ZIP archive of .npy files, through minizip.
#pragma once

#include "interp/io/tensor_archive.h"

namespace ptovm {

/// A member that is stored is read in place, and one that is compressed is unpacked into memory.
ArchiveMembers readNpz(const SharedContents &contents);

/// Stores its members, as `numpy.savez` does. An error of `out` stays with that stream.
class NpzWriter {
public:
  explicit NpzWriter(llvm::raw_pwrite_stream &out);
  NpzWriter(const NpzWriter &) = delete;
  NpzWriter &operator=(const NpzWriter &) = delete;
  ~NpzWriter();

  void add(const std::string &key, const SavedArray &array);
  void close();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace ptovm
