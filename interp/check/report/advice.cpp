#include "interp/check/report/advice.h"

#include "interp/check/report/free_flags.h"
#include "isa/module/sync_text.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

// Next to the access its operand's registers still hold, so the operand serves as written.
SyncStep cleaningOf(CodeIndex access) { return {.kind = SyncStep::Kind::Dcci, .model = access}; }

} // namespace

void Advice::say(llvm::StringRef text) {
  if (!finding_.help.empty())
    finding_.help += "; ";
  finding_.help += text;
}

void Advice::insert(Insertion::Place place, CodeIndex anchor, llvm::ArrayRef<SyncStep> steps) {
  std::string list;
  for (const SyncStep &step : steps) {
    finding_.insertions.push_back({place, anchor, step});
    for (const std::string &line : spell(step, module_, Dialect::Assembly))
      list += formatText("{}`{}`", list.empty() ? "" : " and ", line);
  }
  const Instruction &instruction = module_.code[anchor];
  const SourceLocation &location = module_.sources.locations[instruction.location];
  const bool isInMainFile = location.file == FileId{};
  say(formatText(
      "insert {} {} the {} at {}{}", list, place == Insertion::Place::Before ? "before" : "after",
      infoOf(instruction.opcode).mnemonic,
      isInMainFile ? "line " : module_.sources.files[location.file].path + ":", location.line));
}

void Advice::orderPipes(Party first, Party second) {
  const Pipe from = first.pipe;
  const Pipe to = second.pipe;
  SyncStep step = drainStep;
  if (from == to)
    step.pipe = from;
  else if (to != Pipe::Dma && std::minmax(from, to) != std::minmax(Pipe::M, Pipe::MTE3))
    step = {.kind = SyncStep::Kind::Handover,
            .pipe = from,
            .to = to,
            .id = freeFlagId(module_, from, to, second.instruction)};
  insert(Insertion::Place::Before, second.instruction, step);
}

void Advice::publish(CodeIndex store, bool waits) {
  if (!module_.profile().has(Feature::Dcci))
    return say("this profile has no `dcci`: move the data with `tstore`, or end the launch first");
  std::vector<SyncStep> steps{cleaningOf(store)};
  if (waits && module_.profile().has(Feature::Dsb))
    steps.push_back(fenceStep);
  insert(Insertion::Place::After, store, steps);
}

void Advice::refresh(CodeIndex access) {
  if (!module_.profile().has(Feature::Dcci))
    return say("this profile has no `dcci`: read the data with `tload`");
  insert(Insertion::Place::Before, access, cleaningOf(access));
}

} // namespace ptovm
