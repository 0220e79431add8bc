// What the debug information says of C++ types, since LLVM's own have lost signs and names.
#pragma once

#include "isa/numeric/element_type.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace ptovm::cxx {

/// Without typedefs and qualifiers; an enumeration's is its integer type. Null stands for `void`.
const llvm::DIType *bareType(const llvm::DIType *type);

/// Empty unless the type is a number that a register can hold.
std::optional<ElementType> numberTypeOf(const llvm::DIType *type);

/// Pointers and references.
bool isPointerType(const llvm::DIType *type);
const llvm::DIType *pointeeOf(const llvm::DIType *type);

/// The data members and the base classes of a struct or a union; none for any other type.
std::vector<const llvm::DIDerivedType *> membersOf(const llvm::DIType *type);

struct ArrayShape {
  const llvm::DIType *element;
  std::vector<uint64_t> extents;

  /// Such as `[1][0]`, for a position in row-major order.
  std::string subscriptsOf(uint64_t position) const;
};

/// Empty unless the type is an array of elements that have a size.
std::optional<ArrayShape> arrayShapeOf(const llvm::DIType *type);

} // namespace ptovm::cxx
