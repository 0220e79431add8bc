#include "interp/check/order/unit_flags.h"

#include "interp/check/report/advice.h"
#include "isa/support/format.h"

namespace ptovm {

void UnitFlagOrder::reportRace(const Machine &machine, Findings &findings, const Step &fill,
                               const Step &clear, bool isClearFirst) {
  findings.report(machine.module(), Code::PipeRace, fill.instruction, clear.instruction, [&] {
    const Party matmul{fill.stamp.core, Pipe::M, fill.instruction};
    const Party reset{fill.stamp.core, Pipe::FIX, clear.instruction};
    Diagnostic finding(Code::PipeRace, "m sets unit flags and fix clears them in no fixed order");
    finding.sites = {siteOf(machine, matmul, "marks its blocks full"),
                     siteOf(machine, reset, "clears every unit flag")};
    Advice(machine, finding)
        .orderPipes(isClearFirst ? reset : matmul, isClearFirst ? matmul : reset,
                    findings.freeFlags());
    return finding;
  });
}

void UnitFlagOrder::take(const Machine &machine, Findings &findings, const PipeOp &op,
                         QueuedOp &queued) {
  const UnitBlocks &blocks = op.work->unitBlocks;
  std::optional<Step> filledBy;
  for (Group &group : groups_) {
    if ((group.blocks & blocks).none())
      continue;
    queued.clock.join(group.clock);
    group.blocks &= ~blocks;
    if (op.work->unit == UnitFlag::Partial && group.filledBy)
      filledBy = group.filledBy;
  }
  std::erase_if(groups_, [](const Group &group) { return group.blocks.none(); });

  const Stamp stamp{queued.clock.core, laneOf(op.pipe), queued.count};
  if (op.pipe == Pipe::M && op.work->unit == UnitFlag::Final) {
    filledBy = Step{stamp, op.instruction, machine.launchNumber()};
    if (lastClear_ && !queued.clock.knows(lastClear_->stamp))
      reportRace(machine, findings, *filledBy, *lastClear_,
                 lastClear_->instruction < op.instruction);
  }
  groups_.push_back({blocks, queued.clock, filledBy});
  groups_.back().clock.own.include(stamp.lane, stamp.count);
}

void UnitFlagOrder::clear(const Machine &machine, Findings &findings, const PipeOp &op,
                          const QueuedOp &queued) {
  const Stamp stamp{queued.clock.core, laneOf(op.pipe), queued.count};
  lastClear_ = Step{stamp, op.instruction, machine.launchNumber()};
  // Only a matmul that found its blocks full has waited for the clear.
  for (Group &group : groups_) {
    if (!group.filledBy)
      continue;
    if (!queued.clock.knows(group.filledBy->stamp))
      reportRace(machine, findings, *group.filledBy, *lastClear_,
                 op.instruction < group.filledBy->instruction);
    group.clock.join(queued.clock);
    group.clock.own.include(stamp.lane, stamp.count);
    group.filledBy.reset();
  }
}

void UnitFlagOrder::reportLeftovers(const Machine &machine, Findings &findings,
                                    size_t launch) const {
  for (const Group &group : groups_) {
    if (!group.filledBy || group.filledBy->launch >= launch)
      continue;
    const Step &fill = *group.filledBy;
    findings.report(machine.module(), Code::FlagMisuse, fill.instruction, [&] {
      Diagnostic finding(
          Code::FlagMisuse,
          formatText("the unit flags of {} of acc are still full at the end of launch {}",
                     countOf(group.blocks.count(), "block"), fill.launch + 1));
      finding.sites = {
          siteOf(machine, {fill.stamp.core, Pipe::M, fill.instruction}, "marks them full")};
      return finding.withHelp(
          "the next flagged matmul on them waits for ever: read all of them with " +
          std::string(machine.phrasebook().hasModifiers()
                          ? "`unit=final`, or clear them with `setfpc.unitflag`"
                          : "the final phase"));
    });
  }
}

void UnitFlagOrder::describe(Canon &canon) const {
  const auto describeStep = [&](const std::optional<Step> &step) {
    canon.add(step.has_value());
    if (step) {
      canon.stamp(step->stamp);
      canon.add(step->instruction, step->launch);
    }
  };
  describeStep(lastClear_);
  for (const Group &group : groups_) {
    canon.unordered([&] {
      canon.add('u', group.clock.core, group.blocks);
      canon.clock(group.clock);
      describeStep(group.filledBy);
    });
  }
}

} // namespace ptovm
