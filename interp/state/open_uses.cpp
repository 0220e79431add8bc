#include "interp/state/open_uses.h"

namespace ptovm {

void OpenUses::add(Pipe from, Pipe to, OperandUse use) {
  for (Entry &entry : entries_) {
    ByteRange &known = entry.use.bytes;
    if (entry.from != from || entry.to != to || entry.use.buffer != use.buffer ||
        entry.use.writes != use.writes)
      continue;
    if (known == use.bytes) {
      entry.setsSince = 0;
      return;
    }
    if (entry.setsSince == 0 && known.begin <= use.bytes.end && use.bytes.begin <= known.end) {
      known = {std::min(known.begin, use.bytes.begin), std::max(known.end, use.bytes.end)};
      return;
    }
  }
  entries_.push_back({from, to, 0, use});
}

bool OpenUses::conflictsWith(Pipe from, Pipe to, const OperandUse &later) const {
  return std::ranges::any_of(entries_, [&](const Entry &entry) {
    return entry.from == from && entry.to == to && entry.use.buffer == later.buffer &&
           (entry.use.writes || later.writes) && entry.use.bytes.overlaps(later.bytes);
  });
}

void OpenUses::follow(const PipeOp &op) {
  const auto bit = static_cast<uint8_t>(1U << op.flag.id);
  const auto joins = [&](const Entry &entry) {
    return entry.from == op.flag.from && entry.to == op.flag.to;
  };
  if (op.kind == PipeOp::Kind::SetFlag) {
    for (Entry &entry : entries_)
      if (joins(entry))
        entry.setsSince |= bit;
  } else if (op.kind == PipeOp::Kind::WaitFlag) {
    std::erase_if(entries_,
                  [&](const Entry &entry) { return joins(entry) && (entry.setsSince & bit) != 0; });
  } else if (op.kind == PipeOp::Kind::Barrier) {
    std::erase_if(entries_,
                  [&](const Entry &entry) { return entry.from == op.pipe && entry.to == op.pipe; });
  }
}

void OpenUses::hash(Hasher &hasher) const {
  for (const auto &[from, to, setsSince, use] : entries_)
    hasher.add(from, to, setsSince, use.buffer, use.bytes, use.writes);
}

} // namespace ptovm
