#include "interp/timing/model/critical_path.h"

namespace ptovm {
namespace {

constexpr uint32_t leastLinksBetweenFolds = 256;

} // namespace

struct CriticalPath::Link {
  Link *before = nullptr;
  uint32_t holders = 1; ///< Paths and later links.
  uint32_t linksUntilFold = leastLinksBetweenFolds;
  Key key;
  Cycles cycles = 0;
  std::unique_ptr<Sums> folded; ///< Of the links that it has taken in.

  void takeIn(Link &other) {
    if (!folded || (other.folded && other.folded->size() > folded->size()))
      std::swap(folded, other.folded);
    if (!folded)
      folded = std::make_unique<Sums>();
    if (other.folded)
      for (const auto &[otherKey, sum] : *other.folded)
        (*folded)[otherKey] += sum;
    (*folded)[other.key] += other.cycles;
  }
};

CriticalPath::CriticalPath(const CriticalPath &other) : last_(other.last_) {
  if (last_ != nullptr)
    ++last_->holders;
}

void CriticalPath::release() {
  for (Link *link = last_; link != nullptr && --link->holders == 0;)
    delete std::exchange(link, link->before);
}

void CriticalPath::extend(Key key, Cycles cycles) {
  if (cycles == 0)
    return;
  if (last_ != nullptr && last_->holders == 1 && last_->key == key) {
    last_->cycles += cycles;
    return;
  }
  const uint32_t left = last_ != nullptr ? last_->linksUntilFold - 1 : leastLinksBetweenFolds;
  last_ = new Link{.before = last_, .linksUntilFold = left, .key = key, .cycles = cycles};
  if (left == 0)
    fold();
}

void CriticalPath::fold() {
  uint32_t length = 0;
  for (Link *link = last_; link != nullptr; link = link->before, ++length)
    while (link->before != nullptr && link->before->holders == 1) {
      const std::unique_ptr<Link> earlier(link->before);
      link->takeIn(*earlier);
      link->before = earlier->before;
    }
  last_->linksUntilFold = leastLinksBetweenFolds + length;
}

CriticalPath::Sums CriticalPath::sums() const {
  Sums all;
  for (const Link *link = last_; link != nullptr; link = link->before) {
    all[link->key] += link->cycles;
    if (link->folded)
      for (const auto &[key, sum] : *link->folded)
        all[key] += sum;
  }
  return all;
}

} // namespace ptovm
