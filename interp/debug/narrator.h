// Tells what the moves of one command changed, a line for each change.
#pragma once

#include "interp/debug/run_point.h"

#include <deque>

namespace ptovm {

class Narrator : public Observer {
public:
  /// Changes on `core` are told without its name. `print` gets what the program prints, at once.
  Narrator(CoreId core, std::function<void(llvm::StringRef)> print)
      : core_(core), print_(std::move(print)) {}

  /// While terse, it only passes on what the program prints.
  void setTerse(bool terse) { terse_ = terse; }
  void observe(const Machine &machine, const Event &event) override;
  /// Adds what has no event: the registers that an instruction wrote.
  void noteMove(const Machine &machine, const Move &move);

  /// The last few lines, after a count of those left out.
  std::vector<std::string> lines() const;
  std::optional<CoreId> lastMover() const { return lastMover_; }

private:
  void tell(const Machine &machine, CoreId core, std::string text);
  void tellAccess(const Machine &machine, const event::ScalarAccess &access);
  void tellRemoval(const Machine &machine, const event::LineRemoved &removal);
  void tellCompletion(const Machine &machine, const event::Completed &completion);

  CoreId core_;
  std::function<void(llvm::StringRef)> print_;
  bool terse_ = false;
  std::deque<std::string> lines_;
  uint64_t dropped_ = 0;
  std::optional<CoreId> lastMover_;
  /// The operation that the last line says is queued; its completion replaces that line.
  std::optional<std::pair<CoreId, IssueId>> justQueued_;
};

} // namespace ptovm
