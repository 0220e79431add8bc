#include "interp/check/order/flag_audit.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <algorithm>

namespace ptovm {
namespace {

SyncStep waitFor(PipeFlag flag) {
  return {.kind = SyncStep::Kind::WaitFlag, .pipe = flag.from, .to = flag.to, .id = flag.id};
}

Unmatched unpaired(CodeIndex instruction, SyncStep::Kind missing, Pipe pipe, BufferMutex mutex) {
  return {
      instruction,
      {.kind = missing, .pipe = pipe, .mode = static_cast<uint8_t>(mutex.mode), .id = mutex.id}};
}

} // namespace

Unmatched FlagAudit::unawaited(const OpenFlag &raised) const {
  Unmatched set{raised.last, waitFor(raised.flag)};
  for (const OpenFlag &open : open_)
    if (open.flag.from == raised.flag.from && open.flag.to == raised.flag.to && open.balance > 0)
      set.idsAtEdge |= 1U << open.flag.id;
  return set;
}

void FlagAudit::enqueue(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op) {
  using enum PipeOp::Kind;
  // The flag of the asynchronous engine is a counter, and no program can name it.
  if ((op.kind == SetFlag || op.kind == WaitFlag) && op.flag.from != Pipe::Dma)
    useFlag(machine, findings, core, op);
  else if (op.kind == GetBuf || op.kind == RlsBuf)
    useMutex(machine, findings, core, op);
  else if (op.kind == Work && op.inner && op.pipe == Pipe::MTE2 && innerLoads_ < 2)
    reserveTransferFlags(machine, findings, core, op);
}

void FlagAudit::reportTaken(const Machine &machine, Findings &findings, CoreId core,
                            const PipeOp &op, const OpenFlag &open) {
  findings.report(machine.module(), Code::FlagMisuse, op.instruction, open.last, [&] {
    const Phrasebook phrases = machine.phrasebook();
    const std::string user = phrases.name(machine.module().code[op.instruction].opcode);
    const bool isSet = open.balance > 0;
    Diagnostic finding(Code::FlagMisuse,
                       formatText("{} needs flag {} for itself, but the program has {}", user,
                                  describeFlag(open.flag),
                                  isSet ? "it raised" : "a wait pending on it"));
    finding.sites = {siteOf(machine, {core, op.pipe, op.instruction}, "uses the flag inside"),
                     siteOf(machine, {core, isSet ? open.flag.from : open.flag.to, open.last},
                            isSet ? "raised here" : "awaited here")};
    return finding.withHelp(formatText(
        "move the matching {} before the {}, or use an id from 3 up",
        isSet ? phrases.quote(waitFor(open.flag)) : phrases.quote(Opcode::SetFlag), user));
  });
}

// The vendor's library may split any chunked transfer in two, so it can use both ids.
void FlagAudit::reserveTransferFlags(const Machine &machine, Findings &findings, CoreId core,
                                     const PipeOp &op) {
  const Opcode opcode = machine.module().code[op.instruction].opcode;
  ++innerLoads_;
  if (innerLoads_ < 2 || !hasTrait(opcode, Trait::PingPong))
    return;
  for (const OpenFlag &open : open_)
    if (!open.inner && (open.flag == PipeFlag{Pipe::MTE2, Pipe::MTE3, 1} ||
                        open.flag == PipeFlag{Pipe::MTE3, Pipe::MTE2, 1}))
      reportTaken(machine, findings, core, op, open);
}

bool FlagAudit::meetsInherited(const Machine &machine, Findings &findings, CoreId core,
                               const PipeOp &op) {
  const auto *left = llvm::find(inherited_, op.flag);
  if (left == inherited_.end())
    return false;
  if (op.kind == PipeOp::Kind::WaitFlag) {
    if (llvm::is_contained(llvm::map_range(open_, std::mem_fn(&OpenFlag::flag)), op.flag))
      return false;
    inherited_.erase(left);
    return true;
  }
  findings.report(machine.module(), Code::FlagMisuse, op.instruction, [&] {
    Diagnostic finding(Code::FlagMisuse,
                       formatText("flag {} is set, but an earlier launch has left it raised",
                                  describeFlag(op.flag)));
    finding.sites = {siteOf(machine, {core, op.pipe, op.instruction}, "set again here")};
    return finding.withHelp(
        formatText("its wait would pass too soon: insert {} before the end of the earlier kernel",
                   machine.phrasebook().quote(waitFor(op.flag))));
  });
  return false;
}

void FlagAudit::useFlag(const Machine &machine, Findings &findings, CoreId core, const PipeOp &op) {
  if (meetsInherited(machine, findings, core, op))
    return;
  const int64_t step = op.kind == PipeOp::Kind::SetFlag ? 1 : -1;
  auto *open = std::ranges::find(open_, op.flag, &OpenFlag::flag);
  if (open == open_.end())
    return open_.push_back({op.flag, step, op.instruction, op.inner});

  if (op.inner && !open->inner) {
    if (step > 0)
      reportTaken(machine, findings, core, op, *open);
  } else if (step > 0 && open->balance > 0) {
    findings.report(machine.module(), Code::FlagMisuse, op.instruction, open->last, [&] {
      Diagnostic finding(Code::FlagMisuse, formatText("flag {} is set twice with no wait between",
                                                      describeFlag(op.flag)));
      finding.sites = {siteOf(machine, {core, op.pipe, op.instruction}, "set again here"),
                       siteOf(machine, {core, op.pipe, open->last}, "still raised from here")};
      if (!open->inner)
        finding.unmatched = {unawaited(*open)};
      return finding.withHelp(
          formatText("a flag is one bit: remove one set, use another id, or insert {} between them",
                     machine.phrasebook().quote(waitFor(op.flag))));
    });
  }
  if ((step > 0) == (open->balance > 0) && op.inner == open->inner)
    open->last = op.instruction;
  open->balance += step;
  if (open->balance == 0)
    open_.erase(open);
}

void FlagAudit::useMutex(const Machine &machine, Findings &findings, CoreId core,
                         const PipeOp &op) {
  auto *held = std::ranges::find(held_, op.mutex.id, [](const HeldMutex &h) { return h.mutex.id; });
  const bool isHeld = held != held_.end();
  const auto complain = [&](llvm::StringRef fault) {
    findings.report(
        machine.module(), Code::FlagMisuse, op.instruction, isHeld ? held->get : op.instruction,
        [&] {
          Diagnostic finding(Code::FlagMisuse, formatText("mutex {} is {}", op.mutex.id, fault));
          finding.sites = {
              siteOf(machine, {core, op.pipe, op.instruction},
                     op.kind == PipeOp::Kind::GetBuf ? "taken again here" : "released here")};
          if (isHeld)
            finding.sites.push_back(siteOf(machine, {core, held->pipe, held->get}, "taken here"));
          if (!isHeld)
            finding.unmatched = {
                unpaired(op.instruction, SyncStep::Kind::GetBuf, op.pipe, op.mutex)};
          else if (op.kind == PipeOp::Kind::GetBuf)
            finding.unmatched = {
                unpaired(held->get, SyncStep::Kind::RlsBuf, held->pipe, held->mutex)};
          const Phrasebook phrases = machine.phrasebook();
          return finding.withHelp(formatText("follow each {} with one {} of the same pipe, id and "
                                             "mode before the id is used again",
                                             phrases.quote(Opcode::GetBuf),
                                             phrases.quote(Opcode::RlsBuf)));
        });
  };
  if (op.kind == PipeOp::Kind::GetBuf) {
    if (isHeld)
      complain("taken again before it is released");
    auto *again = std::ranges::find_if(held_, [&](const HeldMutex &other) {
      return other.mutex.id == op.mutex.id && other.get == op.instruction;
    });
    if (again != held_.end())
      ++again->times;
    else
      held_.push_back({op.mutex, op.pipe, op.instruction});
  } else if (!isHeld) {
    complain("released but not held");
  } else {
    if (held->pipe != op.pipe || held->mutex.mode != op.mutex.mode)
      complain("released with another pipe or mode than it was taken with");
    if (--held->times == 0)
      held_.erase(held);
  }
}

void FlagAudit::reportLeftovers(const Machine &machine, Findings &findings, CoreId core) const {
  const auto report = [&](Party party, const std::string &what, const Unmatched &half) {
    findings.report(machine.module(), Code::FlagMisuse, party.instruction, [&] {
      Diagnostic finding(Code::FlagMisuse, what + " when the program ends");
      finding.sites = {siteOf(machine, party, "nothing undoes this")};
      finding.unmatched = {half};
      return finding.withHelp(
          formatText("it would upset the next kernel on this core: insert {} before the end",
                     machine.phrasebook().quote(half.missing)));
    });
  };
  for (const OpenFlag &open : open_)
    report({core, open.flag.from, open.last},
           formatText("flag {} is still raised", describeFlag(open.flag)), unawaited(open));
  for (const HeldMutex &held : held_)
    report({core, held.pipe, held.get}, formatText("mutex {} is still held", held.mutex.id),
           unpaired(held.get, SyncStep::Kind::RlsBuf, held.pipe, held.mutex));
}

void FlagAudit::describe(Canon &canon) const {
  canon.add(innerLoads_, open_.size(), held_.size(), inherited_.size());
  for (const OpenFlag &open : open_)
    canon.add(open.flag, open.balance, open.last, open.inner);
  for (const HeldMutex &held : held_)
    canon.add(held.mutex, held.pipe, held.get, held.times);
}

} // namespace ptovm
