#include "interp/io/tensor_archive.h"

#include "interp/io/mapped_files.h"
#include "interp/io/npz.h"
#include "interp/io/safetensors.h"
#include "interp/state/fault.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {

TensorArchive TensorArchive::open(const std::string &path) {
  return {readTensorFile(path), formatOfPath(path)};
}

TensorArchive::TensorArchive(std::unique_ptr<llvm::MemoryBuffer> contents, TensorFormat format)
    : contents_(std::move(contents)),
      members_(format == TensorFormat::Npz ? readNpz(contents_) : readSafetensors(contents_)) {}

std::vector<std::string> TensorArchive::keys() const {
  std::vector<std::string> keys;
  llvm::copy(llvm::make_first_range(members_), std::back_inserter(keys));
  return keys;
}

std::string TensorArchive::describeKeys() const {
  constexpr size_t mostListed = 12;
  constexpr size_t longestKey = 100;
  std::vector<std::string> listed = keys();
  if (listed.empty())
    return "it has no arrays";
  listed.resize(std::min(listed.size(), mostListed));
  for (std::string &key : listed)
    key = validText(key.substr(0, longestKey));
  if (members_.size() > mostListed)
    listed.push_back(formatText("and {} more", members_.size() - mostListed));
  return "its arrays are " + llvm::join(listed, ", ");
}

TensorFile TensorArchive::member(const std::string &key) const {
  if (has(key))
    return members_.at(key)();
  throw Fault(Code::Input,
              formatText("'{}' has no array '{}'", contents_->getBufferIdentifier(), key),
              describeKeys() + "; NAME=FILE:KEY takes one of another name");
}

void TensorArchive::requireUnchanged() const { ptovm::requireUnchanged(*contents_); }

void writeArchive(llvm::raw_pwrite_stream &out, TensorFormat format, const SavedArrays &arrays) {
  if (format == TensorFormat::Safetensors)
    return writeSafetensors(out, arrays);
  NpzWriter writer(out);
  for (const auto &[key, array] : arrays)
    writer.add(key, array);
  writer.close();
}

} // namespace ptovm
