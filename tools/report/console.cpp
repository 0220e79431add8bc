#include "tools/report/console.h"

#include "tools/support/output_batch.h"

namespace ptovm {

void Console::save(llvm::StringRef path,
                   llvm::function_ref<void(llvm::raw_ostream &)> write) const {
  OutputBatch batch(*this);
  batch.add(path, write);
  batch.commit();
}

ProgressLine::ProgressLine(const Console &console)
    : console_(console), enabled_(!console.quiet && console.err.is_displayed()),
      nextDraw_(std::chrono::steady_clock::now() + std::chrono::seconds(1)) {}

void ProgressLine::update(llvm::function_ref<std::string()> text) {
  if (!enabled_)
    return;
  const auto now = std::chrono::steady_clock::now();
  if (now < nextDraw_)
    return;
  nextDraw_ = now + std::chrono::milliseconds(200);
  console_.err << "\r" + text() + "\x1B[K";
  console_.err.flush();
  drawn_ = true;
}

void ProgressLine::clear() {
  if (drawn_)
    console_.err << "\r\x1B[K";
  drawn_ = false;
}

} // namespace ptovm
