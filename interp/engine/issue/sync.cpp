// Barriers, pipe flags, buffer mutexes and cross-core flags.
#include "interp/engine/issue/compiler_sync.h"
#include "interp/engine/issue/issue.h"
#include "interp/engine/residence.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

PipeFlag flagOperands(const Issue &issue) {
  return flagOf(issue, issue.operand<Pipe>(0), issue.operand<Pipe>(1), issue.integer(2));
}

CrossFlag crossFlagOperands(const Issue &issue, size_t first) {
  const int64_t number = issue.integer(first);
  const bool isOneCore = number == 4 && issue.profile.has(Feature::IntraBlock);
  if (!isOneCore && (number < 0 || number > 2))
    throw Fault(Code::BadOperand,
                formatText("{} has no cross-core mode {}", issue.profile.name, number));
  const int64_t partners = isOneCore && issue.core.kind != CoreKind::Vector ? 2 : 1;
  const int64_t ids = partners * int64_t{CrossFlag::idCount};
  return {static_cast<CrossMode>(number), requireId("cross-core", issue.integer(first + 1), ids)};
}

void enqueueMutex(const Issue &issue, PipeOp::Kind kind) {
  const Pipe pipe = issue.operand<Pipe>(0);
  const BufferMutex mutex{requireId("buffer", issue.integer(1), BufferMutex::count),
                          issue.instruction.word<Attribute::Mutex>().value_or(MutexMode::Blocking)};
  PipeOp op{.kind = kind, .pipe = pipe, .mutex = mutex};
  op.holdsScalar = pipe == Pipe::S && op.holdsPipe();
  issue.enqueue(op);
}

} // namespace

uint8_t requireId(const char *what, int64_t id, int64_t count) {
  if (id < 0 || id >= count)
    throw Fault(Code::BadOperand, formatText("{} id {} is not in 0 to {}", what, id, count - 1));
  return static_cast<uint8_t>(id);
}

PipeFlag flagOf(const Issue &issue, Pipe from, Pipe to, int64_t id) {
  issue.requirePipe(from);
  issue.requirePipe(to);
  return {from, to, requireId("flag", id, issue.profile.flagIds)};
}

void requireResidentBlocks(const Issue &issue) {
  if (const Residence residence(issue.module, issue.transition.machine.kernel());
      residence.hasWaves())
    issue.breaks(DeviceRule::BlocksMustBeResident,
                 formatText("this barrier would hang: {}, and the others start only as those end",
                            residence.describe()),
                 residence.advice());
}

void issueDsb(Issue &issue) {
  issue.fence(issue.instruction.word<Attribute::Domain>().value_or(FenceDomain::All));
}

void issuePipeBarrier(Issue &issue) {
  if (const Pipe pipe = issue.operand<Pipe>(0); pipe == Pipe::All)
    issue.drainPipes();
  else
    issue.enqueue({.kind = PipeOp::Kind::Barrier, .pipe = pipe});
}

void issueSetFlag(Issue &issue) {
  const PipeFlag flag = flagOperands(issue);
  refuseCompilerFlag(issue, flag);
  issue.setFlag(flag);
}

void issueWaitFlag(Issue &issue) { issue.waitFlag(flagOperands(issue)); }

void issueTSync(Issue &issue) {
  if (issue.is<Pipe>(0))
    return issuePipeBarrier(issue);
  for (size_t position = 0; issue.has(position); ++position) {
    const EventDecl &event = issue.module.events[issue.operand<EventId>(position)];
    issue.waitFlag(flagOf(issue, event.from, event.to, event.id));
  }
}

void issueGetBuf(Issue &issue) { enqueueMutex(issue, PipeOp::Kind::GetBuf); }

void issueRlsBuf(Issue &issue) { enqueueMutex(issue, PipeOp::Kind::RlsBuf); }

void issueSetCrossCore(Issue &issue) {
  const CrossFlag flag = crossFlagOperands(issue, 1);
  if (flag.mode == CrossMode::VectorPair && issue.core.kind == CoreKind::Cube)
    throw Fault(Code::BadOperand, "cross-core mode 1 is for the two vector cores of a block");
  if (flag.mode == CrossMode::AllOfKind)
    requireResidentBlocks(issue);
  issue.setCross(issue.operand<Pipe>(0), flag);
}

void issueWaitCrossCore(Issue &issue) {
  issue.waitCross(issue.instruction.word<Attribute::HeldPipe>().value_or(Pipe::S),
                  crossFlagOperands(issue, 0));
}

} // namespace ptovm
