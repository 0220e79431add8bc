// `__gm__` leaves no trace in the IR, and a null pointer is also the first byte of UB. So where a
// pointer comes from has to tell that it is meant for GM.
#pragma once

#include <llvm/IR/Value.h>

namespace ptovm::cxx {

/// Whether the pointer can only come from a parameter of the kernel, or from GM.
bool isMeantForGm(const llvm::Value *pointer);

} // namespace ptovm::cxx
