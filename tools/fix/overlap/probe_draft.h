// A draft with a marker at each spot where half of a flag could go. Once it is assembled, its
// markers show what those spots become: under which branches they lie, and how often they are
// copied.
#pragma once

#include "tools/fix/draft.h"

namespace ptovm {

enum class SpotId : uint32_t {};
/// For each instruction of the assembled probe, the spot that it marks.
using Markers = IdVector<CodeIndex, std::optional<SpotId>>;

class ProbeDraft {
public:
  struct Spot {
    LineId anchor{};
    Insertion::Place side{};
  };

  /// `module` was assembled from the draft as it stands. Only the files that `mayEdit` get markers.
  ProbeDraft(const Draft &draft, const Module &module, llvm::function_ref<bool(FileId)> mayEdit);

  const Draft &draft() const { return marked_; }
  /// Of the draft without markers. None if there would be too many.
  const IdVector<SpotId, Spot> &spots() const { return spots_; }
  /// `module` was assembled from `draft()`.
  Markers markersIn(const Module &module) const;

private:
  Draft marked_;
  LineId firstMarker_;
  IdVector<SpotId, Spot> spots_;
};

} // namespace ptovm
