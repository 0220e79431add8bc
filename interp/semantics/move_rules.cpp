#include "interp/semantics/move_rules.h"

#include "isa/module/factor_moves.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

class MoveJudge {
public:
  MoveJudge(Execution &execution, const TileMove &move)
      : execution_(execution), move_(move), to_(move.to.type), from_(move.from.type),
        extent_(move.part.extent), extracts_(execution.instruction.has(Trait::Extracts)),
        inserts_(execution.instruction.opcode == Opcode::TInsert ||
                 execution.instruction.opcode == Opcode::TInsertFp) {}

  void judge() {
    if (from_.space == Space::Mat)
      judgeFromMat();
    else if (from_.space == Space::Acc)
      judgeFromAcc();
    else if (to_.space == Space::Mat)
      judgeVecToMat();
    else if (extracts_ || inserts_)
      judgeVecPart();
    else
      judgeVecMove();
  }

private:
  static int64_t perBlock(const TileType &type) { return 256 / bitsOf(type.element); }

  /// The smallest step that keeps an element at the start of a block of 32 bytes.
  static Extent blockOf(const TileType &type) {
    const bool byColumns = type.layout == Layout::DN || type.layout == Layout::ZN;
    return byColumns ? Extent{perBlock(type), 1} : Extent{1, perBlock(type)};
  }

  void requireOrigin(Extent unit) {
    const Rect origin = inserts_ ? move_.place : move_.part;
    if (origin.row % unit.rows != 0 || origin.col % unit.cols != 0)
      execution_.breaks(DeviceRule::PartOrigin,
                        formatText("a {} into {} starts at multiples of [{}, {}], not at [{}, {}]",
                                   execution_.mnemonic(), nameOf(to_.space), unit.rows, unit.cols,
                                   origin.row, origin.col),
                        "a card would round the start down, or stop; move from a multiple");
  }

  void breakLayouts(DeviceRule rule, llvm::StringRef effect) {
    execution_.breaks(rule, formatText("{} is {} and {} is {}, but a card would {}",
                                       execution_.nameOf(move_.from), nameOf(from_.layout),
                                       execution_.nameOf(move_.to), nameOf(to_.layout), effect));
  }

  void breakExtent(DeviceRule rule) {
    execution_.breaks(rule,
                      formatText("a card would drop or misplace some of these {} x {} elements",
                                 extent_.rows, extent_.cols));
  }

  void judgeFromMat() {
    if (!extracts_ || to_.space == Space::Scaling)
      return;
    if (!isBoxed(from_.layout))
      return requireOrigin({1, to_.space == Space::Left ? 16 * perBlock(from_) : 1});
    Extent unit = from_.box();
    // a2a3 flips square groups of boxes.
    if (!execution_.profile.isA5() && flipsBoxes(to_, from_))
      unit.rows = unit.cols = std::max(unit.rows, unit.cols);
    requireOrigin(unit);
  }

  void judgeFromAcc() {
    if (extracts_) {
      requireOrigin({1, 16});
      const Layout written = to_.space == Space::Mat ? Layout::NZ : Layout::ND;
      if (to_.layout != written && to_.layout != Layout::DN && to_.shape.rows > 1)
        breakLayouts(DeviceRule::AccPartLayouts, formatText("write {}", nameOf(written)));
      return;
    }
    if (inserts_)
      requireOrigin(blockOf(to_));
    else if (to_.space == Space::Mat && execution_.instruction.word<Attribute::Unit>().value_or(
                                            UnitFlag::Off) != UnitFlag::Off)
      execution_.breaks(DeviceRule::UnitFlagIntoMat,
                        "a card would neither wait for the unit flags nor empty them",
                        "order the move with flags between m and fix");
    if (execution_.instruction.word<Attribute::Split>().value_or(Split::None) != Split::None)
      return;
    const Extent moved{isBoxed(to_.layout) ? from_.shape.rows : move_.from.valid.rows,
                       move_.from.valid.cols};
    if (move_.place.row + moved.rows > to_.pitch.rows ||
        move_.place.col + moved.cols > to_.pitch.cols)
      execution_.breaks(DeviceRule::AccMovesItsRegion,
                        formatText("a card would write {} x {} elements from [{}, {}] of {}, which "
                                   "is {} x {}",
                                   moved.rows, moved.cols, move_.place.row, move_.place.col,
                                   execution_.nameOf(move_.to), to_.shape.rows, to_.shape.cols));
  }

