#include "isa/diag/source_map.h"

#include "isa/support/text.h"
#include "isa/support/words.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral standardLibraryMark = "<stdlib>";

std::string withFolderReplaced(llvm::StringRef path, llvm::StringRef from, llvm::StringRef to) {
  llvm::StringRef rest = path;
  if (from.empty() || to.empty() || !rest.consume_front(from) || !rest.starts_with("/"))
    return path.str();
  return (to + rest).str();
}

} // namespace

bool namesCxx(llvm::StringRef path) {
  return findWord(".cpp .cc .cxx .cce .asc", llvm::sys::path::extension(path).lower()).has_value();
}

void SourceMap::locateStandardLibrary(llvm::StringRef folder) {
  // Spelled as the paths of included files are.
  llvm::SmallString<128> plain(folder);
  llvm::sys::path::remove_dots(plain);
  standardLibrary = validText(std::string(plain));
  for (SourceFile &file : files)
    file.path = withFolderReplaced(file.path, standardLibraryMark, standardLibrary);
}

std::string SourceMap::portablePathOf(const SourceFile &file) const {
  return withFolderReplaced(file.path, standardLibrary, standardLibraryMark);
}

std::optional<FileId> SourceMap::findFile(llvm::StringRef name) const {
  for (const FileId file : IdRange(files.nextId()))
    if (const llvm::StringRef path = files[file].path;
        path == name || path.ends_with("/" + name.str()))
      return file;
  return std::nullopt;
}

} // namespace ptovm
