// What Ascend C and PTO names are called here. A test holds docs/vendor-names.md to these tables.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

struct VendorName {
  llvm::StringRef vendor;
  llvm::StringRef ours; ///< One or more words.
};

/// Functions, intrinsics and classes, other than those that assemble as they are.
llvm::ArrayRef<VendorName> vendorOperations();
/// Buffers and element types.
llvm::ArrayRef<VendorName> vendorKeywords();

/// Our words for an operation, which may be qualified, as in `x.GetValue`; empty if it is unknown.
llvm::StringRef translateVendorOperation(llvm::StringRef spelling);
/// Our word for a buffer or a type; empty if it is unknown.
llvm::StringRef translateVendorKeyword(llvm::StringRef word);

/// `; did you mean '%block'?` for a name such as `block_idx`, to end a message with, or nothing.
std::string hintForVendorRegister(llvm::StringRef name);
/// `; did you mean 'a' or 'b'?` for an operation, to end a message with, or nothing.
std::string hintForVendorOperation(llvm::StringRef spelling);

} // namespace ptovm
