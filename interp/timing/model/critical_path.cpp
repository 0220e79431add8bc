#include "interp/timing/model/critical_path.h"

namespace ptovm {
namespace {

constexpr uint32_t leastLinksBetweenFolds = 8;

} // namespace

void CriticalPath::Link::add(Key key, Cycles cycles) {
  for (auto &[known, sum] : recent)
    if (known == key) {
      sum += cycles;
      return;
    }
  if (recent.size() < recent.capacity())
    recent.emplace_back(key, cycles);
  else
    older[key] += cycles;
}

void CriticalPath::destroy(Link *link) {
  do
    delete std::exchange(link, link->before);
  while (link != nullptr && --link->holders == 0);
}

void CriticalPath::extend(Key key, Cycles cycles) {
  if (cycles == 0)
    return;
  if (last_ == nullptr || last_->holders > 1) {
    const uint32_t left = last_ != nullptr ? last_->linksUntilFold - 1 : leastLinksBetweenFolds;
    last_ = new Link{.before = last_, .linksUntilFold = left, .older = Sums()};
    if (left == 0)
      fold();
  }
  last_->add(key, cycles);
}

void CriticalPath::fold() {
  uint32_t length = 0;
  for (Link *link = last_; link != nullptr; link = link->before, ++length)
    while (link->before != nullptr && link->before->holders == 1) {
      const std::unique_ptr<Link> earlier(link->before);
      link->before = earlier->before;
      if (earlier->older.size() > link->older.size())
        link->older.swap(earlier->older);
      for (const auto &[key, sum] : earlier->older)
        link->add(key, sum);
      for (const auto &[key, sum] : earlier->recent)
        link->add(key, sum);
    }
  last_->linksUntilFold = leastLinksBetweenFolds + length;
}

CriticalPath::Sums CriticalPath::sums() const {
  Sums all;
  for (const Link *link = last_; link != nullptr; link = link->before) {
    for (const auto &[key, sum] : link->recent)
      all[key] += sum;
    for (const auto &[key, sum] : link->older)
      all[key] += sum;
  }
  return all;
}

} // namespace ptovm
