// The values of one pipe instruction, which any thread can compute once its bytes are claimed.
#pragma once

#include "interp/semantics/execution.h"
#include "interp/state/lent_pages.h"
#include "interp/state/scratchpad.h"

namespace ptovm {

class ValueJob final : public WorkBytes {
public:
  void reset(CoreId core, std::shared_ptr<const Work> work);
  void take(Space space, Scratchpad::Claim claim) { scratchpads_[indexOf(space)] = claim; }
  /// A pass has no values, but may make a scratchpad grow.
  void setComputes(bool computes) { computes_ = computes; }
  void compute(const Module &module);

  std::byte *scratch(Buffer buffer, int64_t size) override;
  LentPages &pages() override { return pages_; }
  CoreId owner() const override { return core_; }

private:
  CoreId core_{};
  bool computes_ = true;
  std::shared_ptr<const Work> work_;
  std::array<std::optional<Scratchpad::Claim>, spaceCount> scratchpads_;
  LentPages pages_;
};

} // namespace ptovm
