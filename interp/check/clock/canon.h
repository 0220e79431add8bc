// Hashes the checker's state so that counts matter only through their order.
//
// Every part describes itself twice. The first pass collects the stamps that some record still
// holds. In the second, a count stands for how many of those it has reached, so a loop that leaves
// the same order behind gives the same digest.
#pragma once

#include "interp/check/clock/clock.h"
#include "interp/state/hasher.h"

#include <vector>

namespace ptovm {

class Canon {
public:
  static void hash(Hasher &hasher, llvm::function_ref<void(Canon &)> describe);

  template <typename... Values>
  void add(const Values &...values) {
    if (hasher_)
      hasher_->add(values...);
  }
  /// An event that a clock may later be asked about.
  void stamp(Stamp stamp);
  void signal(const SignalId &signal);
  void clock(const Clock &clock);
  void knowledge(const Knowledge &knowledge) { knowledgeBesides(knowledge, std::nullopt); }
  /// Describes one member of a collection whose order means nothing. What it describes must say
  /// which collection that is.
  void unordered(llvm::function_ref<void()> describe);

private:
  using LaneStamps = std::array<std::vector<Count>, indexOf(Lane::Scalar) + 1>;

  /// How many of the collected stamps of the lane `count` has reached.
  uint32_t ordinalOf(CoreId core, Lane lane, Count count) const;
  void coreClock(CoreId core, const CoreClock &clock);
  void tree(const ClockTree &tree, std::optional<CoreId> skipped);
  void knowledgeBesides(const Knowledge &knowledge, std::optional<CoreId> skipped);

  std::vector<LaneStamps> stamps_; ///< For each core.
  Hasher *hasher_ = nullptr;       ///< Null in the first pass.
  Digest unorderedSum_;
};

} // namespace ptovm
