#include "assembler/cxx/ir/user_files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace ptovm::cxx {
namespace {

std::string absolutePath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path(name);
  llvm::sys::fs::make_absolute(folder, path);
  (void)llvm::sys::fs::make_absolute(path);
  llvm::sys::path::remove_dots(path, true);
  return path.str().str();
}

} // namespace

const SourceFile *UserFiles::find(const llvm::DIFile *file) const {
  if (!file)
    return nullptr;
  const auto [entry, isNew] = known_.try_emplace(file, nullptr);
  if (isNew) {
    const std::string path = absolutePath(file->getDirectory(), file->getFilename());
    for (const SourceFile &source : llvm::reverse(sources_.files))
      if (source.path == file->getFilename() || absolutePath("", source.path) == path)
        entry->second = &source;
  }
  return entry->second;
}

} // namespace ptovm::cxx
