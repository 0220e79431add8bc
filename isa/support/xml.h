#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

/// Any bytes as the text of an element or an attribute. XML has no way to write most control
/// characters, U+FFFE, U+FFFF or bytes that are not UTF-8, so those are replaced.
std::string escapeXml(llvm::StringRef text);

} // namespace ptovm
