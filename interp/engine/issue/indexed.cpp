// Gathers and scatters as the vendor's library makes them. Threads of a5's vector unit do all the
// work. Elsewhere the scalar unit walks the indices: it has a DMA move each row, and moves elements
// itself, through its cache.
#include "interp/engine/issue/indexed_rules.h"
#include "interp/state/parent_bounds.h"
#include "isa/numeric/arithmetic.h"

namespace ptovm {
namespace {

using IndexedOperands = llvm::SmallVector<OperandValue, indexedPartPosition>;

IndexedOperands indexedOperandsOf(const Issue &issue) {
  IndexedOperands values;
  for (const Operand &operand : issue.instruction.operands)
    values.push_back(issue.operands.value(operand, issue.instruction));
  values.resize(indexedPartPosition);
  return values;
}

/// One round of an instruction. The cursor is 0 in the first, and then one more than the number of
/// elements that are done.
class IndexWalk {
public:
  IndexWalk(Issue &issue, const IndexedOperands &operands, const IndexedAccess &access)
      : issue_(issue), operands_(operands), access_(access) {
    issue.beginInnerSteps();
  }

  void moveRows() const {
    if (issue_.cursor() == 0)
      return begin({Pipe::V, access_.isGather ? Pipe::MTE3 : Pipe::MTE2});
    const ScalarList indices = indicesInUb();
    const auto isLeftOut = [&](Scalar index) {
      return !access_.placeOf(static_cast<uint32_t>(index.bits));
    };
    if (access_.isGather) {
      if (access_.clearsTile() || llvm::any_of(indices, isLeftOut))
        enqueue(Pipe::S, IndexedPart::ScalarSide, indices);
      enqueue(Pipe::MTE2, IndexedPart::Rows, indices);
      handOver(Pipe::S, {Pipe::MTE2});
      handOver(Pipe::MTE2, {Pipe::V, Pipe::MTE3});
      return handOver(Pipe::S, {Pipe::V, Pipe::MTE3});
    }
    const bool adds = issue_.instruction.has(Attribute::Combine);
    handOver(Pipe::S, {Pipe::MTE3});
    enqueue(Pipe::MTE3, IndexedPart::Rows, indices);
    if (adds || !llvm::all_of(indices, isLeftOut))
      handOver(Pipe::MTE3, {Pipe::S});
    if (adds)
      handOver(Pipe::S, {Pipe::V, Pipe::MTE2});
    handOver(Pipe::MTE3, {Pipe::V, Pipe::MTE2});
  }

  /// `pipes` are those with which the scalar unit exchanges flags, before and after.
  void moveElements(llvm::ArrayRef<Pipe> pipes) const {
    if (issue_.cursor() == 0) {
      begin(pipes);
      if (!access_.isGather)
        enqueue(Pipe::S, IndexedPart::ScalarSide, operands_[2]);
      return;
    }
    if (access_.count() > 0 && !walkElementsInUb())
      return;
    if (access_.isGather)
      enqueue(Pipe::S, IndexedPart::ScalarSide, ScalarList());
    handOver(Pipe::S, pipes);
  }

  /// a5's scalar unit has true atomics.
  void combineOneElement() const {
    handOver(Pipe::V, {Pipe::S});
    enqueue(Pipe::S, IndexedPart::Whole, operands_[2]);
    handOver(Pipe::S, {Pipe::V});
  }

  void gatherRowsIntoMat() const {
    ScalarList indices;
    if (access_.count() > 0) {
      const Window inGm = access_.indices();
      for (int64_t row = 0; row < access_.count(); ++row)
        indices.push_back(load(inGm, 0, row));
    }
    enqueue(Pipe::MTE2, IndexedPart::Rows, indices);
    handOver(Pipe::S, {Pipe::MTE2});
  }

  /// The scalar unit writes an image of the whole tile to the scratch tensor, a row in each round.
  void gatherElementsIntoMat() const {
    const TileValue &tile = access_.tile;
    const TensorValue scratch = issue_.tensor(3);
    const int64_t count = tile.type.shape.rows * tile.type.shape.cols;
    if (scratch.elementCount() < count && !scratch.isOrigin)
      throw Fault(Code::OutOfBounds,
                  formatText("the scratch tensor has {} elements, but must hold all {} of the tile",
                             scratch.elementCount(), count));
    const int64_t row = issue_.cursor();
    const int64_t validCols = row < tile.valid.rows ? tile.valid.cols : 0;
    const Window inGm = validCols > 0 ? access_.indices() : Window();
    for (int64_t col = 0; col < tile.type.shape.cols; ++col) {
      Scalar value{0, tile.type.element};
      if (col < validCols)
        value = gathered(static_cast<uint32_t>(load(inGm, row, col).bits));
      issue_.transition.cachedStore(scratch.address + (tile.addressOf(row, col) - tile.address),
                                    value);
    }
    if (row + 1 < tile.type.shape.rows)
      return issue_.continueAt(row + 1);
    for (int64_t done = 0; done < bytesOf(tile.type.element, count); done += cacheLineBytes)
      issue_.plan({.kind = Step::Kind::CleanLine, .address = scratch.address + done});
    issue_.fence(FenceDomain::Ddr);
    handOver(Pipe::S, {Pipe::MTE2});
    enqueue(Pipe::MTE2, IndexedPart::Staged, ScalarList());
  }

private:
  void handOver(Pipe from, llvm::ArrayRef<Pipe> pipes) const {
    for (const Pipe to : pipes)
      issue_.handOver({from, to, 0});
  }

