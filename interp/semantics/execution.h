// The one way in which the semantics of a pipe instruction reach operands and memory. Each request
// is checked against its bounds and recorded, so a footprint cannot fall out of step with the code.
#pragma once

#include "interp/kernels/block.h"
#include "interp/semantics/footprint.h"
#include "interp/semantics/library_call.h"
#include "interp/semantics/transfer.h"
#include "interp/state/fault.h"
#include "interp/state/global_memory.h"
#include "interp/state/pipe_op.h"

namespace ptovm {

/// What it takes to compute an instruction's values.
class WorkBytes {
public:
  /// The first byte of a scratchpad of which `size` bytes are needed.
  virtual std::byte *scratch(Buffer buffer, int64_t size) = 0;
  virtual GmPages &pages() = 0;
  /// The core whose pipe does the work.
  virtual CoreId owner() const = 0;

protected:
  ~WorkBytes() = default;
};

/// The parts of the machine that an instruction can reach as it completes.
class Storage : public WorkBytes {
public:
  GmPages &pages() final { return globalMemory(); }
  virtual GlobalMemory &globalMemory() = 0;
  /// Told the bounds of each access to GM, before it happens.
  virtual void noteGmAccess(Buffer buffer, ByteRange range, bool written) = 0;
  virtual void setRegister(RegisterId reg, Scalar value) = 0;
  virtual VectorRegisters &vectorRegisters() = 0;
  virtual void print(std::string line) = 0;

protected:
  ~Storage() = default;
};

/// When the values of an instruction are computed.
enum class Computing : uint8_t {
  Now,
  Later, ///< By another thread. Semantics that cannot wait throw `ValuesNeeded`.
  Never, ///< Only the footprint matters.
};

/// Throws a fault unless the tile is bound to an aligned address inside its buffer.
void requirePlaced(const Module &module, const TileValue &tile, int64_t alignment);

class Execution {
public:
  /// Checks that every tile operand is aligned and inside its buffer. `footprint` may be null.
  Execution(const Module &module, const Work &work, Storage &storage, Footprint *footprint,
            Computing computing = Computing::Now);
  /// Computes the values that another execution has left for later.
  Execution(const Module &module, const Work &work, WorkBytes &bytes);

  const Module &module;
  const Instruction &instruction;
  const Profile &profile;

  // Operands, by their position in the instruction's form.
  llvm::ArrayRef<OperandValue> operands() const { return work_.operands; }
  bool has(size_t position) const;
  bool isTile(size_t position) const;
  const TileValue &tile(size_t position) const;
  const TensorValue &tensor(size_t position) const;
  Scalar scalar(size_t position) const;
  int64_t integer(size_t position) const { return scalar(position).integer(); }
  llvm::ArrayRef<Scalar> list(size_t position) const;
  /// The values of a Value or List attribute; empty if it is absent.
  llvm::ArrayRef<Scalar> option(Attribute attribute) const;
  int64_t option(Attribute attribute, int64_t otherwise) const;
  int64_t latch(Latch which) const { return work_.latches[indexOf(which)]; }
  const std::optional<AtomicStore> &atomic() const { return work_.atomic; }
  const std::optional<LaneMask> &mask() const { return work_.mask; }
  VectorRegisters &vectorRegisters() { return wholeMachine().vectorRegisters(); }
  LibraryCall libraryCall() const { return {profile, work_}; }
  /// `%name`, for messages.
  std::string nameOf(const TileValue &tile) const;
  llvm::StringRef mnemonic() const { return infoOf(instruction.opcode).mnemonic; }

  // In place, for scratchpads. Each returns the byte at `window.base`, the tile's own first byte.
  const std::byte *read(const Window &window, AccessKind kind = AccessKind::Read);
  std::byte *write(const Window &window);
  std::byte *update(const Window &window);
  /// Makes room for an access that may pass the end of its tile, before anything is lent.
  void reserve(Buffer scratchpad, int64_t end);
  /// Records a write of meaningless bytes. They keep their values.
  void clobber(const Window &window);
  /// The same for bytes after the end of a result, which may be another tile's.
  void clobberAfterResult(Window window);

