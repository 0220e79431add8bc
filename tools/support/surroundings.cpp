#include "tools/support/surroundings.h"

#include <llvm/Support/Path.h>

namespace ptovm {

std::string Surroundings::resolve(llvm::StringRef path) const {
  if (folder.empty() || path == "-" || llvm::sys::path::is_absolute(path))
    return path.str();
  return folder + "/" + path.str();
}

} // namespace ptovm
