#include "isa/module/phrasebook.h"

#include "isa/module/sync_steps.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace ptovm {

bool Phrasebook::canSpell(const SyncStep &step) const {
  return spelling_ && spell(step, module_, *spelling_);
}

std::string Phrasebook::quote(const SyncStep &step) const {
  if (const auto guard =
          spelling_ && step.onlyOn ? spelling_->guardFor(*step.onlyOn) : std::nullopt) {
    SyncStep bare = step;
    bare.onlyOn.reset();
    return formatText("{} under `{}`", quote(bare), guard->first);
  }
  const auto statements = spelling_ ? spell(step, module_, *spelling_) : std::nullopt;
  return statements ? "`" + llvm::join(*statements, "` and `") + "`" : describe(step);
}

std::string Phrasebook::name(Opcode opcode) const {
  return (spelling_ ? spelling_->nameOf(opcode, module_) : std::nullopt)
      .value_or(infoOf(opcode).mnemonic.str());
}

std::string Phrasebook::name(Opcode opcode, uint8_t mode) const {
  return (spelling_ ? spelling_->nameInMode(opcode, mode, module_) : std::nullopt)
      .value_or(name(opcode));
}

std::optional<std::string> Phrasebook::fifoRuleFor(CodeIndex flag) const {
  const FlagOwner owner = ownerOfFlag(flag);
  if (owner == FlagOwner::FifoConsumer)
    return formatText("must run a {} for each {}", quote(Opcode::TPush), quote(Opcode::TPop));
  if (owner == FlagOwner::FifoProducer)
    return formatText("must run a {} and a {} for each {}", quote(Opcode::TPop),
                      quote(Opcode::TFree), quote(Opcode::TPush));
  return std::nullopt;
}

std::string Phrasebook::name(CodeIndex index) const {
  const Instruction &instruction = module_.code[index];
  if (const auto macro =
          spelling_ ? spelling_->macroAt(instruction.location, module_) : std::nullopt)
    return formatText("{} inside {}", name(instruction.opcode), *macro);
  return (spelling_ ? spelling_->calleeAt(instruction.location, module_) : std::nullopt)
      .value_or(name(instruction.opcode));
}

std::string Phrasebook::line(LocationId id) const {
  const SourceLocation &location = module_.sources.locations[id];
  return location.file == FileId{}
             ? formatText("line {}", location.line)
             : formatText("{}:{}", module_.sources.files[location.file].path, location.line);
}

std::string Phrasebook::reword(llvm::StringRef text) const {
  return spelling_ ? spelling_->reword(text, module_) : text.str();
}

void Phrasebook::reword(Diagnostic &finding) const {
  // An assertion's message is the user's own.
  if (finding.code != Code::Assert)
    finding.message = reword(finding.message);
  finding.help = reword(finding.help);
  for (Site &site : finding.sites)
    site.label = reword(site.label);
}

void Phrasebook::reword(Diagnostics &findings) const {
  for (Diagnostic &finding : findings)
    reword(finding);
}

std::string Phrasebook::describe(const SyncStep &step) const {
  using enum SyncStep::Kind;
  const uint32_t modelLine =
      step.model ? module_.sources.locations[module_.code[*step.model].location].line : 0;
  const std::string id = step.model ? formatText("with the id from line {}", modelLine)
                         : step.id  ? formatText("with id {}", *step.id)
                                    : "with a free id";
  const llvm::StringRef pipe = nameOf(step.pipe);
  switch (step.kind) {
  case SetFlag:
    return formatText("a set of the flag {} -> {} {}", pipe, nameOf(step.to), id);
  case WaitFlag:
    return formatText("a wait for the flag {} -> {} {}", pipe, nameOf(step.to), id);
  case Handover:
    return formatText("a set and a wait of the flag {} -> {} {}", pipe, nameOf(step.to), id);
  case SetCross:
    return formatText("a set on {} of the cross-core flag of mode {} {}", pipe, step.mode, id);
  case WaitCross:
    return formatText("a wait on {} for the cross-core flag of mode {} {}", pipe, step.mode, id);
  case GetBuf:
    return formatText("a get on {} of the mutex {}", pipe, id);
  case RlsBuf:
    return formatText("a release on {} of the mutex {}", pipe, id);
  case PipeBarrier:
    return step.pipe == Pipe::All ? "a barrier on all pipes" : formatText("a barrier on {}", pipe);
  case Dsb:
    return "a fence for GM";
  case Dcci:
    return step.model ? formatText("a cleaning of the cache line that line {} uses", modelLine)
                      : "a cleaning of the whole cache";
  }
  llvm_unreachable("every kind is described");
}

} // namespace ptovm
