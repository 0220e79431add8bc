#include "interp/timing/model/data_order.h"

#include "isa/module/instruction.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A gather has an access for each index. Beyond this many, those of a buffer count as one stretch.
constexpr size_t mostExactParts = 8;

} // namespace

DataUse::DataUse(CoreId core, const PipeOp &op, const Footprint &footprint) {
  const Work &work = *op.work;
  const Instruction &instruction = *work.instruction;
  for (const Access &access : footprint.accesses) {
    if (!isTransferPipe(op.pipe) && !access.buffer.isGm())
      continue;
    const auto like = llvm::find_if(parts_, [&](const Part &part) {
      return part.buffer == access.buffer && part.isWritten == isWrite(access.kind);
    });
    if (parts_.size() < mostExactParts || like == parts_.end()) {
      parts_.push_back({access.buffer, access.region, isWrite(access.kind),
                        access.kind == AccessKind::Accumulate});
      continue;
    }
    const ByteRange known = like->region.bounds();
    const ByteRange more = access.region.bounds();
    like->region = Region::of({std::min(known.begin, more.begin), std::max(known.end, more.end)});
  }
  if (isTransferPipe(op.pipe))
    return;
  if (instruction.has(Trait::ByAddress)) {
    parts_.push_back(
        {{core, Space::Vec}, Region::of(work.claim), instruction.opcode == Opcode::St});
    return;
  }
  for (const auto &[position, operand] : llvm::enumerate(work.operands))
    if (const auto *tile = std::get_if<TileValue>(&operand)) {
      const OperandKind kind = instruction.operandForm().at(position).kind;
      parts_.push_back({tile->buffer(), Region::of(tile->span()),
                        kind == OperandKind::Cell ? instruction.has(Trait::WritesCell)
                                                  : kind != OperandKind::Src});
    }
}

DataUse::DataUse(GmAddress address, ElementType type, bool writes)
    : parts_{{Buffer(address), Region::of(bytesAt(address, type)), writes}} {}

bool DataUse::conflictsWith(const DataUse &other) const {
  for (const Part &mine : parts_)
    for (const Part &theirs : other.parts_)
      if (mine.buffer == theirs.buffer && (mine.isWritten || theirs.isWritten) &&
          (!mine.isAtomic || !theirs.isAtomic) && !mine.region.firstOverlap(theirs.region).empty())
        return true;
  return false;
}

} // namespace ptovm
