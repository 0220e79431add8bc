// Calls of the functions of stdlib/include/ptovm/machine.h.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace ptovm::cxx {

/// The last four are the front end's own. `Parameter` yields the parameter whose number it is
/// given, and `Hidden` yields its argument. `Assert` takes a condition and its text, and `IfSet`
/// also a value, which it yields.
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
  Shaped,
  About,
  Cores,
  AscendC,
  Parameter,
  Hidden,
  Assert,
  IfSet
};

std::optional<Marker> markerNamed(llvm::StringRef function);
/// Empty unless `value` is a call of a marker.
std::optional<Marker> markerOf(const llvm::Value *value);
std::vector<llvm::CallInst *> callsOf(Marker marker, llvm::Function &function);
llvm::CallInst *callMarker(llvm::IRBuilder<> &ir, Marker marker, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments);
/// The same, for a call that goes if its result is not used.
llvm::CallInst *callPureMarker(llvm::IRBuilder<> &ir, Marker marker, llvm::Type *result,
                               llvm::ArrayRef<llvm::Value *> arguments);

/// These throw an `Error` if the argument is not a constant.
llvm::StringRef textArgument(const llvm::CallInst &call, unsigned position);
int64_t constantArgument(const llvm::CallInst &call, unsigned position);

} // namespace ptovm::cxx