  void enqueue(Pipe pipe, IndexedPart part, OperandValue indices) const {
    Work work{.instruction = &issue_.instruction};
    work.operands.append(operands_.begin(), operands_.end());
    work.operands[2] = std::move(indices);
    work.operands.emplace_back(Scalar::ofInteger(static_cast<int64_t>(part)));
    issue_.enqueueWork(pipe, std::move(work), pipe == Pipe::S);
  }

  void begin(llvm::ArrayRef<Pipe> awaited) const {
    for (const Pipe pipe : awaited)
      handOver(pipe, {Pipe::S});
    enqueue(Pipe::S, IndexedPart::Indices, operands_[2]);
    issue_.continueAt(1);
  }

  /// Work on pipe s stands for the accesses that go through this pointer: it checks their bounds
  /// and shows them to the checker, once for the whole walk.
  std::byte *ub() const { return issue_.transition.scratch(access_.tile.buffer(), 0); }

  Scalar indexInUb(const Window &indices, int64_t number) const {
    const int64_t cols = indices.cols.count;
    return loadElement(ub() + indices.byteOffset(number / cols, number % cols), 0, indices.type);
  }

  ScalarList indicesInUb() const {
    ScalarList list;
    if (access_.count() == 0)
      return list;
    const Window indices = access_.indices();
    for (int64_t number = 0; number < access_.count(); ++number)
      list.push_back(indexInUb(indices, number));
    return list;
  }

  GmAddress addressIn(const Window &window, int64_t row, int64_t col) const {
    if (!window.rows.overhangs.empty() || !window.cols.overhangs.empty())
      requireInsideParents(issue_.module, window.slice({{1, 1}, row, col}));
    return window.buffer.address(window.byteOffset(row, col));
  }

  Scalar load(const Window &window, int64_t row, int64_t col) const {
    return issue_.transition.cachedLoad(addressIn(window, row, col), window.type);
  }

  Scalar gathered(uint32_t index) const {
    const std::optional<Rect> place = access_.placeOf(index);
    return place ? load(access_.table, place->row, place->col) : Scalar{0, access_.table.type};
  }

  /// Returns whether all are done. A round fills one cache line at most, so that other cores can
  /// act between any two fills.
  bool walkElementsInUb() const {
    const TileValue &tile = access_.tile;
    const Window indices = access_.indices();
    const Window elements = windowOf(tile);
    requireInsideUb(tile);
    Transition &transition = issue_.transition;
    const ElementType type = tile.type.element;
    const bool adds = issue_.instruction.has(Attribute::Combine);
    bool hasFilled = false;
    for (int64_t number = issue_.cursor() - 1; number < access_.count(); ++number) {
      const Rect piece = access_.piece(number);
      const auto place = access_.placeOf(static_cast<uint32_t>(indexInUb(indices, number).bits));
      std::byte *element = ub() + elements.byteOffset(piece.row, piece.col);
      if (!place) {
        if (access_.isGather)
          storeElement(element, 0, {0, type});
        continue;
      }
      const GmAddress address = addressIn(access_.table, place->row, place->col);
      if (!issue_.core.cache.find(address.line()) && std::exchange(hasFilled, true)) {
        issue_.continueAt(number + 1);
        return false;
      }
      if (access_.isGather)
        storeElement(element, 0, transition.cachedLoad(address, type));
      else if (const Scalar value = loadElement(element, 0, type); adds)
        transition.cachedStore(address, addScalars(transition.cachedLoad(address, type), value));
      else
        transition.cachedStore(address, value);
    }
    return true;
  }

  void requireInsideUb(const TileValue &tile) const {
    const int64_t end = tile.addressOf(tile.valid.rows - 1, tile.valid.cols - 1);
    if (const int64_t capacity = issue_.module.capacity(Space::Vec); end >= capacity)
      throw Fault(Code::OutOfBounds, formatText("%{} reaches byte {} of vec, which has {} bytes",
                                                issue_.module.tiles[tile.id].name, end, capacity));
  }

  Issue &issue_;
  const IndexedOperands &operands_;
  const IndexedAccess &access_;
};

/// a5's library needs to know this of a tile when it is compiled.
bool isOneFixedElement(const Issue &issue, const IndexedAccess &access) {
  constexpr Extent one{1, 1};
  const std::optional<Pipe> chosen = issue.instruction.word<Attribute::RunsOn>();
  return !access.byRows && access.tile.valid == one &&
         (chosen ? chosen == Pipe::S : issue.module.tiles[access.tile.id].valid == one);
}

} // namespace

void issueIndexedAccess(Issue &issue) {
  const IndexedOperands operands = indexedOperandsOf(issue);
  const IndexedAccess access(issue.module, issue.instruction, operands);
  const bool isInMat = access.tile.type.space == Space::Mat;
  const bool isThreaded = issue.profile.isA5() && !isInMat && !isOneFixedElement(issue, access);
  if (issue.cursor() == 0 && access.count() > 0)
    (isThreaded ? judgeThreadedAccess : judgeWalkedAccess)(issue, access);
  if (isThreaded ||
      (isInMat && !access.byRows && (issue.instruction.has(Attribute::Simt) || !issue.has(3))))
    return issueWork(issue);

  issue.requirePipe(isInMat ? Pipe::MTE1 : Pipe::V);
  const IndexWalk walk(issue, operands, access);
  if (isInMat)
    access.byRows ? walk.gatherRowsIntoMat() : walk.gatherElementsIntoMat();
  else if (issue.profile.isA5())
    issue.instruction.has(Attribute::Combine) ? walk.combineOneElement()
                                              : walk.moveElements({Pipe::V});
  else
    access.byRows ? walk.moveRows() : walk.moveElements({Pipe::V, Pipe::MTE2, Pipe::MTE3});
}

} // namespace ptovm
