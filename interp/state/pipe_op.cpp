#include "interp/state/pipe_op.h"

namespace ptovm {

bool PipeOp::holdsPipe() const {
  if (kind == Kind::GetBuf)
    return mutex.mode == MutexMode::Blocking;
  return kind == Kind::Barrier || kind == Kind::WaitFlag || kind == Kind::WaitCross ||
         kind == Kind::ClearUnitFlags;
}

bool PipeOp::followsWork() const {
  return kind == Kind::Barrier || kind == Kind::SetFlag || kind == Kind::SetCross ||
         kind == Kind::RlsBuf || kind == Kind::ClearUnitFlags;
}

} // namespace ptovm
