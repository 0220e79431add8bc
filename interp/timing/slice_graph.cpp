#include "interp/timing/slice_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

SliceId SliceGraph::append(Slice slice, std::optional<SliceId> issuer) {
  Links links;
  for (const std::optional<SliceId> &earlier : {lastOn(slice.lane), issuer})
    if (earlier)
      links.before.push_back(*earlier);
  tails_[slice.lane] = slices_.nextId();
  links_.add(std::move(links));
  return slices_.add(std::move(slice));
}

std::optional<SliceId> SliceGraph::lastOn(TraceLane lane) const {
  const auto tail = tails_.find(lane);
  return tail == tails_.end() ? lastJoin_ : tail->second;
}

void SliceGraph::addArrow(SliceId from, SliceId to, std::string name) {
  addWait(to, from);
  arrows_.push_back({from, to, std::move(name)});
}

void SliceGraph::join() {
  Links links{.cost = 0};
  for (const auto &[lane, tail] : tails_)
    links.before.push_back(tail);
  if (lastJoin_)
    links.before.push_back(*lastJoin_);
  tails_.clear();
  links_.add(std::move(links));
  lastJoin_ = slices_.add({.kind = Slice::Kind::Join});
}

Trace SliceGraph::layOut() const {
  Trace trace{.slices = slices_, .arrows = arrows_};
  std::ranges::sort(trace.arrows, {}, [](const Arrow &a) { return std::pair(a.to, a.from); });
  // A wait may be issued before its set, so this is a depth-first walk and not one pass. A lane's
  // order can close a cycle with steps that overtook each other; that link then counts as met.
  enum class Visit : uint8_t { New, Open, Done };
  IdVector<SliceId, Visit> visits(size(), Visit::New);
  std::vector<SliceId> stack;
  for (SliceId root : IdRange(slices_.nextId()))
    for (stack.push_back(root); !stack.empty();) {
      const SliceId id = stack.back();
      const Links &links = links_[id];
      if (visits[id] == Visit::New) {
        visits[id] = Visit::Open;
        for (SliceId other : llvm::concat<const SliceId>(links.before, links.awaited))
          if (visits[other] == Visit::New)
            stack.push_back(other);
        continue;
      }
      stack.pop_back();
      if (std::exchange(visits[id], Visit::Done) == Visit::Done)
        continue;
      Slice &slice = trace.slices[id];
      for (SliceId other : links.before)
        slice.ready = std::max(slice.ready, trace.slices[other].end);
      slice.start = slice.ready;
      for (SliceId other : links.awaited)
        slice.start = std::max(slice.start, trace.slices[other].end);
      slice.end = slice.start + links.cost;
      trace.duration = std::max(trace.duration, slice.end);
    }
  return trace;
}

} // namespace ptovm
