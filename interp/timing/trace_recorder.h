// Turns the events of a run into slices and the dependencies between them. It knows no rule of the
// machine: each edge between lanes is one that an event names.
#pragma once

#include "interp/timing/finding_placer.h"
#include "interp/timing/slice_graph.h"

namespace ptovm {

class TraceRecorder : public Observer {
public:
  static constexpr size_t defaultSliceLimit = 200'000;

  explicit TraceRecorder(size_t sliceLimit = defaultSliceLimit) : sliceLimit_(sliceLimit) {}

  /// Lets a finding in a loop be marked on the round in which it was first met. May be null.
  void follow(const Checker *checker) { placer_.follow(checker); }
  bool wantsDependencies() const override { return !isCut_; }
  void observe(const Machine &machine, const Event &event) override;
  Trace finish(const Machine &machine, const Diagnostics &findings) const;

private:
  struct CoreTrack {
    /// The slice of the instruction being issued, until one of its steps takes it over.
    std::optional<SliceId> fresh;
    std::optional<SliceId> lastPoll;
  };

  SliceId scalarStep(const Machine &machine, Origin origin, Slice::Kind kind, Duration cost);
  void noteIssue(const Machine &machine, Origin origin);
  void noteAccess(const Machine &machine, const event::ScalarAccess &access);
  void noteSources(const Machine &machine, SliceId reader, GmAddress address,
                   llvm::ArrayRef<WriteId> sources);
  void noteCacheCommand(const Machine &machine, const event::CacheCommand &command);
  void noteDrain(const Machine &machine, const event::PipesDrained &drain);
  void noteEnqueued(const Machine &machine, const event::Enqueued &queued);
  void noteCompleted(const Machine &machine, const event::Completed &completion);
  void noteHappened(SliceId slice);

  size_t sliceLimit_;
  bool isCut_ = false;
  CostModel costs_;
  SliceGraph graph_;
  FindingPlacer placer_;
  std::map<CoreId, CoreTrack> tracks_;
  std::map<OpName, SliceId> sliceOfOp_;
  std::map<WriteId, SliceId> sliceOfWrite_;
};

} // namespace ptovm
