// Follows which bytes a run writes, in the tensors where that matters: a pointer parameter or an
// allocation that nothing fills, whose zeros nobody asked for, and a tensor that is saved or
// compared.
#pragma once

#include "interp/check/memory/address_maps.h"
#include "interp/check/report/findings.h"
#include "interp/run/assumptions.h"
#include "interp/run/byte_set.h"
#include "interp/run/run_tensors.h"

namespace ptovm {

class WriteWatch final : public Observer {
public:
  WriteWatch(const Module &module, llvm::ArrayRef<TensorInput> inputs,
             llvm::ArrayRef<TensorResult> results);

  bool hasWork() const { return !tensors_.empty(); }
  void observe(const Machine &machine, const Event &event) override;

  /// An `input` warning for each pointer without an input that was read before it was written.
  const Diagnostics &findings() const { return zeroReads_->findings; }
  /// `zero-input` for each of those, and `partly-written` if the machine has finished.
  RunAssumptions assumptions(const Machine &machine) const;

private:
  struct Watched {
    bool mayReadZeros = false; ///< Until the tensor has its finding.
    bool isResult = false;
    bool isMeantToBeWritten = false;
    ByteSet written;
  };
  struct ZeroReads {
    Diagnostics findings;
    RunAssumptions assumptions;
  };

  void access(const Machine &machine, Party party, Buffer buffer, const Region &region, bool reads,
              bool writes);
  void reportZeroRead(const Machine &machine, Party party, Buffer buffer, ByteRange bytes);
  std::optional<RunAssumption> describeShare(const Machine &machine, GlobalId tensor) const;

  BufferMap<Shared<Watched>> tensors_;
  Shared<ZeroReads> zeroReads_;
};

} // namespace ptovm
