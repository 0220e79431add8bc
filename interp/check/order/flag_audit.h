// The discipline of one core's pipe flags and mutexes, judged in program order.
#pragma once

#include "interp/check/clock/canon.h"
#include "interp/check/report/findings.h"

namespace ptovm {

class FlagAudit {
public:
  /// An earlier program has left it raised.
  void inherit(PipeFlag flag) { inherited_.push_back(flag); }
  void issue() { innerLoads_ = 0; }
  void enqueue(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op);
  void reportLeftovers(const Machine &machine, Findings &findings, CoreId core) const;
  void describe(Canon &canon) const;

private:
  /// A flag whose sets and waits do not pair up yet.
  struct OpenFlag {
    PipeFlag flag;
    int64_t balance = 0; ///< Sets less waits.
    CodeIndex last{};    ///< The latest instruction that moved the balance away from zero.
    bool inner = false;
  };
  struct HeldMutex {
    BufferMutex mutex;
    Pipe pipe{};
    CodeIndex get{};
    uint64_t times = 1; ///< That this instruction has taken it.
  };

  Unmatched unawaited(const OpenFlag &raised) const;
  void useFlag(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op);
  /// Returns whether the operation is a wait that takes an inherited flag.
  bool meetsInherited(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op);
  void useMutex(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op);
  void reserveTransferFlags(const Machine &machine, Findings &findings, CoreId core,
                            const PipeOp &op);
  static void reportTaken(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op,
                          const OpenFlag &open);

  llvm::SmallVector<OpenFlag, 4> open_;
  llvm::SmallVector<HeldMutex, 0> held_;
  llvm::SmallVector<PipeFlag, 0> inherited_;
  uint8_t innerLoads_ = 0; ///< Of the current instruction, counted up to two.
};

} // namespace ptovm
