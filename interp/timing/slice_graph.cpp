#include "interp/timing/slice_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

SliceId SliceGraph::link(Slice slice, std::optional<SliceId> issuer) {
  Links links;
  for (const std::optional<SliceId> &earlier : {lastOn(slice.lane), issuer})
    if (earlier)
      links.before.push_back(*earlier);
  links_.add(std::move(links));
  return slices_.add(std::move(slice));
}

SliceId SliceGraph::append(Slice slice, std::optional<SliceId> issuer) {
  const SliceId id = link(std::move(slice), issuer);
  return tails_[slices_[id].lane] = id;
}

SliceId SliceGraph::appendAside(Slice slice, SliceId issuer) {
  const SliceId id = link(std::move(slice), issuer);
  links_[id].isAside = true;
  return asides_.emplace_back(id);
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
  llvm::append_range(links.before, asides_);
  tails_.clear();
  asides_.clear();
  links_.add(std::move(links));
  lastJoin_ = slices_.add({.kind = Slice::Kind::Join});
}

std::vector<SliceId> SliceGraph::listByCore() const {
  std::vector<std::tuple<size_t, CoreId, SliceId>> keys;
  keys.reserve(size());
  // Each launch is a group, and so is each join between two.
  size_t group = 0;
  for (SliceId id : IdRange(slices_.nextId())) {
    const size_t step = slices_[id].kind == Slice::Kind::Join ? 1 : 0;
    keys.emplace_back(group + step, slices_[id].lane.core, id);
    group += 2 * step;
  }
  std::ranges::sort(keys);
  std::vector<SliceId> order;
  order.reserve(size());
  for (const auto &key : keys)
    order.push_back(std::get<SliceId>(key));
  return order;
}

void SliceGraph::sortByCore(Trace &trace) const {
  IdVector<SliceId, Slice> sorted;
  sorted.reserve(size());
  IdVector<SliceId, SliceId> renamed(size());
  for (SliceId id : listByCore())
    renamed[id] = sorted.add(std::move(trace.slices[id]));
  trace.slices = std::move(sorted);
  for (Arrow &arrow : trace.arrows) {
    arrow.from = renamed[arrow.from];
    arrow.to = renamed[arrow.to];
  }
  std::ranges::sort(trace.arrows, {}, [](const Arrow &a) { return std::pair(a.to, a.from); });
  for (FindingMark &mark : trace.marks)
    for (SliceId &id : mark.slices)
      id = renamed[id];
}

Trace SliceGraph::layOut() const {
  Trace trace{.slices = slices_, .arrows = arrows_};
  // A wait may be issued before its set, so this is a depth-first walk and not one pass. A lane's
  // order can close a cycle with steps that overtook each other; that link then counts as met.
  enum class Visit : uint8_t { New, Open, Done };
  IdVector<SliceId, Visit> visits(size(), Visit::New);
  std::vector<SliceId> stack;
  for (SliceId root : listByCore())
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
      if (links.isAside)
        slice.ready = slice.start;
      slice.end = slice.start + links.cost;
      trace.duration = std::max(trace.duration, slice.end);
    }
  return trace;
}

} // namespace ptovm
