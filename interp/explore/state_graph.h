// The states that one pass of the search has met, and the choices between them. It holds no
// snapshots: a state can be made again from the choices that first led to it.
#pragma once

#include "interp/explore/position.h"

#include <unordered_map>

namespace ptovm {

/// The start is 0.
enum class StateId : uint32_t {};

class StateGraph {
public:
  size_t size() const { return states_.size(); }
  std::optional<StateId> find(const Digest &digest) const;

  /// `parent` and `choice` do not count for the start.
  StateId add(const Digest &digest, StateId parent, const Choice &choice, bool isEnd);
  void connect(StateId from, StateId to) { edges_.emplace_back(to, from); }

  /// The choices from the start.
  std::vector<Choice> pathTo(StateId state) const;
  /// Whether from some state no end can be reached. Only for a graph that is whole.
  bool hasEndlessState();

private:
  struct State {
    Choice choice;
    StateId parent{};
    bool isEnd = false;
  };
  struct DigestHash {
    size_t operator()(const Digest &digest) const noexcept { return digest.low; }
  };

  IdVector<StateId, State> states_;
  std::unordered_map<Digest, StateId, DigestHash> ids_;
  std::vector<std::pair<StateId, StateId>> edges_; ///< Reversed: target, then source.
};

} // namespace ptovm