  void judgeVecToMat() {
    const bool isOneRow = to_.pitch.rows == 1 && from_.layout == Layout::ND;
    if (to_.layout != from_.layout && !isOneRow)
      return breakLayouts(DeviceRule::VecToMatKeepsBytes, "copy the bytes as they lie");
    if (from_.layout == Layout::DN || from_.layout == Layout::NN ||
        (!inserts_ && from_.layout != Layout::ND && from_.layout != Layout::NZ))
      return breakLayouts(DeviceRule::VecToMatKeepsBytes, "move nothing");
    if (from_.layout == Layout::ZZ)
      return;
    requireOrigin(blockOf(from_));
    bool fits = true;
    if (from_.layout == Layout::ND)
      fits = extent_.cols % perBlock(from_) == 0 &&
             (inserts_ || extent_.rows == 1 ||
              (extent_.cols == from_.pitch.cols && extent_.cols == to_.pitch.cols));
    else if (!inserts_)
      fits = extent_.cols <= perBlock(from_) || roundUpTo(extent_.rows, 16) == to_.pitch.rows;
    // An insertion of less than a block is rounded up.
    const bool isRoundedUp = inserts_ && extent_.rows == 1 && extent_.cols < perBlock(from_);
    if (!fits && !isRoundedUp)
      breakExtent(DeviceRule::VecToMatKeepsBytes);
  }

  void judgeVecPart() {
    if (from_.layout == Layout::ND && to_.layout == Layout::NZ && extracts_)
      return requireBoxPitch();
    if (extent_ == Extent{1, 1} || to_.layout != from_.layout)
      return;
    if (to_.layout != Layout::ND && to_.layout != Layout::NZ)
      return breakLayouts(DeviceRule::VecPartLayouts,
                          to_.layout == Layout::DN ? "move nothing" : "not heed their boxes");
    if (to_.layout == Layout::NZ || !execution_.profile.isA5())
      requireOrigin(blockOf(to_));
    if (bitsOf(to_.element) == 8 && extent_.cols % 2 != 0 &&
        execution_.follows(DeviceRule::OddBytes))
      execution_.breaks(DeviceRule::OddBytes,
                        formatText("the vendor's library refuses a part of {} columns of {}",
                                   extent_.cols, nameOf(to_.element)));
  }

  void requireBoxPitch() {
    const int64_t pitch =
        roundUpTo(move_.to.valid.rows, 16) + (to_.compaction == Compaction::RowPlusOne ? 1 : 0);
    if (pitch != to_.pitch.rows && extent_.cols > perBlock(to_) &&
        execution_.follows(DeviceRule::VecBoxPitch))
      execution_.breaks(
          DeviceRule::VecBoxPitch,
          formatText("a card writes {} with a pitch of {} rows, but its readers use {}",
                     execution_.nameOf(move_.to), pitch, to_.pitch.rows));
  }

  void judgeVecMove() {
    const bool isA5 = execution_.profile.isA5();
    if (from_.layout == Layout::ND && to_.layout == Layout::ND)
      return;
    if (isA5 && from_.layout == Layout::ND && to_.layout == Layout::NZ)
      return requireBoxPitch();
    if (isA5 && from_.layout == Layout::ND && to_.layout == Layout::ZN) {
      if (extent_.cols != from_.pitch.cols || extent_.cols != to_.pitch.cols ||
          extent_.rows % perBlock(to_) != 0)
        breakExtent(DeviceRule::VecBoxPitch);
      return;
    }
    if (from_.layout != to_.layout)
      return breakLayouts(DeviceRule::VecMoveLayouts, "not change the layout");
    // The vendor's assembler turns dn tiles into nd ones for a5.
    if (to_.layout == Layout::DN && (isA5 || to_.shape.cols == 1))
      return;
    const bool isWhole = extent_ == to_.pitch && extent_ == from_.pitch;
    if (!isWhole || (isA5 && (to_.layout == Layout::NZ || to_.layout == Layout::NN)))
      breakLayouts(DeviceRule::VecMoveLayouts, "copy rows as if both were nd");
  }

  Execution &execution_;
  const TileMove &move_;
  const TileType &to_;
  const TileType &from_;
  Extent extent_;
  bool extracts_;
  bool inserts_;
};

} // namespace

void checkTileMove(Execution &execution, const TileMove &move) {
  // The copy inside a push has no operands of its own, and the rules of FIFOs.
  if (execution.isObserved() && !move.part.extent.empty() &&
      !execution.instruction.operands.empty())
    MoveJudge(execution, move).judge();
}

} // namespace ptovm
