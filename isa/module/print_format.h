// The formats of `printf`.
#pragma once

#include "isa/numeric/scalar.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace ptovm {

/// Plain text, and the conversion that follows it.
struct FormatPiece {
  std::string text;
  /// The rest are parts of the format, such as `-0`, `8`, `.3` and `ll` of `%-08.3lld`.
  llvm::StringRef flags;
  llvm::StringRef width;
  llvm::StringRef precision;
  llvm::StringRef length;
  char conversion = 0; ///< Zero in the last piece.

  /// A `*` takes a value of its own.
  size_t valueCount() const;
  bool takesFloat() const { return llvm::StringRef("eEfFgGaA").contains(conversion); }
};

/// It accepts `%s`, which only a front end can fill in.
llvm::Expected<std::vector<FormatPiece>> parsePrintFormat(llvm::StringRef format);

/// The piece's conversion of `values`, of which there are `valueCount()`.
std::string convertValues(const FormatPiece &piece, llvm::ArrayRef<Scalar> values);

} // namespace ptovm
