// One write to a word that `twait` may compare, and runs of them that can be searched by halves.
#pragma once

#include "interp/check/clock/clock.h"

#include <algorithm>

namespace ptovm {

struct SignalWrite {
  Stamp landing; ///< Whoever knows this knows that the write is in GM.
  bool adds = false;
  int32_t value = 0;
  Knowledge release; ///< What its reader gains.

  // The rest is derived from the writes before it, in the order of this run.
  int32_t valueAfter = 0;
  uint64_t follows = 0;  ///< It is ordered after this many of the signal's first writes.
  Knowledge cumulative;  ///< Its release joined with all of theirs.
  uint64_t series = 0;   ///< The number of the first write of its series.
  int64_t sumBefore = 0; ///< Of the earlier values of its series.
  int32_t least = 0;     ///< Of those values and its own.

  int32_t appliedTo(int32_t before) const {
    return adds ? static_cast<int32_t>(static_cast<uint32_t>(before) + static_cast<uint32_t>(value))
                : value;
  }
  /// For a cached store, a later `dsb` of its core stands in for the `dcci` and `dsb`.
  std::optional<Stamp> fencing() const {
    if (landing.lane != Lane::Flushed)
      return std::nullopt;
    return Stamp{landing.core, Lane::Posted, landing.count};
  }
  template <typename AnyClock>
  bool isLandedFor(const AnyClock &clock) const {
    return clock.knows(landing) || (fencing() && clock.knows(*fencing()));
  }
  /// Whether it moves the word the same way as `previous`, the last write of its core.
  bool keepsDirectionOf(const SignalWrite &previous) const {
    return adds ? (value <=> 0) == (previous.value <=> 0) : value >= previous.value;
  }
};

/// Writes of one core in a row: adds of one sign with no set of any core among them, or rising sets
/// with no add among them. Each releases all that the one before it did.
class SignalSeries {
public:
  /// `history` starts with write number `first`.
  SignalSeries(llvm::ArrayRef<SignalWrite> history, uint64_t first,
               llvm::ArrayRef<uint64_t> numbers)
      : history_(history.data()), first_(first), numbers_(numbers) {}

  bool empty() const { return numbers_.empty(); }
  size_t size() const { return numbers_.size(); }
  const SignalWrite &front() const { return numbered(numbers_.front()); }
  const SignalWrite &back() const { return numbered(numbers_.back()); }
  auto writes() const {
    return llvm::map_range(
        numbers_, [*this](uint64_t number) -> const SignalWrite & { return numbered(number); });
  }
  uint64_t lastNumber() const { return numbers_.back(); }
  int64_t sum() const { return back().sumBefore + back().value - front().sumBefore; }

  /// `holds` must be true for some first writes, and false for the rest.
  template <typename Predicate>
  SignalSeries takeWhile(Predicate holds) const {
    return with(numbers_.take_front(countWhile(holds)));
  }
  template <typename Predicate>
  SignalSeries dropWhile(Predicate holds) const {
    return dropFront(countWhile(holds));
  }
  SignalSeries dropFront(size_t count) const { return with(numbers_.drop_front(count)); }

private:
  const SignalWrite &numbered(uint64_t number) const { return history_[number - first_]; }
  SignalSeries with(llvm::ArrayRef<uint64_t> numbers) const {
    SignalSeries part = *this;
    part.numbers_ = numbers;
    return part;
  }
  template <typename Predicate>
  size_t countWhile(Predicate holds) const {
    const auto holdsAt = [&](uint64_t number) { return holds(numbered(number)); };
    if (empty() || !holds(front()))
      return 0;
    if (holds(back()))
      return size();
    return static_cast<size_t>(std::ranges::partition_point(numbers_, holdsAt) - numbers_.begin());
  }

  const SignalWrite *history_;
  uint64_t first_;
  llvm::ArrayRef<uint64_t> numbers_;
};

} // namespace ptovm
