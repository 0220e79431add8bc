#include "interp/check/advice.h"

#include "interp/check/dataflow.h"
#include "isa/module/disassembler.h"
#include "isa/support/format.h"

#include <bit>

namespace ptovm {
namespace {

/// The vendor keeps ids 6 and 7 for itself.
constexpr unsigned userFlagIds = 6;
/// Transfers and collectives use the lowest ids between the pipes of a vector core.
constexpr unsigned innerFlagIds = 3;

bool isTransferPipe(Pipe pipe) {
  return pipe == Pipe::MTE2 || pipe == Pipe::MTE3 || pipe == Pipe::V;
}

} // namespace

void Advice::say(llvm::StringRef text) {
  if (!finding_.help.empty())
    finding_.help += "; ";
  finding_.help += text;
}

void Advice::insert(Insertion::Place place, CodeIndex anchor, llvm::ArrayRef<std::string> lines) {
  std::string list;
  for (const std::string &line : lines) {
    finding_.insertions.push_back({place, anchor, line});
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

std::optional<unsigned> Advice::freeFlagId(Pipe from, Pipe to) const {
  unsigned used = 0;
  // Any number can stand here: an id is refused only when the run reaches it.
  const auto use = [&](uint64_t id) { used |= id < userFlagIds ? 1U << id : 0; };
  for (const EventDecl &event : module_.events)
    if (event.from == from && event.to == to)
      use(event.id);
  for (const Instruction &instruction : module_.code) {
    const auto &operands = instruction.operands;
    if (instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag) {
      if (std::get<Pipe>(operands[0]) != from || std::get<Pipe>(operands[1]) != to)
        continue;
      const Value &id = std::get<Value>(operands[2]);
      if (id.reg)
        return std::nullopt;
      use(id.constant.bits);
    } else if (infoOf(instruction.opcode).needs == Feature::Comm && isTransferPipe(from) &&
               isTransferPipe(to) && std::ranges::any_of(operands, [](const Operand &operand) {
                 return std::holds_alternative<TileRef>(operand);
               })) {
      used |= (1U << innerFlagIds) - 1;
    }
  }
  const auto id = static_cast<unsigned>(std::countr_one(used));
  if (id >= std::min<unsigned>(userFlagIds, module_.profile().flagIds))
    return std::nullopt;
  return id;
}

void Advice::orderPipes(Party first, Party second) {
  const Pipe from = first.pipe;
  const Pipe to = second.pipe;
  if (from == to)
    return insert(Insertion::Place::Before, second.instruction,
                  {formatText("pipe_barrier {}", nameOf(from))});
  const bool hasFlags =
      to != Pipe::Dma && std::minmax(from, to) != std::minmax(Pipe::M, Pipe::MTE3);
  const std::optional<unsigned> id = hasFlags ? freeFlagId(from, to) : std::nullopt;
  if (!id)
    return insert(Insertion::Place::Before, second.instruction, {"pipe_barrier all"});
  const std::string flag = formatText("{}, {}, {}", nameOf(from), nameOf(to), *id);
  insert(Insertion::Place::Before, second.instruction, {"set_flag " + flag, "wait_flag " + flag});
}

// Next to the access its operand's registers still hold, so the operand serves as written.
std::string Advice::cleanTextOf(CodeIndex access) const {
  const TensorRef *operand = tensorOperandOf(module_.code[access]);
  return operand ? "dcci " + formatOperand(module_, *operand) : "dcci.entire";
}

void Advice::publish(CodeIndex store, bool waits) {
  if (!module_.profile().has(Feature::Dcci))
    return say("this profile has no `dcci`: move the data with `tstore`, or end the launch first");
  std::vector<std::string> lines{cleanTextOf(store)};
  if (waits && module_.profile().has(Feature::Dsb))
    lines.emplace_back("dsb.ddr");
  insert(Insertion::Place::After, store, lines);
}

void Advice::refresh(CodeIndex access) {
  if (!module_.profile().has(Feature::Dcci))
    return say("this profile has no `dcci`: read the data with `tload`");
  insert(Insertion::Place::Before, access, {cleanTextOf(access)});
}

} // namespace ptovm
