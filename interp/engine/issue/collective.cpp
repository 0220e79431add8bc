// The collectives. The root does all the work, with loads and stores through its staging tiles.
#include "interp/engine/issue/chunking.h"
#include "interp/state/parent_bounds.h"
#include "isa/table/private_address.h"

namespace ptovm {
namespace {

/// The operands that all collectives share.
struct Collective {
  explicit Collective(const Issue &issue);

  llvm::SmallVector<TileValue, 3> tiles;
  std::vector<TensorValue> members;
  TensorValue local;
  size_t root = 0;
};

/// Operand 0, at each of the addresses in a table in private memory.
std::vector<TensorValue> membersFromTable(const Issue &issue, int64_t table) {
  const int64_t count = issue.option(Attribute::Count).value_or(0);
  if (count < 1 || count > int64_t{maxRanks})
    throw Fault(Code::BadOperand,
                formatText("a group has 1 to {} members, not {}", maxRanks, count));
  if (spaceOfAddress(table) != AddressSpace::Private)
    throw Fault(Code::BadOperand, "table= needs an address in private memory");
  std::vector<TensorValue> members(static_cast<size_t>(count), issue.tensor(0));
  for (TensorValue &member : members) {
    const Scalar address = issue.core.frame.privates.load(issue.module, table, ElementType::I64);
    member.address = GmAddress(address.integer());
    table += bytesOf(ElementType::I64);
  }
  return members;
}

/// The members come from a table; or are operand 0 and those that follow the tiles; or else are
/// each rank's copy of operand 0.
Collective::Collective(const Issue &issue)
    : tiles(stagingTiles(issue, 2)), members{issue.tensor(0)}, local(issue.tensor(1)) {
  const std::optional<int64_t> table = issue.option(Attribute::Table);
  if (table)
    members = membersFromTable(issue, *table);
  for (size_t position = 2; position < issue.instruction.operands.size(); ++position)
    if (issue.is<TensorRef>(position))
      members.push_back(issue.tensor(position));
  const bool isListed = table || members.size() > 1;
  const auto ownRank = static_cast<int64_t>(issue.core.rank);
  const int64_t named = issue.option(Attribute::Root).value_or(isListed ? 0 : ownRank);
  if (!isListed) {
    if (named != ownRank)
      throw Fault(Code::BadOperand,
                  formatText("only the root, rank {}, may call a collective", named));
    members.resize(issue.module.ranks, TensorValue(members[0]));
    for (RankId rank : IdRange(RankId{issue.module.ranks}))
      members[indexOf(rank)].address = members[0].address.onRank(rank);
  }
  root = static_cast<size_t>(named);
  if (root >= members.size())
    throw Fault(Code::BadOperand,
                formatText("root {} is not one of the {} members", named, members.size()));
  judgeStagingWidth(issue, members[0], tiles[0]);
  for (TensorValue &member : members) {
    member = asMatrices(member, tiles[0]);
    requireSameShape(member, members[0]);
    requireInsideParents(issue.module, member);
  }
}

/// Block `member` of the root's tensor: the same rows of each matrix, or of one dimension a run.
TensorValue blockOf(const Issue &issue, const Collective &collective, size_t member) {
  const TensorValue &like = collective.members[0];
  TensorValue block = asMatrices(collective.local, collective.tiles[0]);
  const auto count = static_cast<int64_t>(collective.members.size());
  const auto index = static_cast<int64_t>(member);
  auto &dimensions = block.dimensions;
  const bool isStacked = dimensions.size() > like.dimensions.size();
  const bool isFlat = dimensions.end()[-2].extent == 1;
  const size_t axis = isStacked ? 0 : dimensions.size() - (isFlat ? 1 : 2);
  const int64_t extent =
      isStacked ? 1 : like.dimensions[std::min(axis, like.dimensions.size() - 1)].extent;
  if (dimensions[axis].extent < count * extent)
    throw Fault(Code::OutOfBounds,
                formatText("the root's tensor is {}, too small for {} blocks of {}",
                           collective.local.shapeText(), count, like.shapeText()));
  block.narrow(axis, index * extent, extent);
  block = asMatrices(block, collective.tiles[0]);
  requireSameShape(block, like);
  requireInsideParents(issue.module, block);
  // The rest of the root's tensor may overhang, which says nothing about this block's chunks.
  block.overhangs.clear();
  return block;
}

void planDealing(Issue &issue, bool gathers) {
  const Collective collective(issue);
  const Chunking chunking(collective.members[0], collective.tiles[0]);
  auto chunkAt = [&](int64_t index) {
    const auto member = static_cast<size_t>(index / chunking.count());
    const TensorValue remote = chunking.cut(collective.members[member], index % chunking.count());
    const TensorValue local =
        chunking.cut(blockOf(issue, collective, member), index % chunking.count());
    return gathers ? Chunk{remote, {local}} : Chunk{local, {remote}};
  };
  planChunk(issue, collective.tiles,
            chunking.count() * static_cast<int64_t>(collective.members.size()), chunkAt, false);
}

TensorValue wholeLocal(const Issue &issue, const Collective &collective) {
  TensorValue local = asMatrices(collective.local, collective.tiles[0]);
  requireSameShape(local, collective.members[0]);
  requireInsideParents(issue.module, local);
  return local;
}

Opcode foldingOpcode(const Issue &issue) {
  const ReduceOp op = issue.instruction.word<Attribute::Reduce>().value_or(ReduceOp::Sum);
  if (op == ReduceOp::Sum)
    return Opcode::TAdd;
  return op == ReduceOp::Max ? Opcode::TMax : Opcode::TMin;
}

} // namespace

void issueTBroadcast(Issue &issue) {
  const Collective collective(issue);
  const TensorValue source = wholeLocal(issue, collective);
  const Chunking chunking(source, collective.tiles[0]);
  auto chunkAt = [&](int64_t index) {
    Chunk chunk{chunking.cut(source, index)};
    for (const TensorValue &member : collective.members)
      chunk.destinations.push_back(chunking.cut(member, index));
    return chunk;
  };
  planChunk(issue, collective.tiles, chunking.count(), chunkAt, false);
}

void issueCommTGather(Issue &issue) { planDealing(issue, true); }

void issueCommTScatter(Issue &issue) { planDealing(issue, false); }

void issueTReduce(Issue &issue) {
  const Collective collective(issue);
  const TensorValue destination = wholeLocal(issue, collective);
  const Chunking chunking(destination, collective.tiles[0]);
  const int64_t index = issue.cursor();
  if (chunking.count() == 0)
    return;
  auto load = [&](size_t tile, size_t member) {
    const TensorValue chunk = chunking.cut(collective.members[member], index);
    TileValue staged = holding(collective.tiles[tile], chunk);
    issue.enqueueWork(Pipe::MTE2, Opcode::TLoad, {staged, chunk});
    issue.handOver({Pipe::MTE2, Pipe::V, static_cast<uint8_t>(tile)});
    return staged;
  };

  issue.beginInnerSteps();
  const TileValue total = load(0, collective.root);
  for (size_t member = 0, folded = 0; member < collective.members.size(); ++member) {
    if (member == collective.root)
      continue;
    const TileValue received = load(1 + folded++ % (collective.tiles.size() - 1), member);
    issue.enqueueWork(Pipe::V, foldingOpcode(issue), {total, total, received});
    issue.handOver({Pipe::V, Pipe::MTE2, 0});
  }
  issue.handOver({Pipe::V, Pipe::MTE3, 0});
  issue.enqueueWork(Pipe::MTE3, Opcode::TStore, {chunking.cut(destination, index), total});
  issue.handOver({Pipe::MTE3, Pipe::MTE2, 0});
  if (index + 1 < chunking.count())
    issue.continueAt(index + 1);
}

} // namespace ptovm
