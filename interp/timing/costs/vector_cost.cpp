// The formula of vector_costs.def, and the banks of UB.
#include "interp/timing/costs/vector_shape.h"
#include "interp/timing/costs/work_cost.h"

#include <llvm/Support/MathExtras.h>

#include <numeric>

namespace ptovm {
namespace {

struct ClassCost {
  double start;
  double rate32;
  double rate16;
  double loop;
  double row;
  double step;
};

const ClassCost &figuresOf(CostClass costClass, bool isA5) {
#define ITEMS(...) {__VA_ARGS__}
  static constexpr ClassCost all[][2] = {
#define VECTOR_COST(id, a2a3, a2a3Mark, a5, a5Mark) {ITEMS a2a3, ITEMS a5},
#include "interp/timing/costs/vector_costs.def"
#undef VECTOR_COST
  };
#undef ITEMS
  return all[indexOf(costClass)][isA5 ? 1 : 0];
}

constexpr int64_t blocksPerRepeat = vectorRepeatBytes / vectorBlockBytes;
constexpr int64_t bankBytes = int64_t{64} * 1024;

/// The cycles that the banks need for a repeat. A group of banks serves one block in each.
double bankCycles(const CardCosts &costs, const VectorShape &shape) {
  const auto groups = static_cast<int64_t>(costs.bankGroups);
  using Tally = std::array<int, 16>;
  const auto addBlocks = [&](Tally &tally, VectorShape::Blocks blocks) {
    const int64_t count = blocks.stride == 0 ? 1 : blocksPerRepeat;
    for (int64_t block = 0; block < count; ++block)
      ++tally[static_cast<size_t>((blocks.address / vectorBlockBytes + block * blocks.stride) &
                                  (groups - 1))];
  };
  Tally reads{};
  Tally writes{};
  double cycles = 1;
  for (const VectorShape::Blocks &source : shape.read) {
    addBlocks(reads, source);
    if (shape.written && shape.written->address / bankBytes == source.address / bankBytes &&
        (shape.written->address - source.address) % vectorRepeatBytes != 0)
      cycles = costs.bankClash;
  }
  if (shape.written)
    addBlocks(writes, *shape.written);
  return std::max<double>(cycles, std::max(std::ranges::max(reads), std::ranges::max(writes)));
}

/// a2a3 combines short rows of two tiles one by one, even where they are dense.
bool runsAsOneRow(const CardCosts &costs, const VectorShape &shape, int64_t width) {
  if (!shape.isDense || worksByRows(shape.costClass))
    return false;
  return costs.isA5 || shape.cols >= width ||
         (shape.costClass != CostClass::Binary && shape.costClass != CostClass::Divide);
}

} // namespace

WorkCost costOfVectorWork(const CardCosts &costs, const Profile &profile, const PipeOp &op) {
  const VectorShape shape = shapeOf(profile, *op.work);
  WorkCost cost{.rowBytes = shape.cols * shape.elementBits / 8};
  cost.bytes = shape.rows * cost.rowBytes;
  if (shape.rows <= 0 || shape.cols <= 0)
    return cost;
  const auto elements = static_cast<double>(shape.rows * shape.cols);
  if (op.pipe == Pipe::S && !worksByRows(shape.costClass)) {
    cost.occupancy = elements * costs.ubAccess * static_cast<double>(shape.read.size() + 1);
    cost.lose(Loss::ElementLoops, cost.occupancy);
    return cost;
  }

  const int64_t width = vectorRepeatBytes * 8 / shape.elementBits;
  const bool isOneRow = runsAsOneRow(costs, shape, width);
  const int64_t cols = isOneRow ? shape.rows * shape.cols : shape.cols;
  const auto rows = static_cast<double>(isOneRow ? 1 : shape.rows);
  const auto inRow = static_cast<double>(llvm::divideCeilSigned(cols, width));
  const double repeats = rows * inRow;

  const ClassCost &figures = figuresOf(shape.costClass, costs.isA5);
  const double rate = shape.elementBits >= 32 ? figures.rate32 : figures.rate16;
  const double bankedRate = std::max(rate, bankCycles(costs, shape));
  // Rows of one repeat need no inner loop.
  const double loops = inRow > 1 || worksByRows(shape.costClass) ? rows : 1;
  const double streaming = repeats * bankedRate;
  const double looping = loops * figures.row + repeats * figures.step;
  double latency = std::max(figures.start + streaming, figures.loop + looping);
  if (rows > 1 && cols % width != 0)
    latency += costs.maskTime;
  if (!costs.isA5)
    latency +=
        static_cast<double>(shape.passes) * (figuresOf(CostClass::Unary, false).start + repeats);

  const double startUp = costs.overlappedStartUp > 0 ? costs.overlappedStartUp : figures.start;
  cost.occupancy = costs.overlappedStartUp > 0
                       ? std::min(latency, startUp + std::max(streaming, looping - figures.row))
                       : latency;
  cost.tail = latency - cost.occupancy;
  cost.lose(Loss::StartUps, startUp);
  cost.lose(Loss::BankConflicts, std::min(repeats * (bankedRate - rate), streaming - looping));
  if (rows > 1)
    cost.lose(Loss::PartRepeats, (repeats - elements / static_cast<double>(width)) * rate);
  return cost;
}

} // namespace ptovm
