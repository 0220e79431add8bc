// What the user's C++ calls the operands of an instruction. Each answer is an expression without
// side effects, which another statement beside that one can repeat.
#pragma once

#include "isa/module/spelling.h"

namespace ptovm::cxx {

/// The id of a flag or a mutex, or the number that another instruction computes.
std::optional<std::string> idUsedBy(CodeIndex instruction, const Module &module, bool asEvent);

/// The `Event` object that a set or a wait belongs to.
std::optional<std::string> eventUsedBy(CodeIndex instruction, const Module &module);

/// The end of a FIFO whose call is there, if any.
FlagOwner fifoEndAt(LocationId location, const SourceMap &sources);

/// Such as `&x[i]`, for a load or a store. It can follow a cast.
std::optional<std::string> addressAccessedBy(CodeIndex instruction, const Module &module);

struct TensorElement {
  std::string tensor;
  std::string index;
};

/// For the load or the store of a `GlobalTensor`'s `GetValue` or `SetValue`.
std::optional<TensorElement> tensorElementAccessedBy(CodeIndex instruction, const Module &module);

/// With its namespace and without template arguments.
std::optional<std::string> functionCalledAt(LocationId location, const SourceMap &sources);

/// One that the user's files define.
std::optional<std::string> macroUsedAt(LocationId location, const SourceMap &sources);

} // namespace ptovm::cxx
