// Transfers on the DMA engine. Each is followed by a set of the engine's one flag, so waiting for
// event n is taking that flag until n have been taken.
#include "interp/engine/issue/issue.h"
#include "isa/support/multiples.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr PipeFlag transferDone{Pipe::Dma, Pipe::S, 0};

TensorValue packedOperand(const Issue &issue, size_t position) {
  TensorValue tensor = issue.tensor(position);
  int64_t count = 1;
  for (const auto [extent, stride] : llvm::reverse(tensor.dimensions)) {
    if (extent > 1 && stride != count)
      throw Fault(Code::BadOperand, "an asynchronous transfer needs tensors without gaps");
    count *= extent;
  }
  tensor.layout = Layout::ND;
  tensor.dimensions = {{count, 1}};
  return tensor;
}

/// The session's control words pass through the first block of its scratch tile.
constexpr int64_t sessionControlBytes = 32;

void spoilContext(const Issue &issue, size_t position, int64_t bytes = sessionControlBytes) {
  TileValue block = issue.tile(position);
  TileType &type = block.type;
  const int64_t count =
      std::min(type.shape.rows * type.shape.cols, bytes * 8 / bitsOf(type.element));
  type.layout = Layout::ND;
  block.valid = type.shape = type.pitch = {1, count};
  issue.enqueueWork(Pipe::MTE2, Opcode::TPrefetch, {block});
}

void postTransfer(Issue &issue) {
  TensorValue destination = packedOperand(issue, 1);
  const TensorValue source = packedOperand(issue, 2);
  if (destination.elementCount() < source.elementCount())
    throw Fault(Code::OutOfBounds,
                formatText("the source has {} elements, but the destination only {}",
                           source.elementCount(), destination.elementCount()));
  if (issue.core.asyncPosted - issue.core.asyncAwaited == UINT16_MAX)
    throw Fault(Code::BadOperand,
                formatText("{} transfers have been started with no wait", UINT16_MAX));
  destination.dimensions = source.dimensions;
  issue.beginInnerSteps();
  const std::optional<int64_t> session = issue.option(Attribute::Session);
  if (session && issue.profile.isA5() && issue.instruction.opcode == Opcode::TPutAsync) {
    if (issue.has(3))
      spoilContext(issue, 3,
                   roundUpTo(bytesOf(source.type, source.elementCount()), sessionControlBytes));
    issue.handOver(flagOf(issue, Pipe::MTE2, Pipe::MTE3, *session));
    issue.enqueueWork(Pipe::MTE3, Opcode::TPutAsync, {destination, source});
    issue.handOver(flagOf(issue, Pipe::MTE3, Pipe::MTE2, *session));
    return issue.setResult(0, Scalar::ofInteger(0));
  }
  if (session && issue.has(3)) {
    issue.drainPipes();
    spoilContext(issue, 3);
  }
  // Of the engines, only SDMA has the core's earlier work published first. a2a3 has no other.
  if (session || !issue.profile.isA5()) {
    issue.drainPipes();
    issue.plan({.kind = Step::Kind::CleanAll});
    issue.fence(FenceDomain::Ddr);
  }
  if (session)
    issue.handOver(flagOf(issue, Pipe::MTE3, Pipe::MTE2, *session));
  issue.enqueueWork(Pipe::Dma, issue.instruction.opcode, {destination, source});
  issue.setFlag(transferDone);
  issue.setResult(0, Scalar::ofInteger(++issue.core.asyncPosted));
}

/// How many transfers up to the event have not been waited for.
int64_t unawaitedUpTo(const Issue &issue, size_t position) {
  const int64_t event = issue.integer(position);
  if (event < 0 || event > issue.core.asyncPosted)
    throw Fault(Code::BadOperand,
                formatText("{} is not the event of a transfer of this core", event));
  return event - issue.core.asyncAwaited;
}

void awaitTransfers(Issue &issue, int64_t count) {
  issue.beginInnerSteps();
  for (; count > 0; --count, ++issue.core.asyncAwaited)
    issue.waitFlag(transferDone);
}

/// The session reads the engine's progress through its scratch tile, if the instruction names it.
void lookThroughContext(Issue &issue, size_t position) {
  if (!issue.has(position))
    return;
  issue.beginInnerSteps();
  spoilContext(issue, position);
  issue.drainPipes();
}

} // namespace

void issueTPutAsync(Issue &issue) { postTransfer(issue); }

void issueTGetAsync(Issue &issue) { postTransfer(issue); }

void issueTPrefetchAsync(Issue &issue) {
  packedOperand(issue, 1);
  issue.setResult(0, Scalar::ofInteger(0));
}

void issueTWaitAsync(Issue &issue) {
  const int64_t count = unawaitedUpTo(issue, 0);
  awaitTransfers(issue, count);
  if (count > 0)
    lookThroughContext(issue, 1);
}

void issueTTestAsync(Issue &issue) {
  const int64_t count = unawaitedUpTo(issue, 1);
  const bool done = issue.core.flags[transferDone.index()] >= count;
  if (done)
    awaitTransfers(issue, count);
  if (count > 0)
    lookThroughContext(issue, 2);
  issue.setResult(0, Scalar::ofInteger(done ? 1 : 0));
}

} // namespace ptovm
