// The choices that a pass of the search has still to follow, newest first. It keeps snapshots only
// for the newest states; an older one costs a few bytes, however many choices it has.
#pragma once

#include "interp/explore/state_graph.h"
#include "interp/explore/workers.h"

namespace ptovm {

using Snapshot = std::shared_ptr<const Position>;

struct Branch {
  StateId from{};
  Choice choice;
  Snapshot snapshot;
};

class Frontier {
public:
  /// Makes a state's position again. Several threads call it at once.
  using Retrace = llvm::function_ref<Position(StateId)>;

  explicit Frontier(size_t mostSnapshots) : mostSnapshots_(mostSnapshots) {}

  /// In branches.
  size_t size() const { return size_; }
  /// `choices` are all those of the snapshot. The first will be taken first.
  void add(StateId state, Snapshot snapshot, std::vector<Choice> choices);
  /// One more way out of a state, which its position does not list.
  void addVariant(Branch branch);
  /// The newest `count` branches, oldest first.
  std::vector<Branch> take(size_t count, Workers &workers, Retrace retrace);

private:
  struct Fork {
    StateId state{};
    uint32_t left = 0; ///< The last so many of `choices` are still to come.
    bool isVariant = false;
    Snapshot snapshot;           ///< Null once it is given up.
    std::vector<Choice> choices; ///< Given up with the snapshot, unless it is a variant.
  };

  void push(Fork fork);

  std::vector<Fork> forks_;
  size_t size_ = 0;
  size_t mostSnapshots_;
  size_t firstSnapshot_ = 0; ///< The forks below it have given theirs up.
};

} // namespace ptovm
