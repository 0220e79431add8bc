// Plays the actions of a replay token.
#pragma once

#include "interp/schedule/schedule.h"

#include <map>

namespace ptovm {

class Script {
public:
  explicit Script(const ScheduleSpec &spec)
      : actions_(std::make_shared<const std::vector<Action>>(spec.actions)),
        countsLibrarySteps_(spec.countsLibrarySteps) {}

  /// Empty once all are played. Throws a `Fault` if they do not fit the program.
  std::optional<Action> next(const Machine &machine) {
    return played_ < actions_->size() ? play(machine) : std::nullopt;
  }

private:
  /// How things stood before a turn that may yet prove to have taken a library step.
  struct OpenTurn {
    CoreId core{};
    uint64_t librarySteps = 0;
    uint64_t issued = 0;
  };

  std::optional<Action> play(const Machine &machine);
  void closeTurn(const Machine &machine);
  /// The action with the number that the machine has given its operation.
  Action renumbered(Action action) const;

  std::shared_ptr<const std::vector<Action>> actions_;
  bool countsLibrarySteps_;
  std::optional<bool> skipsImpossible_; ///< Found out at the first such action.
  size_t played_ = 0;
  std::optional<OpenTurn> turn_;
  /// For each library step that the token leaves out, how many of its core's others came before.
  std::map<CoreId, std::vector<uint64_t>> uncounted_;
};

} // namespace ptovm
