// A kernel's parameters, as the source has them. The host's calling convention splits, joins and
// moves arguments, so these are found where the function's prologue has put them back together.
#pragma once

#include "isa/numeric/element_type.h"

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

/// A number or a pointer: a whole parameter, or one field of a struct that is passed by value.
struct Field {
  std::string name;
  ElementType type = ElementType::U8; ///< For a pointer, that of its elements.
  bool isPointer = false;
  bool isBool = false;
  bool takesAnyType = false;
  bool isContext = false; ///< It points to the struct in which HCCL lists the ranks' windows.
  llvm::Value *object = nullptr; ///< The address of the parameter that holds it.
  uint64_t bitOffset = 0;
  unsigned bits = 0;
};

struct Prologue {
  std::vector<Field> fields;
  llvm::Instruction *end = nullptr; ///< Before it, every parameter is in its object.
};

/// For a function that no pass has changed. Throws an `Error`.
Prologue readPrologue(llvm::Function &kernel);

/// Makes the kernel take field number `i` from `Marker::Parameter`, and use no argument.
void readFieldsFromMarkers(llvm::Function &kernel, const Prologue &prologue);

/// Adds code at the prologue's end, which gives each field's bits as an `i64`.
std::vector<llvm::Value *> loadFields(const Prologue &prologue);

} // namespace ptovm::cxx
