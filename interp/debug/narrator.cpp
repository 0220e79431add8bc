#include "interp/debug/narrator.h"

#include "interp/debug/subject.h"
#include "interp/debug/wording.h"
#include "interp/engine/describe.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/overloaded.h"

namespace ptovm {
namespace {

constexpr size_t narratedLines = 24;

/// The flags inside `tput` and its kin would drown the chunks.
bool isWorthTelling(const PipeOp &op) {
  return !op.inner || (op.work && !op.isPass()) || op.kind == PipeOp::Kind::SetCross ||
         op.kind == PipeOp::Kind::WaitCross;
}

const Variable *variableIn(const Module &module, const Value &value) {
  for (const Variable &variable : module.variables)
    if (const auto *home = std::get_if<Value>(&variable.home);
        home && *home == value && !variable.isPointer)
      return &variable;
  return nullptr;
}

/// Most registers of C++ hold steps of an expression, and go untold.
std::optional<std::string> describeAssignment(const Module &module, const Instruction &instruction,
                                              RegisterId reg, Scalar value) {
  if (!isFromCxx(module))
    return formatText("%{} = {}", module.registers[reg], toString(value));
  const Variable *variable = variableIn(module, Value::ofRegister(reg));
  if (!variable)
    return std::nullopt;
  // A variable that only moves to another register has not changed.
  if (const auto *source = std::get_if<Value>(&instruction.operands.back());
      instruction.opcode == Opcode::Mov && source && source->reg)
    if (const Variable *earlier = variableIn(module, *source);
        earlier && earlier->name == variable->name)
      return std::nullopt;
  return formatText("{} = {}", variable->name, toString(coerce(value, variable->type)));
}

} // namespace

void Narrator::tell(const Machine &machine, CoreId core, std::string text) {
  justQueued_.reset();
  lines_.push_back(core == core_ ? std::move(text) : describeCore(machine, core) + ": " + text);
  if (lines_.size() > narratedLines) {
    lines_.pop_front();
    ++dropped_;
  }
}

std::vector<std::string> Narrator::lines() const {
  std::vector<std::string> lines;
  if (dropped_ != 0)
    lines.push_back(formatText("({} not shown)", countOf(dropped_, "earlier change")));
  lines.insert(lines.end(), lines_.begin(), lines_.end());
  return lines;
}

void Narrator::tellAccess(const Machine &machine, const event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  const std::string element = describeElements(machine, access.address, bytesOf(access.value.type));
  const std::string value = toString(access.value);
  const auto say = [&](std::string text) { tell(machine, access.origin.core, std::move(text)); };
  if (access.origin.inner && (access.kind == Kind::CachedLoad || access.kind == Kind::BypassLoad))
    return say(formatText("polled {} = {}", element, value));
  switch (access.kind) {
  case Kind::CachedLoad:
    return say(formatText("read {} = {} {}", element, value,
                          access.hit ? "from the cache" : "on a miss; its line is now cached"));
  case Kind::CachedStore:
    return say(formatText("{} = {} in the cache; line {} now dirty", element, value,
                          describeLine(machine, access.address.line())));
  case Kind::Preload:
    return say(formatText("line {} now cached", describeLine(machine, access.address.line())));
  case Kind::BypassLoad:
    return say(formatText("read {} = {} from GM", element, value));
  case Kind::BypassStore:
    return say(formatText("write of {} to {} posted", value, element));
  case Kind::DroppedStore:
    return say(formatText("write of {} to {} dropped", value, element));
  case Kind::Atomic:
    return say(formatText("{} = {} in GM, was {}", element, value, toString(access.previous)));
  case Kind::PostedAdd:
    return say(formatText("add of {} to {} posted", value, element));
  }
}

void Narrator::tellRemoval(const Machine &machine, const event::LineRemoved &removal) {
  const char *outcome = removal.writeBack  ? "; its write-back is posted"
                        : removal.wasDirty ? "; its dirty bytes are lost"
                                           : "";
  tell(machine, removal.origin.core,
       formatText("line {} {}{}", describeLine(machine, removal.line),
                  removal.evicted ? "evicted" : "invalidated", outcome));
}

void Narrator::tellCompletion(const Machine &machine, const event::Completed &completion) {
  const PipeOp &op = completion.op;
  if (justQueued_ == std::pair(completion.core, op.id))
    lines_.pop_back();
  std::string text;
  if (op.kind == PipeOp::Kind::SetFlag)
    text = formatText("{} raised flag {}", nameOf(op.pipe), describeFlag(op.flag));
  else if (op.kind == PipeOp::Kind::WaitFlag)
    text = formatText("{} took flag {}", nameOf(op.pipe), describeFlag(op.flag));
  else
    text = formatText("{} completed {}", nameOf(op.pipe), describeOp(machine.module(), op));
  if (const std::string written = describeWrites(machine, completion.footprint);
      !written.empty() && !llvm::StringRef(text).ends_with(written))
    text += ", writing " + written;
  tell(machine, completion.core, std::move(text));
}

void Narrator::observe(const Machine &machine, const Event &event) {
  if (const auto *printed = std::get_if<event::Printed>(&event))
    print_(printed->line);
  if (terse_)
    return;
  std::visit(Overloaded{
                 [&](const event::LaunchBegan &began) {
                   tell(machine, core_,
                        "kernel " + machine.module().kernels[began.kernel].name + " began");
                 },
                 [&](const event::ScalarAccess &access) { tellAccess(machine, access); },
                 [&](const event::LineRemoved &removal) { tellRemoval(machine, removal); },
                 [&](const event::Landed &landed) {
                   tell(machine, landed.core, describePosted(machine, landed.write) + " landed");
                 },
                 [&](const event::Enqueued &queued) {
                   if (!isWorthTelling(queued.op))
                     return;
                   tell(machine, queued.core,
                        formatText("queued on {}: {}", nameOf(queued.op.pipe),
                                   describeQueued(machine, queued.op)));
                   justQueued_ = {queued.core, queued.op.id};
                 },
                 [&](const event::Completed &completion) {
                   if (isWorthTelling(completion.op))
                     tellCompletion(machine, completion);
                 },
                 [&](const event::Halted &halted) { tell(machine, halted.origin.core, "halted"); },
                 [](const auto &) {},
             },
             event);
}

void Narrator::noteMove(const Machine &machine, const Move &move) {
  if (!move.action)
    return;
  const CoreId core = move.action->core;
  lastMover_ = core;
  // The registers of other cores would only be noise.
  if (terse_ || !move.finished ||
      (core != core_ && machine.core(core_).status == Core::Status::Running))
    return;
  const Instruction &instruction = machine.module().code[*move.finished];
  for (RegisterId reg : resultsOf(instruction))
    if (const std::optional<Scalar> value = readRegister(machine, {core, reg}))
      if (const std::optional<std::string> text =
              describeAssignment(machine.module(), instruction, reg, *value))
        tell(machine, core, *text);
}

} // namespace ptovm
