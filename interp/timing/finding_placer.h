// A finding names source lines, and a line in a loop has many slices. This picks those that met.
#pragma once

#include "interp/check/checker.h"
#include "interp/timing/trace.h"

namespace ptovm {

/// Whether they have one code and the same lines, however often each has been met.
bool isSameFinding(const Diagnostic &a, const Diagnostic &b);

class FindingPlacer {
public:
  /// It must see each event before this does. May be null.
  void follow(const Checker *checker) { checker_ = checker; }

  /// Once for each event, before the notes about it.
  void beginEvent();
  void noteHappened(SliceId slice) { factsOf(slice).happened = events_; }
  void notePending(SliceId slice) { factsOf(slice).happened = never; }
  void noteTouched(SliceId slice, Buffer buffer, ByteRange bytes);

  /// A slice for each site that the trace holds.
  std::vector<SliceId> place(const Diagnostic &finding, const Trace &trace,
                             const Machine &machine) const;

private:
  static constexpr uint64_t never = UINT64_MAX;

  struct SliceFacts {
    uint64_t happened = never; ///< In events.
    llvm::SmallVector<std::pair<Buffer, ByteRange>, 2> touched;
  };

  SliceFacts &factsOf(SliceId slice);
  uint64_t whenMet(const Diagnostic &finding) const;
  bool shareBytes(SliceId a, SliceId b) const;
  std::vector<SliceId> findCandidates(const Site &site, uint64_t when, const Trace &trace,
                                      const Machine &machine) const;

  const Checker *checker_ = nullptr;
  uint64_t events_ = 0;
  IdVector<SliceId, SliceFacts> facts_;
  std::vector<uint64_t> metAt_; ///< In events, for each of the checker's findings.
};

} // namespace ptovm
