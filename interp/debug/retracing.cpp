#include "interp/debug/retracing.h"

namespace ptovm {
namespace {

class Retracer final : public Probe, private Observer {
public:
  Retracer(const Machine &machine, Observer *other)
      : itinerary(indexOf(machine.coreCount())), other_(other) {}

  Observer *observer() override { return this; }
  bool needsEveryInstruction() const override { return false; }

  bool beforeMove(const RunPoint &point, const Course &course) override {
    const std::optional<Action> action = point.upcoming(course);
    const auto *typed = std::get_if<TypedCode>(&course.kind);
    const bool types = typed && point.time() == course.begin;
    core_ = types || !action ? course.core : action->core;
    beginsDetour_ = types && typed->begin != typed->end;
    wasOnDetour_ = point.isOnDetour(core_);
    instructions_ = point.machine().instructionCount();
    return false;
  }

  bool afterMove(const RunPoint &point, const Move & /*move*/) override {
    CoreItinerary &way = itinerary[core_];
    way.length += point.machine().instructionCount() - instructions_;
    if (beginsDetour_ || (wasOnDetour_ && !point.isOnDetour(core_))) {
      const Core &core = point.machine().core(core_);
      way.jumps.push_back({way.length, core.frame.pc, core.status});
    }
    return false;
  }

  Itinerary itinerary;

private:
  void observe(const Machine &machine, const Event &event) override {
    if (const auto *halt = std::get_if<event::Halted>(&event))
      ++itinerary[halt->origin.core].length;
    if (other_)
      other_->observe(machine, event);
  }

  Observer *other_;
  CoreId core_{};
  bool beginsDetour_ = false;
  bool wasOnDetour_ = false;
  uint64_t instructions_ = 0;
};

} // namespace

Itinerary retrace(const History &history, Observer *observer) {
  Retracer retracer(history.now().machine(), observer);
  history.replay(retracer);
  return std::move(retracer.itinerary);
}

} // namespace ptovm
