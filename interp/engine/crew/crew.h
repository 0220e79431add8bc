// Lets other host threads compute the values of pipe work.
//
// The machine still takes one action at a time. It runs such work without values, which claims its
// bytes, raises its faults and gives its footprint. A thread then runs it again for the values
// alone. Whatever uses those bytes first waits for it, so no result shows the number of threads.
#pragma once

#include "interp/engine/crew/host_threads.h"
#include "interp/engine/crew/job_queue.h"
#include "interp/engine/machine.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace ptovm {

/// The machine has it from its construction to its destruction, and must not move meanwhile.
class Crew final : public PendingWork {
public:
  Crew(Machine &machine, HostThreads threads);
  Crew(const Crew &) = delete;
  Crew &operator=(const Crew &) = delete;
  ~Crew();

  /// The job to claim the work's bytes for, or null if the caller is to do all of the work.
  ValueJob *offer(CoreId core, const std::shared_ptr<const Work> &work);
  /// Hands over the job that was last offered. `accesses` are those in GM.
  void submit(ValueJob &job, llvm::ArrayRef<Access> accesses, uint64_t effort);
  /// The instruction looks at values, so it is offered no more.
  void refuse(const Work &work) { pasts_[work.instruction].isRefused = true; }
  /// Calls `carryOut`, which does all of the work and returns its effort.
  void doInPlace(CoreId core, const Work &work, llvm::function_ref<uint64_t()> carryOut);

  void await(Buffer buffer, ByteRange bytes, bool writes) override;
  void await(CoreId core) override;
  void awaitAll() override;

private:
  struct Claim {
    ByteRange bounds;
    Ticket ticket{};
    CoreId core{};
    Region region;
  };
  /// What earlier executions of an instruction have shown.
  struct Record {
    uint64_t effort = 0; ///< Of the last large one in place.
    bool isRefused = false;
  };
  struct Claims {
    std::deque<Claim> reads;
    std::deque<Claim> writes;
  };

  void dropFinished(std::deque<Claim> &claims) const;
  /// The jobs of `exempt` run in order anyway.
  void awaitConflicts(Buffer buffer, const Region &region, bool writes,
                      std::optional<CoreId> exempt);

  Machine &machine_;
  HostThreads threads_;
  uint64_t offeredEffort_ = 0;
  std::optional<JobQueue> queue_; ///< Only once the run has shown that it is worth threads.
  /// The semantics keep arrays for each thread, so it cannot help while it is inside them.
  bool helps_ = true;
  llvm::DenseMap<const Instruction *, Record> pasts_;
  std::map<Buffer, Claims> claims_;
};

} // namespace ptovm
