// Plans an instruction as the steps of its SYNC row.
#include "interp/engine/issue/issue.h"
#include "interp/semantics/library_call.h"

namespace ptovm {
namespace {

void planInnerStep(const Issue &issue, const InnerStep &step, Pipe ownPipe, const Work &work,
                   bool holdsScalar) {
  using Kind = InnerStep::Kind;
  const Pipe pipe = step.pipe == Pipe::All ? ownPipe : step.pipe;
  switch (step.kind) {
  case Kind::Work:
    return issue.enqueueWork(pipe, work, holdsScalar || pipe == Pipe::S);
  case Kind::Pass:
    return issue.enqueueWork(pipe, work, pipe == Pipe::S);
  case Kind::Barrier:
  case Kind::Resume:
    return issue.enqueue({.kind = PipeOp::Kind::Barrier, .pipe = pipe});
  case Kind::Flag:
    return issue.handOver({pipe, step.to, step.id});
  case Kind::Fence:
    return issue.fence(step.domain);
  }
}

} // namespace

void enqueueLibraryWork(const Issue &issue, Pipe pipe, Work work, bool holdsScalar) {
  const SyncRow *row = LibraryCall(issue.profile, work).syncRow();
  if (!row)
    return issue.enqueueWork(pipe, std::move(work), holdsScalar);
  const bool isAuto = issue.transition.machine.kernel().sync == SyncMode::Auto;
  std::vector<Step> &planned = issue.core.sequence.steps;
  for (const InnerStep &step : row->steps) {
    const bool isWork = step.kind == InnerStep::Kind::Work;
    // Where all work is in order anyway, only flags matter: they can collide with the program's.
    if (isAuto && !isWork && step.kind != InnerStep::Kind::Flag)
      continue;
    const size_t first = planned.size();
    planInnerStep(issue, step, pipe, work, holdsScalar);
    for (Step &added : llvm::drop_begin(planned, first)) {
      added.inner = added.op.inner = !isWork;
      added.op.step = &step;
      added.op.postsWrites = !isAuto && added.op.work && added.op.pipe == Pipe::S;
    }
  }
}

} // namespace ptovm
