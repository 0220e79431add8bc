// Turns the events of a run into slices and the dependencies between them.
#pragma once

#include "interp/timing/finding_placer.h"
#include "interp/timing/signal_tracker.h"
#include "interp/timing/slice_graph.h"

#include <deque>

namespace ptovm {

class TraceRecorder : public Observer {
public:
  static constexpr size_t defaultSliceLimit = 200'000;

  explicit TraceRecorder(size_t sliceLimit = defaultSliceLimit) : sliceLimit_(sliceLimit) {}

  /// Lets a finding in a loop be marked on the round in which it was first met. May be null.
  void follow(const Checker *checker) { placer_.follow(checker); }
  void observe(const Machine &machine, const Event &event) override;
  Trace finish(const Machine &machine, const Diagnostics &findings) const;

private:
  struct CoreTrack {
    /// The slice of the instruction being issued, until one of its steps takes it over.
    std::optional<SliceId> fresh;
    std::optional<SliceId> lastPoll;
    std::optional<SliceId> lastUnitFlagUser;
    std::map<IssueId, SliceId> queued;
    std::map<size_t, std::deque<SliceId>> flagSets;
    std::map<uint8_t, SliceId> releases;
    std::map<std::pair<CrossMode, uint8_t>, std::deque<SliceId>> crossSets;
    std::map<size_t, std::deque<std::vector<SliceId>>> crossSignals;
  };

  SliceId scalarStep(const Machine &machine, CoreId core, CodeIndex instruction, Slice::Kind kind,
                     int64_t cost);
  void noteIssue(const Machine &machine, Origin origin);
  void noteAccess(const Machine &machine, const event::ScalarAccess &access);
  void noteDrain(const Machine &machine, Origin origin);
  void noteEnqueued(const Machine &machine, const event::Enqueued &queued);
  void noteCompleted(const event::Completed &completion);
  void noteCrossSignal(const event::CrossSignalled &signal);
  void noteHappened(SliceId slice);

  size_t sliceLimit_;
  SliceGraph graph_;
  SignalTracker signals_;
  std::map<CoreId, CoreTrack> tracks_;
  bool isCut_ = false;

  FindingPlacer placer_;
};

} // namespace ptovm
