// A finding names source lines, and a line in a loop has many slices. This picks those that met.
#pragma once

#include "interp/check/checker.h"
#include "interp/timing/views/trace.h"

namespace ptovm {

/// Whether they have one code and the same lines, however often each has been met.
bool isSameFinding(const Diagnostic &a, const Diagnostic &b);

/// When a step took effect in the machine, and on which bytes.
struct StepEffect {
  static constexpr uint64_t never = UINT64_MAX;

  uint64_t happened = never; ///< In events.
  llvm::SmallVector<std::pair<Buffer, ByteRange>, 2> touched;

  void touch(Buffer buffer, ByteRange bytes);
};

class FindingPlacer {
public:
  /// The checker must see each event before this does. May be null.
  explicit FindingPlacer(const Checker *checker) : checker_(checker) {}

  void noteEvent(Cycles now);
  uint64_t eventCount() const { return events_; }
  /// For each slice in turn.
  void add(StepEffect effect) { effects_.add(std::move(effect)); }

  /// A spot for each site that the trace holds.
  std::vector<LaneSpan> place(const Diagnostic &finding, const Trace &trace,
                              const Machine &machine) const;

private:
  struct Moment {
    uint64_t event = StepEffect::never;
    Cycles time = 0;
  };

  Moment whenMet(const Diagnostic &finding, const Trace &trace) const;
  bool shareBytes(SliceId a, SliceId b) const;
  std::vector<SliceId> findCandidates(const Site &site, uint64_t when, const Trace &trace,
                                      const Machine &machine) const;

  const Checker *checker_;
  uint64_t events_ = 0;
  IdVector<SliceId, StepEffect> effects_;
  std::vector<Moment> metAt_; ///< For each of the checker's findings.
};

} // namespace ptovm
