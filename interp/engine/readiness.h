// When the hardware lets a queued operation complete, a posted write land, or the scalar unit step.
#pragma once

#include "interp/state/core.h"

namespace ptovm {

/// `pipe_barrier all` waits for every other pipe.
inline constexpr Pipe undrainedPipe = Pipe::Dma;

/// Calls `visit` for each operation of the queue that may complete now, oldest first.
void forEachReadyOp(const Profile &profile, const Core &core, Pipe pipe,
                    llvm::function_ref<void(const PipeOp &)> visit);

/// Whether the flag, signal, release or unit flags that `op` itself waits for are there.
bool isSignalled(const Core &core, const PipeOp &op);

/// Whether a `get_buf` or `rls_buf` must wait for `other`.
bool awaitsRelease(const PipeOp &op, const PipeOp &other);

/// Calls `visit` for each posted write that may land now, oldest first.
void forEachReadyWrite(const Core &core, llvm::function_ref<void(const PostedWrite &)> visit);

bool mayTake(const Profile &profile, const Core &core, const Step &step);

/// A flag that has been set twice with no wait between, which `pipe_barrier all` never passes.
std::optional<PipeFlag> findDoubledFlag(const Core &core);

} // namespace ptovm
