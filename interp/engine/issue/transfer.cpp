// `tput` and `tget` are loads and stores through their staging tiles.
#include "interp/engine/issue/chunking.h"
#include "interp/state/parent_bounds.h"

namespace ptovm {
namespace {

/// The outcome of a partial overlap would depend on how the transfer is cut into chunks.
void refusePartialOverlap(const Issue &issue, const TensorValue &destination,
                          const TensorValue &source) {
  if (Buffer(destination.address) != Buffer(source.address) ||
      (destination.address == source.address && destination.dimensions == source.dimensions))
    return;
  // The search takes time in step with the operands' length, which only their tensor bounds.
  for (const TensorValue *side : {&destination, &source})
    for (const Region &region : windowOf(*side).regions())
      requireInside(issue.module, issue.transition.globalMemory(), Buffer(side->address),
                    region.bounds());
  if (windowOf(destination).sharesBytesWith(windowOf(source)))
    throw Fault(Code::TileOverlap, "the source and the destination of the transfer overlap");
}

void planTransfer(Issue &issue, size_t localSide, bool adds) {
  const auto tiles = stagingTiles(issue, 2);
  const TensorValue destination = asMatrices(issue.tensor(0), tiles[0]);
  const TensorValue source = asMatrices(issue.tensor(1), tiles[0]);
  if (issue.cursor() == 0) {
    requireSameShape(destination, source);
    judgeStagingWidth(issue, issue.tensor(1), tiles[0]);
    requireInsideParents(issue.module, source);
    requireInsideParents(issue.module, destination);
    refusePartialOverlap(issue, destination, source);
    if (const RankId rank = (localSide == 0 ? destination : source).address.rank();
        rank != issue.core.rank)
      throw Fault(Code::BadOperand,
                  formatText("the local side of the transfer lies on rank {}", indexOf(rank)));
  }
  const Chunking chunking(source, tiles[0]);
  auto chunkAt = [&](int64_t index) {
    return Chunk{chunking.cut(source, index), {chunking.cut(destination, index)}};
  };
  planChunk(issue, tiles, chunking.count(), chunkAt, adds);
}

} // namespace

void issueTPut(Issue &issue) {
  const int64_t atomic = issue.option(Attribute::Atomic).value_or(0);
  requireZeroOrOne("atomic=", atomic);
  planTransfer(issue, 1, issue.instruction.has(Attribute::Add) || atomic == 1);
}

void issueTGet(Issue &issue) { planTransfer(issue, 0, false); }

} // namespace ptovm
