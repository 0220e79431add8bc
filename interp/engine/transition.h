// One action under way on one core: the rules of the machine, as changes to its state. The members
// are defined in the files that the comments below name.
#pragma once

#include "interp/engine/machine.h"
#include "interp/engine/operands.h"
#include "interp/semantics/execution.h"

namespace ptovm {

class Crew;
class ValueJob;

class Transition final : public Storage {
public:
  Transition(Machine &whole, CoreId id, Observers observers)
      : machine(whole), program(whole.program()), core(whole.cores_[id].edit()), machine_(whole),
        observers_(observers) {
    if (whole.ledgers_)
      takeUpLedgers();
  }

  const Machine &machine;
  const Program &program;
  Core &core;

  OperandReader operands() const { return {program, machine.memory(), core}; }
  Origin origin() const { return {core.id, core.frame.pc, inner_}; }
  template <typename Happening>
  void emit(const Happening &happening) const {
    if (!observers_.empty())
      machine.announce(happening, observers_);
  }
  /// The fault as a finding, at the instruction and pipe that were at work.
  Diagnostic locate(const Fault &fault) const;
  /// Wakes the parked cores whose bytes the action has changed.
  void finish();

  std::byte *scratch(Buffer buffer, int64_t size) override;
  GlobalMemory &globalMemory() override { return machine_.memory_; }
  void noteGmAccess(Buffer buffer, ByteRange range, bool written) override;
  void setRegister(RegisterId reg, Scalar value) override;
  VectorRegisters &vectorRegisters() override { return core.vectorRegisters; }
  void print(std::string line) override;
  CoreId owner() const override { return core.id; }
  Traps traps() const { return machine_.options_.traps; }

  // turn.cpp
  bool takeTurn(uint32_t budget, bool isLastPiece);
  void halt();

  // cache_access.cpp
  Scalar cachedLoad(GmAddress address, ElementType type);
  void cachedStore(GmAddress address, Scalar value);
  void preload(GmAddress address);
  Scalar bypassLoad(GmAddress address, ElementType type);
  void bypassStore(GmAddress address, Scalar value);
  void postAddend(GmAddress address, Scalar value);
  Scalar updateAtomically(GmAddress address, ElementType type,
                          llvm::function_ref<Scalar(Scalar)> update);
  void cleanLine(GmAddress address);
  void emptyCache(bool discards, bool atExit);
  void evict(GmAddress line);
  void land(IssueId id);
  /// The value that was just polled compares true.
  void passSignal(event::SignalPassed pass);

  // pipes.cpp
  void complete(IssueId id);

  // spin.cpp
  /// Waits until these bytes change.
  void parkOn(GmAddress address, int64_t size);
  void unpark(Core &sleeper);

private:
  void takeUpLedgers();

  Core &editOther(CoreId id);

  // turn.cpp
  void stepInstruction();
  void plan();
  void take(Step step);

  // scalar_loop.cpp
  /// Returns the budget that is left.
  uint32_t runRegisterInstructions(uint32_t budget);
  void accessPrivateMemory(const Decoded &access);

  // cache_access.cpp
  void admit(GmAddress address, ElementType type);
  std::pair<CacheLine &, bool> fill(GmAddress address);
  void removeLine(GmAddress line, bool evicted, bool discards);
  IssueId post(PostedWrite write);
  /// Makes the event only if something takes it.
  void report(event::ScalarAccess::Kind kind, GmAddress address, Scalar value, bool hit = false,
              IssueId posted = {}, Scalar previous = {});

  // pipes.cpp
  void enqueue(PipeOp op);
  void work(const PipeOp &op, Footprint *footprint);
  /// Returns its effort.
  uint64_t carryOut(Execution &execution, const PipeOp &op, Footprint *footprint) const;
  /// Returns false if the work is still to be done.
  bool handOver(Crew &crew, const PipeOp &op, Footprint *footprint);
  /// Returns what released it.
  llvm::ArrayRef<OpName> perform(const PipeOp &op, Footprint *footprint);
  void flipUnitFlags(const PipeOp &op, UnitBlocks blocks);

  // cross_core.cpp
  void arrive(const PipeOp &set);
  void signal(const PipeOp &set, llvm::ArrayRef<CoreId> senders, llvm::ArrayRef<CoreId> receivers,
              size_t counter);

  // spin.cpp
  void lookForSpin();
  void watch(GmAddress address, int64_t size);
  void park();
  bool watchesHold(const Core &sleeper) const;

  Machine &machine_;
  Observers observers_;
  /// Both are null unless the machine keeps ledgers.
  ReleaseLedger *releases_ = nullptr;
  WriteLedger *writes_ = nullptr;
  ValueJob *job_ = nullptr; ///< While work claims its bytes.
  bool inner_ = false;
  std::optional<std::pair<CodeIndex, Pipe>> faultSite_;
  llvm::SmallVector<CoreId, 2> disturbed_;
};

} // namespace ptovm
