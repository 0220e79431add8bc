#include "interp/explore/frontier.h"

#include <algorithm>

namespace ptovm {

void Frontier::add(StateId state, Snapshot snapshot, std::vector<Choice> choices) {
  if (const auto count = static_cast<uint32_t>(choices.size()); count > 0)
    push({state, count, false, std::move(snapshot), std::move(choices)});
}

void Frontier::addVariant(Branch branch) {
  push({branch.from, 1, true, std::move(branch.snapshot), {branch.choice}});
}

void Frontier::push(Fork fork) {
  size_ += fork.left;
  forks_.push_back(std::move(fork));
  while (forks_.size() - firstSnapshot_ > mostSnapshots_) {
    Fork &oldest = forks_[firstSnapshot_++];
    oldest.snapshot.reset();
    if (!oldest.isVariant)
      oldest.choices = std::vector<Choice>();
  }
}

std::vector<Branch> Frontier::take(size_t count, Workers &workers, Retrace retrace) {
  size_t first = forks_.size();
  for (size_t covered = 0; covered < count;)
    covered += forks_[--first].left;
  workers.run(firstSnapshot_ - std::min(first, firstSnapshot_), [&](size_t index) {
    Fork &fork = forks_[first + index];
    fork.snapshot = std::make_shared<const Position>(retrace(fork.state));
    if (!fork.isVariant)
      fork.choices = fork.snapshot->choices();
  });
  firstSnapshot_ = std::min(first, firstSnapshot_);

  std::vector<Branch> branches(count);
  for (Branch &branch : llvm::reverse(branches)) {
    Fork &fork = forks_.back();
    branch = {fork.state, fork.choices[fork.choices.size() - fork.left], fork.snapshot};
    if (--fork.left == 0)
      forks_.pop_back();
  }
  size_ -= count;
  return branches;
}

} // namespace ptovm
