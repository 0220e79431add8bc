// Alarms in the order of their times, and of their setting. Nearly all are for the next few
// thousand cycles, so those hang on a wheel that has a slot for each cycle.
#pragma once

#include "interp/timing/costs/card_costs.h"

#include <bit>
#include <deque>
#include <map>

namespace ptovm {

template <typename Alarm>
class AlarmQueue {
public:
  bool empty() const { return onWheel_ == 0 && later_.empty(); }
  /// Of the last alarm that was taken.
  Cycles now() const { return now_; }

  /// Returns it, to be filled in.
  Alarm &add(Cycles time) {
    Node &node = spare_ != nullptr ? *std::exchange(spare_, spare_->next) : nodes_.emplace_back();
    if (time - now_ < slotCount)
      hang(node, time);
    else
      later_.emplace(time, &node);
    return node.alarm;
  }

  Alarm take() {
    now_ = onWheel_ > 0 ? nextOnWheel() : later_.begin()->first;
    for (; !later_.empty() && later_.begin()->first - now_ < slotCount;
         later_.erase(later_.begin()))
      hang(*later_.begin()->second, later_.begin()->first);
    const size_t slot = slotOf(now_);
    Node &node = *std::exchange(slots_[slot].first, slots_[slot].first->next);
    if (node.next == nullptr)
      used_[slot / 64] &= ~(uint64_t{1} << slot % 64);
    --onWheel_;
    node.next = std::exchange(spare_, &node);
    return std::move(node.alarm);
  }

private:
  static constexpr Cycles slotCount = 4096;

  struct Node {
    Alarm alarm;
    Node *next = nullptr;
  };
  struct Slot {
    Node *first = nullptr;
    Node *last = nullptr;
  };

  static size_t slotOf(Cycles time) { return static_cast<size_t>(time) % slotCount; }

  void hang(Node &node, Cycles time) {
    const size_t slot = slotOf(time);
    node.next = nullptr;
    (slots_[slot].first != nullptr ? slots_[slot].last->next : slots_[slot].first) = &node;
    slots_[slot].last = &node;
    used_[slot / 64] |= uint64_t{1} << slot % 64;
    ++onWheel_;
  }

  Cycles nextOnWheel() const {
    for (Cycles time = now_;; time += 64 - time % 64)
      if (const uint64_t ahead = used_[slotOf(time) / 64] >> time % 64; ahead != 0)
        return time + std::countr_zero(ahead);
  }

  Cycles now_ = 0;
  std::vector<Slot> slots_{slotCount};
  std::array<uint64_t, slotCount / 64> used_{};
  size_t onWheel_ = 0;
  std::multimap<Cycles, Node *> later_;
  std::deque<Node> nodes_;
  Node *spare_ = nullptr;
};

} // namespace ptovm
