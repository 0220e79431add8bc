#include "tools/fix/overlap/work_log.h"

#include "interp/engine/machine.h"

namespace ptovm {
namespace {

constexpr size_t mostCoresOfRole = 4;
constexpr size_t mostLoggedSteps = size_t{1} << 16;

} // namespace

WorkLog::CoreLog *WorkLog::logOf(CoreId core, CodeIndex instruction) {
  const auto [known, isNew] = logOfCore_.try_emplace(core);
  if (isNew && ++coresOfRole_[instruction] <= mostCoresOfRole) {
    known->second = logs_.size();
    logs_.emplace_back();
  }
  return known->second ? &logs_[*known->second] : nullptr;
}

void WorkLog::noteIssue(const Machine &machine, CoreId core, const PipeOp &op) {
  CoreLog *log = logOf(core, op.instruction);
  if (!log || log->history.visits.size() + log->pieces.size() == mostLoggedSteps)
    return;
  CoreHistory &history = log->history;
  const auto visits = static_cast<uint32_t>(history.visits.size());
  if (const std::optional<SpotId> spot = markers_[op.instruction]) {
    history.visitsOfSpot[*spot].push_back(visits);
    CoreHistory::Visit &visit = history.visits.emplace_back(CoreHistory::Visit{*spot, log->issued});
    for (const RegisterId reg : registers_)
      visit.registers.push_back(
          machine.core(core).frame.registers[indexOf(machine.program().slotOf(reg))]);
  } else if (op.kind == PipeOp::Kind::Work && op.pipe != Pipe::Dma) {
    log->unfinished[op.id] = log->pieces.size();
    log->pieces.push_back({op.instruction, op.pipe, ++log->issued[indexOf(op.pipe)], visits});
  }
}

void WorkLog::observe(const Machine &machine, const Event &event) {
  if (std::holds_alternative<event::LaunchBegan>(event)) {
    logOfCore_.clear();
  } else if (const auto *enqueued = std::get_if<event::Enqueued>(&event)) {
    noteIssue(machine, enqueued->core, enqueued->op);
  } else if (const auto *done = std::get_if<event::Completed>(&event)) {
    CoreLog *log = logOf(done->core, done->op.instruction);
    if (const auto entry = log ? log->unfinished.extract(done->op.id)
                               : decltype(CoreLog::unfinished)::node_type()) {
      std::vector<Access> &accesses = log->pieces[entry.mapped()].accesses;
      accesses = done->footprint.accesses;
      llvm::append_range(accesses, done->footprint.passed);
    }
  }
}

} // namespace ptovm
