// The recent writes to one word that `twait` may compare, and the waits that have passed on it.
#pragma once

#include "interp/check/order/loose_ends.h"
#include "interp/check/order/passing_sets.h"
#include "interp/check/report/reporter.h"
#include "interp/state/estimated_bytes.h"

#include <map>

namespace ptovm {

class SignalCell {
public:
  /// Says whether the waiter is ordered after a stamp, going by the waits that still hold.
  using Knows = llvm::function_ref<bool(Stamp)>;

  struct Passage {
    Knowledge gain;
    bool isWeak = false;       ///< An old signal, or one sender of several, was enough.
    bool isOpen = false;       ///< A later write may still refute the gain.
    bool followsWrite = false; ///< Some write to the word is ordered before the wait.
  };

  SignalCell() = default;
  SignalCell(int32_t value, Knowledge origin)
      : inMemory(value), base_(value), origin_(std::move(origin)) {}

  /// What GM held when it last changed, from which the addend of a DMA follows.
  int32_t inMemory = 0;
  bool isUsed = false;  ///< In this launch.
  bool wasUsed = false; ///< In an earlier one.

  /// A write whose effect on the word is not known makes every later wait gain all writes. Reports
  /// the hazards that rested on a wait which this write could have satisfied.
  void write(SignalWrite write, bool isKnown, const Reporter &reporter);
  /// Whoever knows `stamp` is ordered after the wait.
  Passage pass(CodeIndex instruction, Stamp stamp, const Clock &clock, Knows knows,
               Condition condition);

  /// Whether the last wait of the core came after a write to the word.
  bool followsWrite(CoreId core) const { return wasUsed || cursors_.at(core).known > 0; }

  /// The core has changed the word in a way that its history does not show, or that would differ
  /// in another order.
  void unsettle(CoreId core) {
    isUnsettled_ = true;
    cursors_.try_emplace(core);
  }
  /// Notes the cores of a word on which another schedule could let a wait pass sooner, or never.
  void noteLooseEnds(LooseEnds &looseEnds) const;

  /// True also for a wait that has been forgotten.
  bool proves(Stamp wait, Stamp event) const;
  /// Keeps a hazard to report if a later write shows that the wait does not prove its order.
  void suspect(Stamp wait, const Hazard &hazard);
  std::optional<Party> waiterOf(Stamp wait) const;
  int64_t heldBytes() const {
    return estimated_bytes::signalRecord * (1 + std::ssize(writes_) + std::ssize(waits_));
  }
  void describe(Canon &canon) const;

private:
  struct Wait {
    Stamp stamp;
    CodeIndex instruction{};
    Condition condition;
    Clock before;
    uint64_t begin = 0;     ///< The writes below this were ordered before it.
    uint64_t end = 0;       ///< It gained only from writes below this.
    bool contested = false; ///< A write has come since that could have served instead.
    std::vector<Hazard> suspects;
  };
  /// It only saves searching.
  struct Cursor {
    uint64_t known = 0; ///< How many of the first writes the core is known to follow.
    llvm::SmallVector<uint64_t, 1> writes; ///< The numbers of its own.
    std::optional<Stamp> lastWait;
  };

  uint64_t size() const { return first_ + writes_.size(); }
  const SignalWrite &at(uint64_t index) const { return writes_[index - first_]; }
  int32_t valueAfter(uint64_t count) const {
    return count == first_ ? base_ : at(count - 1).valueAfter;
  }
  const Knowledge &knowledgeOf(uint64_t count) const {
    return count == first_ ? origin_ : at(count - 1).cumulative;
  }
  const Wait *findWait(Stamp stamp) const;
  /// Derives what `write` has in common with the earlier writes of its core.
  void continueSeries(SignalWrite &write, Cursor &cursor);
  /// Core by core, the writes with numbers from `begin` to below `end`.
  void forEachSeries(uint64_t begin, uint64_t end,
                     llvm::function_ref<void(SignalSeries)> visit) const;
  /// How many of the first writes take in all that are ordered before the wait.
  uint64_t requiredPrefix(const Wait &wait) const;
  /// At most the least value among the first `end` writes that the wait could have done without.
  /// It is 0 if one of those writes is a set.
  std::optional<int32_t> leastOptionalAddend(const Wait &wait, uint64_t end) const;
  PassingSets setsOf(const Wait &wait) const;
  std::optional<uint64_t> onlyPassingPrefix(const Wait &wait) const;
  bool mayUndoWait(const SignalWrite &write) const;
  void forget();

  int32_t base_ = 0;
  Knowledge origin_;   ///< Of the writes that made `base_`.
  uint64_t first_ = 0; ///< How many writes have been folded into the base.
  std::vector<SignalWrite> writes_;
  uint64_t orderedFrom_ = 0;   ///< From here on, each write follows all before it.
  uint64_t alikeFrom_ = 0;     ///< From here on, all writes add, or all set.
  std::vector<uint64_t> cuts_; ///< Each count of first writes that all later ones follow.
  bool opaque_ = false;
  uint64_t gainedBelow_ = 0;   ///< No wait has gained from the writes from here on.
  bool awaitsOnlyMore_ = true; ///< A higher value would have let each wait pass too.
  bool isUnsettled_ = false;
  std::map<CoreId, Cursor> cursors_;
  std::vector<Wait> waits_; ///< Oldest first.
};

} // namespace ptovm
