// Holds the file of each pointer parameter against the views that begin at its first byte. One view
// that fits clears the file. A view at an offset says nothing about the whole.
#pragma once

#include "interp/check/report/findings.h"
#include "interp/run/pointer_uses.h"
#include "interp/run/run_tensors.h"

#include <llvm/ADT/AddressRanges.h>
#include <llvm/ADT/DenseSet.h>

namespace ptovm {

class ViewWatch final : public Observer {
public:
  /// `inputs` must outlive it. A later one overrides an earlier one. One without a source is a file
  /// that the tensor is compared with, of which only the shape counts.
  ViewWatch(const Module &module, llvm::ArrayRef<TensorInput> inputs);

  bool hasWork() const { return !survey_->views.empty(); }
  void observe(const Machine &machine, const Event &event) override;

  /// An `input` warning for each input that has contradicted every view so far.
  Diagnostics findings() const;

private:
  struct Survey {
    /// The instructions that give a shape to a pointer into an input.
    llvm::DenseSet<CodeIndex> views;
    std::map<GlobalId, PointerUses> uses;
  };
  /// Of a pointer that is used in other ways than whole views, but always at the same addresses.
  struct Coverage {
    llvm::DenseSet<CodeIndex> unrun; ///< The uses that have not shown where they reach.
    llvm::AddressRanges bytes;
    std::optional<Site> firstView;
  };

  const TensorInput *inputOf(Buffer buffer) const;
  void judge(const Machine &machine, Origin origin);
  void cover(Buffer buffer, CodeIndex instruction, ByteRange bytes);
  void judgeCoverage(const Machine &machine);

  llvm::ArrayRef<TensorInput> inputs_;
  Shared<Survey> survey_;
  /// A view is announced before it is made, so it is looked at on the next event.
  std::optional<Origin> pending_;
  Shared<std::map<const TensorInput *, Coverage>> coverage_;
  /// For each input that a view has met: its finding, or nothing once a view has fitted.
  Shared<std::map<const TensorInput *, std::optional<Diagnostic>>> verdicts_;
};

} // namespace ptovm
