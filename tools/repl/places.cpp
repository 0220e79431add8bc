#include "tools/repl/places.h"

#include "assembler/builder/mnemonic.h"
#include "interp/debug/wording.h"
#include "interp/engine/describe.h"
#include "interp/state/fault.h"
#include "isa/analysis/places.h"
#include "isa/support/suggest.h"
#include "isa/support/text.h"
#include "tools/session/named_line.h"

#include <set>
#include <utility>

namespace ptovm {
namespace {

CodePlace findNamedPlace(const Module &module, llvm::StringRef name) {
  CodePlace place;
  Suggester suggester(name);
  const auto consider = [&](llvm::StringRef candidate, CodeIndex target) {
    suggester.consider(candidate);
    if (candidate == name)
      place.instructions.push_back(target);
  };
  for (const Label &label : module.labels)
    consider(label.name, label.target);
  for (const Function &function : module.functions)
    consider(function.name, function.begin);
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      consider(kernel.name, section.begin);
  // An inlined call of C++ starts at the first of its instructions.
  for (const CodeRange range : codeRangesOf(module)) {
    std::set<LocationId> calls;
    for (const CodeIndex index : IdRange(range.begin, range.end))
      for (const LocationId id : module.sources.chainFrom(module.code[index].location))
        if (const SourceLocation &inside = module.sources.locations[id];
            inside.parent && module.sources.languageAt(id) == Language::Cxx &&
            calls.insert(*inside.parent).second)
          consider(inside.macro, index);
  }
  if (place.instructions.empty())
    throw Fault(Code::Input, formatText("there is no label '{}'{}", name, suggester.hint()));
  place.location = module.code[place.instructions.front()].location;
  return place;
}

/// The lowest line from `line` on among an instruction's own and those that expand to it.
std::optional<LocationId> findLineInChain(const Module &module, CodeIndex index, FileId file,
                                          uint32_t line) {
  const auto &locations = module.sources.locations;
  std::optional<LocationId> best;
  for (const LocationId id : module.sources.chainFrom(module.code[index].location))
    if (locations[id].file == file && locations[id].line >= line &&
        (!best || locations[id].line < locations[*best].line))
      best = id;
  return isClosingHalt(module, index) ? std::nullopt : best;
}

CodePlace findLinePlace(const Module &module, FileId file, uint32_t line) {
  const auto lineOf = [&](LocationId id) { return module.sources.locations[id].line; };
  CodePlace place;
  std::optional<LocationId> previous;
  for (CodeIndex index : IdRange(module.code.nextId())) {
    const std::optional<LocationId> found = findLineInChain(module, index, file, line);
    // Only the first instruction of a line counts.
    if (std::exchange(previous, found) == found || !found)
      continue;
    if (place.instructions.empty() || lineOf(*found) < lineOf(place.location))
      place = {{index}, *found};
    else if (lineOf(*found) == lineOf(place.location))
      place.instructions.push_back(index);
  }
  if (place.instructions.empty())
    throw Fault(Code::Input, formatText("there is no instruction on or after line {}", line));
  return place;
}

} // namespace

CodePlace findCodePlace(const Module &module, llvm::StringRef text) {
  const std::optional<NamedLine> line = findNamedLine(module.sources, text);
  return line ? findLinePlace(module, line->file, line->number) : findNamedPlace(module, text);
}

bool isClosingHalt(const Module &module, CodeIndex index) {
  const Instruction &instruction = module.code[index];
  const SourceLocation &location = module.sources.locations[instruction.location];
  const llvm::StringRef written = llvm::StringRef(location.lineText).substr(location.column - 1);
  return instruction.opcode == Opcode::Halt &&
         opcodeSpelled(written.take_while(isNameCharacter)) != Opcode::Halt;
}

std::string describePosition(const Machine &machine, CoreId id) {
  const Core &core = machine.core(id);
  const Module &module = machine.module();
  const std::string name = describeCore(machine, id);
  if (core.status == Core::Status::Idle)
    return name + " takes no part in this launch";
  if (core.status == Core::Status::Halted)
    return name + " has halted";
  const CodeIndex pc = core.frame.pc;
  if (isClosingHalt(module, pc))
    return name + " is at the end of its code";
  return formatText("{} {} {}: {}", name, core.sequence.started ? "inside" : "at",
                    describePlace(module, pc), statementOf(module, pc));
}

} // namespace ptovm
