#include "interp/check/order/signal_cell.h"

#include <algorithm>

namespace ptovm {
namespace {

/// Writes that every waiter so far follows are kept for a while, for a core that waits only later.
constexpr uint64_t spareSignalWrites = 16;
constexpr uint64_t maxSignalWrites = 8192;
constexpr ptrdiff_t maxWaitsOfCore = 4;

/// The waiter's clock, asked through another function.
struct AskedClock {
  SignalCell::Knows knows;
};

bool isOrderedBeforeWait(const SignalWrite &write, const Clock &waiter) {
  // A core's own cached store comes back with the fill even before it lands.
  return write.isLandedFor(waiter) || (write.fencing() && write.landing.core == waiter.core);
}

} // namespace

void SignalCell::write(SignalWrite write, bool isKnown, const Reporter &reporter) {
  opaque_ |= !isKnown;
  Cursor &cursor = cursors_[write.landing.core];
  // Work on a pipe may know less than its scalar unit does by now.
  const bool isScalar = write.landing.lane >= Lane::Scalar;
  write.follows = std::max(first_, isScalar ? cursor.known : 0);
  for (; write.follows < size(); ++write.follows)
    if (!at(write.follows).isLandedFor(write.release))
      break;
  if (isScalar)
    cursor.known = write.follows;
  if (write.follows < size())
    orderedFrom_ = size() + 1;
  write.valueAfter = write.appliedTo(valueAfter(size()));
  isUnsettled_ = isUnsettled_ || opaque_ || write.follows < gainedBelow_ || mayUndoWait(write);
  write.cumulative = knowledgeOf(size());
  write.cumulative.join(write.release);
  write.cumulative = write.cumulative.condensed();
  writes_.push_back(std::move(write));

  for (Wait &wait : waits_) {
    const SignalWrite &latest = writes_.back();
    if (opaque_ || latest.follows >= wait.end || latest.release.knows(wait.stamp))
      continue;
    wait.contested = true;
    std::optional<PassingSets> sets;
    std::erase_if(wait.suspects, [&](const Hazard &hazard) {
      if (latest.release.knows(hazard.earlier.stamp))
        return false;
      if (!sets)
        sets = setsOf(wait);
      const bool isReal = !sets->proves(hazard.earlier.stamp);
      if (isReal)
        reporter.report(hazard);
      return isReal;
    });
  }
  forget();
}

// Had the waiter been slower, it would have met the value that this write leaves.
bool SignalCell::mayUndoWait(const SignalWrite &write) const {
  if (awaitsOnlyMore_ && write.valueAfter >= valueAfter(size()))
    return false;
  return llvm::any_of(cursors_, [&](const auto &entry) {
    return entry.second.lastWait && !write.release.knows(*entry.second.lastWait);
  });
}

void SignalCell::noteLooseEnds(LooseEnds &looseEnds) const {
  if (isUnsettled_ &&
      llvm::any_of(cursors_, [](const auto &entry) { return entry.second.lastWait.has_value(); }))
    for (const auto &[core, cursor] : cursors_)
      looseEnds.noteUnsettledSignal(core);
}

void SignalCell::forget() {
  if (writes_.size() % spareSignalWrites != 0)
    return;
  std::optional<uint64_t> followed;
  for (const auto &[core, cursor] : cursors_)
    if (cursor.lastWait)
      followed = std::min(followed.value_or(cursor.known), cursor.known);
  for (const Wait &wait : waits_)
    followed = std::min(followed.value_or(wait.begin), wait.begin);
  uint64_t first = std::max(followed.value_or(0), first_ + spareSignalWrites) - spareSignalWrites;
  if (size() - first >= maxSignalWrites)
    first = size() - maxSignalWrites / 2;
  if (first == first_)
    return;
  base_ = valueAfter(first);
  origin_ = knowledgeOf(first);
  writes_.erase(writes_.begin(), writes_.begin() + static_cast<ptrdiff_t>(first - first_));
  first_ = first;
  std::erase_if(waits_, [&](const Wait &wait) { return wait.begin < first_; });
}

PassingSets SignalCell::setsOf(const Wait &wait) const {
  PassingSets sets(wait.condition, valueAfter(wait.begin), knowledgeOf(wait.begin));
  for (uint64_t index = wait.begin; index < size(); ++index) {
    const SignalWrite &write = at(index);
    if (isOrderedBeforeWait(write, wait.before))
      sets.require(write);
    else if (!write.release.knows(wait.stamp))
      sets.offer(write);
  }
  return sets;
}

// The usual case: the first writes pass, no fewer would, and any other write follows them all.
std::optional<uint64_t> SignalCell::onlyPassingPrefix(const Wait &wait) const {
  uint64_t end = wait.begin;
  for (uint64_t index = wait.begin; index < size(); ++index) {
    if (isOrderedBeforeWait(at(index), wait.before))
      end = index + 1;
    else if (index + 1 >= orderedFrom_)
      break;
  }
  while (!wait.condition.isMetBy(valueAfter(end)))
    if (end++ == size())
      return std::nullopt;

  bool isChain = true;
  bool onlyAdds = true;
  std::optional<int32_t> leastAddend;
  for (uint64_t index = wait.begin; index < end; ++index) {
    const SignalWrite &write = at(index);
    isChain &= write.follows >= index;
    onlyAdds &= write.adds;
    if (!isOrderedBeforeWait(write, wait.before))
      leastAddend = std::min(leastAddend.value_or(write.value), write.value);
  }
  if (!leastAddend)
    return end;
  const Comparison comparison = wait.condition.comparison;
  const bool needsAll = onlyAdds && *leastAddend > 0 && comparison != Comparison::Ne &&
                        comparison != Comparison::Lt && comparison != Comparison::Le &&
                        !wait.condition.isMetBy(int64_t{valueAfter(end)} - *leastAddend);
  if (!isChain && !needsAll)
    return std::nullopt;
  for (uint64_t index = end; index < std::min(size(), orderedFrom_); ++index)
    if (at(index).follows < end)
      return std::nullopt;
  return end;
}

SignalCell::Passage SignalCell::pass(CodeIndex instruction, Stamp stamp, const Clock &clock,
                                     Knows knows, Condition condition) {
  Cursor &cursor = cursors_[stamp.core];
  cursor.lastWait = stamp;
  awaitsOnlyMore_ &=
      condition.comparison == Comparison::Ge || condition.comparison == Comparison::Gt;
  isUnsettled_ |= cursor.known < first_;
  cursor.known = std::max(cursor.known, first_);
  while (cursor.known < size() && at(cursor.known).isLandedFor(AskedClock{knows}))
    ++cursor.known;
  if (opaque_)
    return {knowledgeOf(size())};

  Wait wait{stamp, instruction, condition, clock, cursor.known, size(), false, {}};
  // What the waiter knows only through a wait that has been refuted must be proved afresh.
  if (cursor.known < size() && at(cursor.known).isLandedFor(clock))
    wait.before.others = Knowledge(clock.others.certain());

  Passage passage;
  if (const std::optional<uint64_t> end = onlyPassingPrefix(wait)) {
    wait.end = *end;
    passage = {knowledgeOf(*end), *end == wait.begin};
  } else if (const PassingSets sets = setsOf(wait); sets.canPass()) {
    passage = {sets.common(clock), true};
  } else {
    // The word got its value in a way that the history does not show, such as a clobbered line.
    unsettle(stamp.core);
    return {knowledgeOf(size())};
  }
  if (wait.end == wait.begin)
    return passage;
  gainedBelow_ = std::max(gainedBelow_, wait.end);

  const auto isOwn = [&](const Wait &other) { return other.stamp.core == stamp.core; };
  if (std::ranges::count_if(waits_, isOwn) == maxWaitsOfCore)
    waits_.erase(std::ranges::find_if(waits_, isOwn));
  waits_.push_back(std::move(wait));
  passage.isOpen = true;
  return passage;
}

const SignalCell::Wait *SignalCell::findWait(Stamp stamp) const {
  const auto wait = std::ranges::find(waits_, stamp, &Wait::stamp);
  return wait == waits_.end() ? nullptr : &*wait;
}

bool SignalCell::proves(Stamp wait, Stamp event) const {
  const Wait *open = findWait(wait);
  return !open || !open->contested || opaque_ || setsOf(*open).proves(event);
}

std::optional<Party> SignalCell::waiterOf(Stamp wait) const {
  if (const Wait *open = findWait(wait))
    return Party{wait.core, pipeOf(wait.lane), open->instruction};
  return std::nullopt;
}

void SignalCell::suspect(Stamp wait, const Hazard &hazard) {
  const auto open = std::ranges::find(waits_, wait, &Wait::stamp);
  if (open == waits_.end())
    return;
  const auto same = std::ranges::find_if(open->suspects, [&](const Hazard &other) {
    return other.earlier.repeats(hazard.earlier) &&
           other.later.instruction == hazard.later.instruction;
  });
  if (same == open->suspects.end())
    open->suspects.push_back(hazard);
  else if (same->earlier.stamp.count < hazard.earlier.stamp.count)
    *same = hazard;
}

void SignalCell::describe(Canon &canon) const {
  canon.add(base_, inMemory, opaque_, writes_.size());
  canon.knowledge(origin_);
  for (const SignalWrite &write : writes_) {
    canon.stamp(write.landing);
    canon.add(write.adds, write.value);
    canon.knowledge(write.release);
  }
  for (const Wait &wait : waits_) {
    canon.unordered([&] {
      canon.stamp(wait.stamp);
      canon.add(wait.instruction, wait.condition.comparison, wait.condition.value, wait.contested);
      canon.clock(wait.before);
      for (const Hazard &hazard : wait.suspects) {
        canon.unordered([&] {
          canon.stamp(hazard.earlier.stamp);
          canon.add(hazard.code, hazard.earlier.instruction, hazard.later.instruction);
        });
      }
    });
  }
}

} // namespace ptovm
