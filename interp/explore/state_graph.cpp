#include "interp/explore/state_graph.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

std::optional<StateId> StateGraph::find(const Digest &digest) const {
  const auto found = ids_.find(digest);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

StateId StateGraph::add(const Digest &digest, StateId parent, const Choice &choice, bool isEnd) {
  const StateId id = states_.add({choice, parent, isEnd});
  ids_.emplace(digest, id);
  return id;
}

std::vector<Choice> StateGraph::pathTo(StateId state) const {
  std::vector<Choice> path;
  for (; state != StateId{}; state = states_[state].parent)
    path.push_back(states_[state].choice);
  std::reverse(path.begin(), path.end());
  return path;
}

bool StateGraph::hasEndlessState() {
  std::vector<bool> canEnd(size());
  std::vector<StateId> open;
  const auto reach = [&](StateId state) {
    if (!canEnd[indexOf(state)])
      open.push_back(state);
    canEnd[indexOf(state)] = true;
  };
  for (const StateId state : IdRange(states_.nextId()))
    if (states_[state].isEnd)
      reach(state);

  llvm::sort(edges_);
  while (!open.empty()) {
    const StateId state = open.back();
    open.pop_back();
    for (auto edge = llvm::lower_bound(edges_, std::pair(state, StateId{}));
         edge != edges_.end() && edge->first == state; ++edge)
      reach(edge->second);
  }
  return llvm::is_contained(canEnd, false);
}

} // namespace ptovm
