#include "interp/timing/costs/work_cost.h"

#include "interp/semantics/library_call.h"
#include "isa/support/multiples.h"

namespace ptovm {
namespace {

WorkCost costOfMatmul(const CardCosts &costs, const LibraryCall &call) {
  constexpr int64_t boxSide = 16;
  const TileValue &left = call.tile("a");
  const int64_t m = call.instruction.has(Trait::OneRow) ? 1 : left.valid.rows;
  const int64_t k = left.valid.cols;
  const int64_t n = call.tile("b").valid.cols;
  const int64_t boxDepth = vectorBlockBytes * 8 / bitsOf(left.type.element);
  const double perCycle =
      boxSide * boxSide *
      (left.type.element == ElementType::F32 ? costs.floatDepth : static_cast<double>(boxDepth));
  const auto cyclesOf = [&](int64_t rows, int64_t cols, int64_t depth) {
    return static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(depth) /
           perCycle;
  };
  const double padded =
      cyclesOf(roundUpTo(m, boxSide), roundUpTo(n, boxSide), roundUpTo(k, boxDepth));
  WorkCost cost{padded + costs.matmulGap, costs.matmulStartUp - costs.matmulGap};
  cost.lose(Loss::PartBoxes, padded - cyclesOf(m, n, k));
  cost.lose(Loss::StartUps, costs.matmulGap);
  return cost;
}

double rateInto(const CardCosts &costs, Space space) {
  switch (space) {
  case Space::Left:
    return costs.leftRate;
  case Space::Right:
    return costs.rightRate;
  case Space::Vec:
  case Space::Mat:
  case Space::Acc:
    return costs.otherMoveRate;
  default:
    return costs.tableRate;
  }
}

WorkCost costOfMove(const CardCosts &costs, const Footprint &footprint) {
  double writing = 0;
  double draining = 0;
  WorkCost cost;
  for (const Access &access : footprint.accesses) {
    const int64_t bytes = access.region.byteCount();
    if (isWrite(access.kind)) {
      writing += static_cast<double>(bytes) / rateInto(costs, access.buffer.space());
      cost.bytes += bytes;
    } else if (access.buffer.space() == Space::Acc) {
      const int64_t elements = bytes / bytesOf(access.type);
      draining += static_cast<double>(elements) / costs.fixpipeElementRate;
    }
  }
  cost.occupancy = costs.moveStartUp + std::max(writing, draining);
  cost.lose(Loss::StartUps, costs.moveStartUp);
  return cost;
}

} // namespace

WorkCost costInsideCore(const CardCosts &costs, const Profile &profile, const PipeOp &op,
                        const Footprint &footprint) {
  if (op.pipe == Pipe::M)
    return costOfMatmul(costs, {profile, *op.work});
  if (isTransferPipe(op.pipe))
    return costOfMove(costs, footprint);
  const Instruction &instruction = *op.work->instruction;
  if (instruction.has(Trait::ReadsCell | Trait::WritesCell | Trait::ByAddress | Trait::HoldsScalar))
    return {costs.ubAccess};
  return costOfVectorWork(costs, profile, op);
}

} // namespace ptovm
