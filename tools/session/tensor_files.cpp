#include "tools/session/tensor_files.h"

#include "interp/state/fault.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string keyIn(const TensorArchive &archive, const TensorArgument &argument) {
  if (!argument.key.empty())
    return argument.key;
  // What `numpy.savez` calls an array that it is given no name for.
  const std::string unnamed = "arr_0";
  return archive.has(unnamed) && archive.keys().size() == 1 ? unnamed : argument.name;
}

} // namespace

const TensorArchive &TensorFiles::archiveAt(const std::string &path) {
  if (!archives_.contains(path))
    archives_.emplace(path, TensorArchive::open(surroundings_.resolve(path)));
  return archives_.at(path);
}

TensorFile TensorFiles::of(const TensorArgument &argument) {
  if (argument.contents)
    return *argument.contents;
  const TensorArchive *archive = argument.isInArchive() ? &archiveAt(argument.path) : nullptr;
  const std::pair place(argument.path, archive ? keyIn(*archive, argument) : "");
  if (!files_.contains(place))
    files_.emplace(place, archive ? archive->member(place.second)
                                  : TensorFile::open(surroundings_.resolve(argument.path)));
  return files_.at(place);
}

void TensorFiles::expandBareArchives(std::vector<TensorArgument> &arguments, llvm::StringRef option,
                                     llvm::ArrayRef<std::string> tensors) {
  // Backwards, since the last of two archives wins.
  for (size_t index = arguments.size(); index-- > 0;) {
    if (!arguments[index].name.empty())
      continue;
    const std::string path = arguments[index].path;
    arguments.erase(arguments.begin() + static_cast<ptrdiff_t>(index));
    const TensorArchive &archive = archiveAt(path);
    if (llvm::none_of(tensors, [&](const std::string &name) { return archive.has(name); }))
      throw Fault(
          Code::Input, formatText("{}: no array of '{}' has the name of a tensor", option, path),
          formatText("{}, and the program's tensors are {}; NAME=FILE:KEY joins two names",
                     archive.describeKeys(), tensors.empty() ? "none" : llvm::join(tensors, ", ")));
    for (const std::string &name : tensors)
      if (archive.has(name) && llvm::none_of(arguments, [&](const TensorArgument &other) {
            return other.name == name && !other.rank;
          }))
        arguments.push_back({name, std::nullopt, path});
  }
}

void TensorFiles::requireUnchanged() const {
  for (const TensorFile &file : llvm::make_second_range(files_))
    file.requireUnchanged();
  for (const TensorArchive &archive : llvm::make_second_range(archives_))
    archive.requireUnchanged();
}

} // namespace ptovm
