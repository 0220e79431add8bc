// Calls of the functions of stdlib/include/ptovm/machine.h.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ptovm::cxx {

/// `Parameter` is the front end's own: it yields the parameter whose number it is given.
enum class Marker : uint8_t {
  Do,
  Refuse,
  OnCube,
  OnVector,
  Special,
  Int,
  Real,
  Text,
  None,
  Nothing,
  List,
  Pointer,
  Out,
  IntOf,
  RealOf,
  Option,
  Word,
  Pipe,
  Name,
  Tile,
  Cell,
  View,
  Parameter
};

std::optional<Marker> markerNamed(llvm::StringRef function);
/// Empty unless `value` is a call of a marker.
std::optional<Marker> markerOf(const llvm::Value *value);
std::vector<llvm::CallInst *> callsOf(Marker marker, llvm::Function &function);

/// These throw an `Error` if the argument is not a constant.
llvm::StringRef textArgument(const llvm::CallInst &call, unsigned position);
int64_t constantArgument(const llvm::CallInst &call, unsigned position);

} // namespace ptovm::cxx