  // For any window, in GM too. `dense` holds its elements packed, row after row.
  void gather(const Window &from, std::byte *dense, AccessKind kind = AccessKind::Read);
  /// As `gather`, for bytes that are shown or passed on: it is no fault if nothing has written
  /// them.
  void inspect(const Window &from, std::byte *dense);
  void scatter(const Window &to, const std::byte *dense);
  /// As `scatter`, for elements that were each converted from their like in `from`. They are as
  /// well defined as those were.
  void scatterConverted(const Window &to, const std::byte *dense, const Window &from);
  /// The part of `scatterConverted` that tells the checker.
  void derive(const Window &to, const Window &from);
  /// Combines `dense` into GM as a DMA atomic does.
  void accumulate(const Window &to, const std::byte *dense, ReduceOp op);
  /// Moves bits between windows of one extent and element size; they may overlap.
  void copy(const Window &to, const Window &from);
  void fill(const Window &to, Scalar value);

  /// Tells the checker how the cube buffers were stepped through.
  void record(const Packing &packing);

  // For the search for the origin of a NaN. They do nothing unless the footprint keeps values.
  llvm::MutableArrayRef<WindowValues> keptValues();
  /// Sets `WindowValues::lanes` of the latest access.
  void placeAmongLanes(Rect lanes);
  void setMixing(Mixing mixing);
  /// Once the work is done: gives `Footprint::values` what the written windows now hold.
  void keepResults();

  /// Writes an `out` operand. The scalar unit waits for an instruction that has one.
  void setResult(size_t position, Scalar value);
  void print(std::string line) { wholeMachine().print(std::move(line)); }
  CoreId core() const { return bytes_.owner(); }

  /// A promise that from here on only the kernels touch the bytes that are lent or gathered, unless
  /// `skipsValues` is false. Without it, only `copy` and `fill` can leave their values for later.
  void allowLaterValues(bool allows = true) {
    leavesValues_ = allows && computing_ == Computing::Later;
  }
  /// What `isLater` is in the blocks of this execution.
  bool leavesValues() const { return leavesValues_; }
  bool skipsValues() const { return computing_ != Computing::Now; }
  /// Of the windows that it has read or written so far.
  int64_t bytesUsed() const { return bytesUsed_; }
  /// Under `Computing::Later`, the accesses to GM so far.
  llvm::ArrayRef<Access> claimsInGm() const { return claimsInGm_; }

  /// False in an unchecked run, where looking for complaints would be wasted.
  bool isObserved() const { return footprint_ != nullptr; }
  void complain(Code code, std::string message, std::string help = {});
  /// Whether the profile has the rule.
  bool follows(DeviceRule rule) const;
  /// Complains with the rule's code, if the profile has it. The rule itself is the default help.
  void breaks(DeviceRule rule, std::string message, std::string help = {});
  /// The same for a value outside the range of a LIMIT. `effect` says what a card does with it.
  void requireWithin(DeviceRule limit, int64_t value, llvm::StringRef effect = {});

private:
  Storage &wholeMachine();
  void admit(const TensorValue &tensor);
  void admit(const TileValue &tile);
  /// Whether the bytes start inside an allocation and pass its end by so little that a card goes
  /// on. Makes the complaint that they deserve.
  bool admitOverrun(Buffer buffer, ByteRange bytes, AccessKind kind);
  /// Complains if the bytes leave a tile whose shape was given at run time.
  void holdToShape(TileId id, ByteRange bytes);
  /// Checks the bounds and records the access.
  Backing claim(const Window &window, AccessKind kind);
  /// The same for a window that is not merely copied or filled.
  Backing claimValues(const Window &window, AccessKind kind);
  std::byte *lend(const Window &window, AccessKind kind);
  void move(const Window &to, Backing target, const Window &from, Backing source) const;

  const Work &work_;
  WorkBytes &bytes_;
  Storage *storage_ = nullptr; ///< Null where all has been checked before.
  Footprint *footprint_ = nullptr;
  Computing computing_ = Computing::Now;
  bool leavesValues_ = false;
  int64_t bytesUsed_ = 0;
  llvm::SmallVector<Access, 1> claimsInGm_;
  /// The scratchpads into which the semantics hold pointers. None may move as it grows.
  llvm::SmallVector<std::pair<Buffer, std::byte *>, 4> lent_;
};

#define WORK_INSN(id, ...) void exec##id(Execution &execution);
#include "isa/table/instructions.def"

/// An `ld` or `st` whose address lies in UB.
void execUbAccess(Execution &execution);

/// Runs the `exec` function of the instruction's row.
void execute(Execution &execution);

} // namespace ptovm
