#include "interp/check/report/advice.h"

#include "isa/support/format.h"

namespace ptovm {

// Next to the access its operand's registers still hold, so the operand serves as written. A
// language that cannot name it is advised to clean the whole cache, and so is a gather or a
// scatter.
SyncStep Advice::cleaningOf(CodeIndex access) const {
  const SyncStep ofLine{.kind = SyncStep::Kind::Dcci, .model = access};
  const bool namesLine = !module_.code[access].has(Trait::Indexed) && phrases_.canSpell(ofLine);
  return namesLine ? ofLine : SyncStep{.kind = SyncStep::Kind::Dcci};
}

void Advice::say(llvm::StringRef text) {
  if (!finding_.help.empty())
    finding_.help += "; ";
  finding_.help += text;
}

void Advice::insert(Insertion::Place place, CodeIndex anchor, llvm::ArrayRef<SyncStep> steps) {
  finding_.repairs.resize(1);
  std::string list;
  for (const SyncStep &step : steps) {
    finding_.repairs.front().insertions.push_back({place, anchor, step});
    list += (list.empty() ? "" : " and ") + phrases_.quote(step);
  }
  say(formatText("insert {} {} the {} at {}", list,
                 place == Insertion::Place::Before ? "before" : "after", phrases_.name(anchor),
                 phrases_.line(module_.code[anchor].location)));
}

void Advice::orderPipes(Party first, Party second, FreeFlags &freeFlags) {
  const Pipe from = first.pipe;
  const Pipe to = second.pipe;
  SyncStep step = drainStep;
  if (from == to)
    step.pipe = from;
  else if (to != Pipe::Dma && std::minmax(from, to) != std::minmax(Pipe::M, Pipe::MTE3))
    step = {.kind = SyncStep::Kind::Handover,
            .pipe = from,
            .to = to,
            .id = freeFlags.idAt(module_, from, to, second.instruction)};
  insert(Insertion::Place::Before, second.instruction, step);
}

void Advice::publish(CodeIndex store, bool waits) {
  if (!module_.profile().has(Feature::Dcci))
    return say(formatText("this profile has no {}: move the data with {}, or end the launch first",
                          phrases_.quote(Opcode::Dcci), phrases_.quote(Opcode::TStore)));
  std::vector<SyncStep> steps{cleaningOf(store)};
  if (waits && module_.profile().has(Feature::Dsb))
    steps.push_back(fenceStep);
  insert(Insertion::Place::After, store, steps);
}

void Advice::refresh(CodeIndex access) {
  if (!module_.profile().has(Feature::Dcci))
    return say(formatText("this profile has no {}: read the data with {}",
                          phrases_.quote(Opcode::Dcci), phrases_.quote(Opcode::TLoad)));
  insert(Insertion::Place::Before, access, cleaningOf(access));
}

} // namespace ptovm
