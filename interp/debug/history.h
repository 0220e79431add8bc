// The past of a debugged run: one log entry for each command, and checkpoints that thin out with
// age. Any earlier state is the replay of the log from the checkpoint before it, so memory grows
// with the logarithm of the run's length, and going back takes time in step with the distance.
#pragma once

#include "interp/debug/run_point.h"

namespace ptovm {

/// What a search of the past looks for. It is shown one stretch after another, the newest first,
/// and each stretch forwards. A move is a hit if either function says so.
class Probe {
public:
  virtual ~Probe() = default;
  virtual void beginStretch(const RunPoint &) {}
  virtual bool beforeMove(const RunPoint &, const Course &) { return false; }
  virtual bool afterMove(const RunPoint &, const Move &) { return false; }
  virtual Observer *observer() { return nullptr; }
  /// False if the probe can do without seeing each register instruction, which is much faster.
  virtual bool needsEveryInstruction() const { return true; }
};

class History {
public:
  explicit History(RunPoint first);

  const RunPoint &now() const { return now_; }
  /// The course that led to the present; null at the start.
  const Course *course() const { return log_.empty() ? nullptr : &log_.back(); }
  llvm::ArrayRef<Course> log() const { return log_; }
  size_t checkpointCount() const { return checkpoints_.size(); }

  /// Sets the course of the moves from now on, and forgets the last one if it made none. Throws a
  /// `limit` fault if the log has no room for it.
  void setCourse(Course course);
  /// Says whose steps the moves of a `Scheduled` course count as.
  void attributeCourse(CoreId core) { log_.back().core = core; }
  Move advance(uint32_t budget, Observers observers);

  /// Goes back to an earlier time and forgets what followed it.
  void rewind(Time time);

  struct Hit {
    Time time;   ///< Just before the move.
    CoreId core; ///< Of the course that made it.
  };
  /// Hit number `count`, from 1, going backwards from `end`. Empty if there are fewer, or if
  /// `interrupted` says to give up.
  std::optional<Hit> searchBack(Probe &probe, Time end, uint64_t count,
                                llvm::function_ref<bool()> interrupted) const;

  /// Shows the probe the whole past, as one stretch.
  void replay(Probe &probe) const;

private:
  const Course &courseFrom(Time time) const;
  /// Replays from a checkpoint up to `end`, until `onHit` returns false.
  void scan(const RunPoint &from, Time end, Probe &probe, llvm::function_ref<bool()> interrupted,
            llvm::function_ref<bool(Hit)> onHit) const;
  void keepCheckpoint();
  void dropLastCourse();
  /// What the limit on memory leaves for checkpoints.
  int64_t room() const;

  RunPoint now_;
  std::vector<Course> log_;
  int64_t logBytes_ = 0;
  std::vector<RunPoint> checkpoints_; ///< Oldest first; the start is always there.
};

} // namespace ptovm
