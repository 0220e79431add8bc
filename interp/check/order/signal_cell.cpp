#include "interp/check/order/signal_cell.h"

#include <llvm/ADT/Sequence.h>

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

struct OrderedBefore {
  const Clock &waiter;

  bool operator()(const SignalWrite &write) const {
    // A core's own cached store comes back with the fill even before it lands.
    return write.isLandedFor(waiter) || (write.fencing() && write.landing.core == waiter.core);
  }
};

} // namespace

void SignalCell::continueSeries(SignalWrite &write, Cursor &cursor) {
  if (!writes_.empty() && writes_.back().adds != write.adds)
    alikeFrom_ = size();
  write.series = size();
  write.least = write.value;
  if (!cursor.writes.empty() && cursor.writes.back() >= alikeFrom_) {
    const SignalWrite &previous = at(cursor.writes.back());
    if (write.landing.lane == previous.landing.lane && write.keepsDirectionOf(previous) &&
        write.release.all().covers(previous.release.all())) {
      write.follows = previous.follows;
      write.series = previous.series;
      write.sumBefore = previous.sumBefore + previous.value;
      write.least = std::min(previous.least, write.value);
    }
  }
  cursor.writes.push_back(size());
}

void SignalCell::write(SignalWrite write, bool isKnown, const Reporter &reporter) {
  opaque_ |= !isKnown;
  Cursor &cursor = cursors_[write.landing.core];
  continueSeries(write, cursor);
  // Work on a pipe may know less than its scalar unit does by now.
  const bool isScalar = write.landing.lane >= Lane::Scalar;
  write.follows = std::max({write.follows, first_, isScalar ? cursor.known : 0});
  for (; write.follows < size(); ++write.follows)
    if (!at(write.follows).isLandedFor(write.release))
      break;
  if (isScalar)
    cursor.known = write.follows;
  if (write.follows < size())
    orderedFrom_ = size() + 1;
  cuts_.erase(llvm::upper_bound(cuts_, write.follows), cuts_.end());
  cuts_.push_back(size() + 1);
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
  cuts_.erase(cuts_.begin(), llvm::lower_bound(cuts_, first));
  for (auto &[core, cursor] : cursors_)
    cursor.writes.erase(cursor.writes.begin(), llvm::lower_bound(cursor.writes, first));
  std::erase_if(waits_, [&](const Wait &wait) { return wait.begin < first_; });
}

void SignalCell::forEachSeries(uint64_t begin, uint64_t end,
                               llvm::function_ref<void(SignalSeries)> visit) const {
  if (begin >= end)
    return;
  for (const auto &[core, cursor] : cursors_) {
    SignalSeries rest(
        writes_, first_,
        {llvm::lower_bound(cursor.writes, begin), llvm::lower_bound(cursor.writes, end)});
    while (!rest.empty()) {
      const SignalSeries series = rest.takeWhile(
          [&](const SignalWrite &write) { return write.series == rest.front().series; });
      visit(series);
      rest = rest.dropFront(series.size());
    }
  }
}

PassingSets SignalCell::setsOf(const Wait &wait) const {
  PassingSets sets(wait.condition, valueAfter(wait.begin), knowledgeOf(wait.begin));
  llvm::SmallVector<SignalSeries> required;
  forEachSeries(wait.begin, size(), [&](SignalSeries series) {
    const SignalSeries before = series.takeWhile(OrderedBefore{wait.before});
    if (!before.empty())
      required.push_back(before);
    const SignalSeries optional =
        series.dropFront(before.size()).takeWhile([&](const SignalWrite &write) {
          return !write.release.knows(wait.stamp);
        });
    if (!optional.empty())
      sets.offer(optional);
  });
  std::ranges::sort(required, {}, &SignalSeries::lastNumber);
  for (const SignalSeries series : required)
    sets.require(series);
  return sets;
}

uint64_t SignalCell::requiredPrefix(const Wait &wait) const {
  const OrderedBefore isRequired{wait.before};
  const uint64_t chain = std::max(wait.begin + 1, orderedFrom_) - 1;
  uint64_t end = wait.begin;
  forEachSeries(wait.begin, chain, [&](SignalSeries series) {
    if (const SignalSeries before = series.takeWhile(isRequired); !before.empty())
      end = std::max(end, before.lastNumber() + 1);
  });
  for (uint64_t index = chain; index < size() && isRequired(at(index)); ++index)
    end = index + 1;
  return end;
}

std::optional<int32_t> SignalCell::leastOptionalAddend(const Wait &wait, uint64_t end) const {
  std::optional<int32_t> least;
  bool onlyAdds = true;
  forEachSeries(wait.begin, end, [&](SignalSeries series) {
    onlyAdds &= series.front().adds;
    if (!OrderedBefore{wait.before}(series.back()))
      least = std::min(least.value_or(INT32_MAX), series.back().least);
  });
  return least && !onlyAdds ? 0 : least;
}

// The usual case: the first writes pass, no fewer would, and any other write follows them all.
std::optional<uint64_t> SignalCell::onlyPassingPrefix(const Wait &wait) const {
  const auto passes = [&](uint64_t count) { return wait.condition.isMetBy(valueAfter(count)); };
  const uint64_t required = requiredPrefix(wait);
  if (passes(required) && !leastOptionalAddend(wait, required))
    return required;
  const auto cut = std::find_if(llvm::lower_bound(cuts_, required), cuts_.end(), passes);
  if (cut == cuts_.end())
    return std::nullopt;
  const uint64_t end = *cut;

  const auto followsAllBefore = [&](uint64_t index) { return at(index).follows >= index; };
  if (llvm::all_of(llvm::reverse(llvm::seq(wait.begin, end)), followsAllBefore))
    return end;
  const int32_t least = leastOptionalAddend(wait, end).value_or(0);
  const Comparison comparison = wait.condition.comparison;
  const bool needsAll = least > 0 && comparison != Comparison::Ne && comparison != Comparison::Lt &&
                        comparison != Comparison::Le &&
                        !wait.condition.isMetBy(int64_t{valueAfter(end)} - least);
  return needsAll ? std::optional(end) : std::nullopt;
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
