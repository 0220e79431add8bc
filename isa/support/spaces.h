// White space, with the no-break and wide kinds that web pages and input methods leave in text.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

/// Bytes of the white space that starts `text`, such as a tab or a no-break space; 0 for `\n`.
size_t leadingSpaceBytes(llvm::StringRef text);

llvm::StringRef withoutLeadingSpace(llvm::StringRef text);

/// With an ASCII space for each other kind of space, except between a pair of one of the `quotes`.
std::string plainSpaces(llvm::StringRef text, llvm::StringRef quotes = {});

} // namespace ptovm
