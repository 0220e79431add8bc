#include "tools/session/tile_dump.h"

#include "interp/debug/subject.h"
#include "interp/engine/describe.h"
#include "interp/semantics/cube_packing.h"
#include "interp/state/fault.h"
#include "isa/module/spelling.h"
#include "tools/session/named_line.h"

#include <set>

namespace ptovm {
namespace {

bool worksOnTile(const Instruction &instruction) {
  return queuesWork(instruction.opcode) &&
         llvm::any_of(instruction.operands, [](const Operand &operand) {
           return std::holds_alternative<TileRef>(operand);
         });
}

llvm::DenseSet<CodeIndex> findWorkOnLine(const Module &module, llvm::StringRef text) {
  const std::optional<NamedLine> line = findNamedLine(module.sources, text, "--dump: ");
  if (!line)
    throw Fault(Code::Input, formatText("--dump: expected LINE or FILE:LINE, not '{}'", text));

  llvm::DenseSet<CodeIndex> instructions;
  std::optional<uint32_t> nearest;
  const auto distance = [&](uint32_t other) { return std::abs(int64_t{other} - line->number); };
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    if (!worksOnTile(module.code[index]))
      continue;
    for (const LocationId id : module.sources.chainFrom(module.code[index].location)) {
      const SourceLocation &place = module.sources.locations[id];
      if (place.file != line->file)
        continue;
      if (place.line == line->number)
        instructions.insert(index);
      if (!nearest || distance(place.line) < distance(*nearest))
        nearest = place.line;
    }
  }
  if (instructions.empty())
    throw Fault(Code::Input, formatText("--dump: line {} does not work on a tile", text),
                nearest ? formatText("the nearest that does is line {}", *nearest) : "");
  return instructions;
}

} // namespace

TileDump::TileDump(const Module &module, llvm::StringRef line, std::string path,
                   const ResourceLimits &limits)
    : instructions_(findWorkOnLine(module, line)), limits_(limits),
      file_(std::make_unique<OutputFile>(std::move(path))), writer_(file_->stream()) {}

void TileDump::note(const Machine &machine, const event::Completed &completion) {
  const PipeOp &op = completion.op;
  if (!op.work || op.isPass() || !instructions_.contains(op.instruction))
    return;
  if (file_->stream().tell() > limits_.tensorBytes) {
    const Diagnostic finding = limitExceeded(limits_, &ResourceLimits::tensorBytes, "the dump");
    throw Fault(Code::Limit, finding.message, finding.help);
  }
  const Module &module = machine.module();
  const std::string prefix =
      formatText("{}/{}/", describeCore(machine, completion.core), counts_[completion.core]++);
  std::map<std::string, std::set<int64_t>> addresses;
  for (const auto &[position, operand] : llvm::enumerate(op.work->operands)) {
    const auto *held = std::get_if<TileValue>(&operand);
    if (!held || !module.tiles.contains(held->id) ||
        op.work->instruction->operandForm().at(position).kind == OperandKind::Tmp)
      continue;
    const llvm::StringRef declared = module.tiles[held->id].name;
    std::string name = (isFromCxx(module) ? variableOfHandle(declared) : declared).str();
    // Two slots of a tile have one name.
    std::set<int64_t> &ofName = addresses[name];
    if (!ofName.insert(held->address).second)
      continue;
    if (ofName.size() > 1)
      name += formatText("#{}", ofName.size());
    TileValue tile = *held;
    applyCompaction(tile);
    writer_.add(prefix + name, arrayOf(machine, windowOf(tile)));
  }
}

std::unique_ptr<OutputFile> TileDump::finish() {
  writer_.close();
  return std::move(file_);
}

} // namespace ptovm
