#include "interp/debug/wording.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace ptovm {

std::string describePlace(const Module &module, LocationId id) {
  const SourceLocation &location = module.sources.locations[id];
  if (location.file == FileId{})
    return formatText("line {}", location.line);
  const llvm::StringRef path = module.sources.files[location.file].path;
  if (path.starts_with("<"))
    return path.str();
  return formatText("{}:{}", llvm::sys::path::filename(path), location.line);
}

std::string statementOf(const Module &module, CodeIndex index) {
  const Instruction &instruction = module.code[index];
  const llvm::StringRef mnemonic = infoOf(instruction.opcode).mnemonic;
  // The halt that ends a section has no line of its own.
  if (instruction.opcode == Opcode::Halt)
    return mnemonic.str();
  const SourceLocation &location = module.sources.locations[instruction.location];
  llvm::StringRef text = llvm::StringRef(location.lineText).substr(location.column - 1);
  for (llvm::StringRef comment : {";", "//"})
    text = text.take_front(text.find(comment, location.length));
  // PTO IR gives types after the underlined part, up to a closing bracket or the line's end.
  std::string statement = text.str();
  for (size_t types = 0; (types = statement.find(" : ", location.length)) != std::string::npos;)
    statement.erase(types, statement.find(')', types) - types);
  text = llvm::StringRef(statement).trim();
  return (text.empty() ? mnemonic : text).str();
}

std::string describeInstruction(const Module &module, CodeIndex instruction) {
  return formatText("`{}` ({})", statementOf(module, instruction),
                    describePlace(module, instruction));
}

std::string describeLine(const Machine &machine, GmAddress line) {
  return describeElements(machine, line, cacheLineBytes);
}

std::string describePosted(const Machine &machine, const PostedWrite &write) {
  const std::string elements = describeElements(machine, write.address, write.size());
  if (write.kind == PostedWrite::Kind::WriteBack)
    return "write-back of " + elements;
  return formatText("{} of {} to {}", write.kind == PostedWrite::Kind::Store ? "write" : "add",
                    toString(write.value), elements);
}

std::string describeTile(const TileDecl &tile, int64_t address) {
  if (tile.count > 1 && tile.address && address >= *tile.address) {
    const int64_t slot = (address - *tile.address) / tile.slotBytes();
    if (slot < tile.count)
      return formatText("%{}[{}]", tile.name, slot);
  }
  return "%" + tile.name;
}

std::string describeOp(const Module &module, const PipeOp &op) {
  const auto cross = [&](llvm::StringRef mnemonic) {
    return formatText("{} mode {} id {}", mnemonic, indexOf(op.cross.mode), op.cross.id);
  };
  switch (op.kind) {
  case PipeOp::Kind::Barrier:
    return "pipe_barrier";
  case PipeOp::Kind::SetFlag:
    return "set_flag " + describeFlag(op.flag);
  case PipeOp::Kind::WaitFlag:
    return "wait_flag " + describeFlag(op.flag);
  case PipeOp::Kind::SetCross:
    return cross("set_cross_core");
  case PipeOp::Kind::WaitCross:
    return cross("wait_cross_core");
  case PipeOp::Kind::GetBuf:
    return formatText("get_buf {}", op.mutex.id);
  case PipeOp::Kind::RlsBuf:
    return formatText("rls_buf {}", op.mutex.id);
  case PipeOp::Kind::ClearUnitFlags:
    return "clearing of unit flags";
  case PipeOp::Kind::Work:
    break;
  }
  std::string text = infoOf(op.work->instruction->opcode).mnemonic.str();
  for (const OperandValue &operand : op.work->operands) {
    const auto *tile = std::get_if<TileValue>(&operand);
    if (tile && module.tiles.contains(tile->id))
      return text + " " + describeTile(module.tiles[tile->id], tile->address);
  }
  return text;
}

std::string describeQueued(const Machine &machine, const PipeOp &op) {
  std::string text = describeOp(machine.module(), op);
  if (!op.inner || !op.work)
    return text;
  for (const OperandValue &operand : op.work->operands) {
    const auto *tensor = std::get_if<TensorValue>(&operand);
    if (!tensor || tensor->elementCount() == 0)
      continue;
    const bool reads = op.pipe == Pipe::MTE2;
    return formatText("{}, {} the chunk at {}", text, reads ? "from" : "to",
                      describeElements(machine, tensor->address, 1));
  }
  return text;
}

std::string describeWrites(const Machine &machine, const Footprint &footprint) {
  std::vector<std::string> names;
  for (const Access &access : footprint.accesses) {
    if (!isWrite(access.kind) || access.kind == AccessKind::Clobber)
      continue;
    std::string name;
    if (access.buffer.isGm())
      name = describeElements(machine, access.buffer, access.region.bounds());
    else if (access.tile && machine.module().tiles.contains(*access.tile))
      name = describeTile(machine.module().tiles[*access.tile], access.region.base);
    else
      name = nameOf(access.buffer.space());
    if (!llvm::is_contained(names, name))
      names.push_back(std::move(name));
  }
  constexpr size_t most = 3;
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("...");
  }
  return llvm::join(names, ", ");
}

std::string describeChoice(const Machine &machine, const Action &action) {
  const Module &module = machine.module();
  const Core &core = machine.core(action.core);

  if (action.kind == Action::Kind::Evict)
    return formatText("evict the {} line {}",
                      core.cache.find(action.line)->dirty ? "dirty" : "clean",
                      describeLine(machine, action.line));
  if (const PostedWrite *write = core.findPosted(action.id))
    return formatText("land the {} ({})", describePosted(machine, *write),
                      describePlace(module, write->instruction));
  if (const PipeOp *op = core.findQueued(action.id))
    return formatText("complete {} on {} ({})", describeOp(module, *op), nameOf(op->pipe),
                      describePlace(module, op->instruction));
  return "issue";
}

std::string describeSize(int64_t bytes) {
  constexpr std::array<llvm::StringLiteral, 5> units{"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  int64_t scale = 1;
  for (; bytes / scale >= 1024 && unit + 1 < units.size(); ++unit)
    scale *= 1024;
  if (bytes % scale == 0)
    return formatText("{} {}", bytes / scale, units[unit]);
  return formatText("{}.{} {}", bytes / scale, bytes % scale * 10 / scale, units[unit]);
}

} // namespace ptovm
