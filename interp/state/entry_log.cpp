#include "interp/state/entry_log.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

int64_t EntryLog::add(uint8_t flag, const EntryForm &form) {
  // The depth of a pipe's queue keeps the two ends closer together than this.
  constexpr ptrdiff_t mostRunsOfFifo = 128;
  const auto last = std::ranges::find(runs_.rbegin(), runs_.rend(), flag, &Run::flag);
  if (last != runs_.rend() && last->form == form)
    return last->end++;
  const int64_t number = last == runs_.rend() ? 0 : last->end;
  if (std::ranges::count(runs_, flag, &Run::flag) == mostRunsOfFifo)
    runs_.erase(std::ranges::find(runs_, flag, &Run::flag));
  runs_.push_back({flag, number, number + 1, form});
  return number;
}

const EntryForm *EntryLog::find(uint8_t flag, int64_t number) const {
  for (const Run &run : llvm::reverse(runs_))
    if (run.flag == flag && run.first <= number)
      return number < run.end ? &run.form : nullptr;
  return nullptr;
}

void EntryLog::hash(Hasher &hasher) const {
  for (const Run &run : runs_)
    hasher.add(run.flag, run.end, run.form.instruction, run.form.valid, run.form.isInRing);
}

} // namespace ptovm
