#include "interp/explore/contention.h"

namespace ptovm {
namespace {

const PipeOp &completedBy(const Machine &machine, const Action &action) {
  return *machine.core(action.core).findQueued(action.id);
}

const PostedWrite &landedBy(const Machine &machine, const Action &action) {
  return *machine.core(action.core).findPosted(action.id);
}

} // namespace

ActionSite ActionSite::ofCompletion(CoreId core, const PipeOp &op) {
  const size_t part = indexOf(op.kind) * pipeCount + indexOf(op.pipe);
  return {core, op.instruction, Action::Kind::Complete, static_cast<uint8_t>(part)};
}

ActionSite siteOf(const Machine &machine, const Action &action) {
  if (action.kind == Action::Kind::Complete)
    return ActionSite::ofCompletion(action.core, completedBy(machine, action));
  if (action.kind == Action::Kind::Land) {
    const PostedWrite &write = landedBy(machine, action);
    return {action.core, write.instruction, action.kind, static_cast<uint8_t>(write.kind)};
  }
  const Core &core = machine.core(action.core);
  const std::vector<Step> &steps = core.sequence.steps;
  const size_t part = steps.empty() ? core.sequence.started : 2 + indexOf(steps.back().kind);
  return {action.core, core.frame.pc, action.kind, static_cast<uint8_t>(part)};
}

bool Contention::isChoice(const Machine &machine, const Action &action) const {
  if (action.kind == Action::Kind::Evict)
    return true;
  if (action.kind == Action::Kind::Land) {
    // Any instruction can be the one at which a line is evicted, so write-backs go by their line.
    const PostedWrite &write = landedBy(machine, action);
    if (write.kind == PostedWrite::Kind::WriteBack && lines.contains(write.address))
      return true;
  }
  if (action.kind == Action::Kind::Complete && crossSignals) {
    const PipeOp::Kind kind = completedBy(machine, action).kind;
    if (kind == PipeOp::Kind::SetCross || kind == PipeOp::Kind::WaitCross)
      return true;
  }
  return !sites.empty() && sites.contains(siteOf(machine, action));
}

bool Contention::learn(const Contention &other) {
  const auto size = [this] { return sites.size() + lines.size() + crossSignals; };
  const size_t before = size();
  sites.insert(other.sites.begin(), other.sites.end());
  lines.insert(other.lines.begin(), other.lines.end());
  crossSignals |= other.crossSignals;
  return size() != before;
}

} // namespace ptovm
