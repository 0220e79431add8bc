#include "interp/timing/costs.h"

namespace ptovm {
namespace {

constexpr Duration shortStep = 1;
constexpr Duration memoryTrip = 8;

int64_t bytesPerUnit(Pipe pipe) { return pipe == Pipe::V || pipe == Pipe::MTE1 ? 128 : 64; }

} // namespace

int64_t bytesHandled(const Footprint &footprint) {
  int64_t read = 0;
  int64_t written = 0;
  for (const Access &access : footprint.accesses)
    if (access.kind != AccessKind::Clobber)
      (isWrite(access.kind) ? written : read) += access.region.byteCount();
  return std::max(read, written);
}

Duration CostModel::ofIssue() { return shortStep; }

Duration CostModel::ofPolls() { return memoryTrip; }

Duration CostModel::of(const event::Fenced & /*fence*/) { return memoryTrip; }

Duration CostModel::of(const event::PipesDrained & /*drain*/) { return shortStep; }

Duration CostModel::of(const event::Completed &completion) {
  const PipeOp &op = completion.op;
  if (!op.work || op.pipe == Pipe::S || op.isPass())
    return shortStep;
  return memoryTrip + bytesHandled(completion.footprint) / bytesPerUnit(op.pipe);
}

Duration CostModel::of(const event::CacheCommand &command) {
  std::set<GmAddress> &lines = warmLines_[command.origin.core];
  if (command.line)
    lines.erase(*command.line);
  else
    lines.clear();
  return shortStep;
}

Duration CostModel::of(const event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  const bool isCached = access.kind == Kind::CachedLoad || access.kind == Kind::CachedStore ||
                        access.kind == Kind::Preload;
  const bool isWarm =
      isCached && !warmLines_[access.origin.core].insert(access.address.line()).second;
  return isWarm ? shortStep : memoryTrip;
}

} // namespace ptovm
