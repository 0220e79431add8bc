#include "isa/module/event_pipes.h"

#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

using Pipes = llvm::SmallVector<Pipe, 3>;

/// Where the instruction's steps run; `Pipe::All` if it is ordered with every pipe.
Pipes pipesUsedBy(const Module &module, const Instruction &instruction) {
  if (instruction.has(Trait::AllPipes))
    return {Pipe::All};
  if (instruction.has(Trait::Combines))
    return {Pipe::MTE2, Pipe::V, Pipe::MTE3};
  if (instruction.has(Trait::Stages))
    return {Pipe::MTE2, Pipe::MTE3};
  if (instruction.has(Trait::Produces))
    return {Pipe::MTE3, Pipe::FIX};
  if (instruction.has(Trait::Consumes))
    return {Pipe::MTE2, Pipe::MTE1, Pipe::V};
  // Where the scalar unit walks the indices, flags join it to the other pipes of a vector core.
  if (instruction.has(Trait::Indexed) && !module.profile().isA5() &&
      module.pipeOf(instruction) == Pipe::V)
    return {Pipe::V, Pipe::MTE2, Pipe::MTE3};
  Pipes named;
  for (const Operand &operand : instruction.operands)
    if (const auto *pipe = std::get_if<Pipe>(&operand))
      named.push_back(*pipe);
  if (named.empty())
    named.push_back(instruction.word<Attribute::HeldPipe>().value_or(module.pipeOf(instruction)));
  return named;
}

std::optional<Diagnostic> checkEventUse(const Module &module, const Instruction &instruction,
                                        const AttributeValue &use) {
  const EventDecl &event = module.events[std::get<EventId>(use.value)];
  const bool waits = use.attribute == Attribute::Wait;
  const Pipe pipe = waits ? event.to : event.from;
  const Pipes used = pipesUsedBy(module, instruction);
  // While the scalar unit waits it issues nothing, which holds back work for any pipe.
  if ((waits && pipe == Pipe::S) || llvm::is_contained(used, pipe) ||
      llvm::is_contained(used, Pipe::All))
    return std::nullopt;
  const std::string own =
      llvm::join(llvm::map_range(used, [](Pipe each) { return nameOf(each); }), " or ");
  return Diagnostic(Code::Assembly, formatText("%{} {} pipe {}, but {} runs on {}", event.name,
                                               waits ? "holds" : "is set by", nameOf(pipe),
                                               infoOf(instruction.opcode).mnemonic, own))
      .withHelp(waits
                    ? formatText("wait= needs an event that leads to {}; tsync waits for any", own)
                    : formatText("record= needs an event that starts from {}", own));
}

} // namespace

Diagnostics findForeignEvents(const Module &module, CodeIndex first) {
  Diagnostics errors;
  for (const CodeIndex index : IdRange(first, module.code.nextId())) {
    const Instruction &instruction = module.code[index];
    for (const AttributeValue &use : instruction.attributes)
      if (std::holds_alternative<EventId>(use.value) && errors.size() < maxReportedErrors)
        if (std::optional<Diagnostic> error = checkEventUse(module, instruction, use))
          errors.push_back(error->at(instruction.location));
  }
  return errors;
}

} // namespace ptovm
