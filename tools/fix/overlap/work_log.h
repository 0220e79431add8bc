// Notes the markers and the pipe work of a few cores of each role, with what that work touches.
#pragma once

#include "interp/engine/observer.h"
#include "tools/fix/overlap/probe_run.h"

namespace ptovm {

class WorkLog final : public Observer {
public:
  struct Piece {
    CodeIndex instruction{};
    Pipe pipe{};
    uint32_t number = 0; ///< Among those of its pipe, from 1.
    uint32_t visitsBefore = 0;
    std::vector<Access> accesses;
  };
  struct CoreLog {
    CoreHistory history; ///< Without its needs.
    std::vector<Piece> pieces;
    WorkCounts issued{};
    std::map<IssueId, size_t> unfinished;
  };

  /// Each visit of a marker notes the values of `registers`.
  WorkLog(const Markers &markers, llvm::ArrayRef<RegisterId> registers)
      : markers_(markers), registers_(registers) {}

  void observe(const Machine &machine, const Event &event) override;
  std::vector<CoreLog> take() && { return std::move(logs_); }

private:
  /// Null for a core that is not followed.
  CoreLog *logOf(CoreId core, CodeIndex instruction);
  void noteIssue(const Machine &machine, CoreId core, const PipeOp &op);

  const Markers &markers_;
  llvm::ArrayRef<RegisterId> registers_;
  std::vector<CoreLog> logs_;
  std::map<CoreId, std::optional<size_t>> logOfCore_; ///< In this launch.
  std::map<CodeIndex, size_t> coresOfRole_;           ///< By the first operation of a core.
};

} // namespace ptovm
