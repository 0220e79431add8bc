// `.sync ascendc`: the barriers and flags that the Ascend C compiler puts before an instruction
// whose operands conflict with those of an earlier one.
#pragma once

#include "interp/engine/issue/issue.h"

namespace ptovm {

/// Whether the compiler orders work on pipe `to` after work on `from`, on a vector core.
constexpr bool compilerOrders(Pipe from, Pipe to) {
  const auto isVectorPipe = [](Pipe pipe) {
    return pipe == Pipe::V || pipe == Pipe::MTE2 || pipe == Pipe::MTE3;
  };
  return (from == Pipe::V && to == Pipe::V) || (from == Pipe::S && isVectorPipe(to)) ||
         (to == Pipe::S && isVectorPipe(from));
}

/// Plans them for work that is about to be queued.
void orderAsCompiler(const Issue &issue, Pipe pipe, const Work &work);

/// The same for an `ldgm`. If it returns true, the load must wait for the planned steps.
bool awaitsCompilerFlags(const Issue &issue);

/// Complains if the program's own `set_flag` takes the compiler's id.
void refuseCompilerFlag(const Issue &issue, PipeFlag flag);

} // namespace ptovm
