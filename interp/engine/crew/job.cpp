#include "interp/engine/crew/job.h"

namespace ptovm {

void ValueJob::reset(CoreId core, std::shared_ptr<const Work> work) {
  core_ = core;
  work_ = std::move(work);
  scratchpads_ = {};
  pages_.clear();
}

void ValueJob::compute(const Module &module) {
  // Also those that only the checker's part of the work has made grow.
  for (const std::optional<Scratchpad::Claim> &claim : scratchpads_)
    if (claim)
      claim->fulfil();
  if (!computes_)
    return;
  Execution execution(module, *work_, *this);
  execute(execution);
}

std::byte *ValueJob::scratch(Buffer buffer, int64_t /*size*/) {
  return scratchpads_[indexOf(buffer.space())]->fulfil();
}

} // namespace ptovm
