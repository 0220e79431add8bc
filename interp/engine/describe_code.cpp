#include "interp/engine/describe_code.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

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
  // In C++ an instruction may stand anywhere in an expression, so the whole line says most.
  if (module.sources.languageAt(instruction.location) == Language::Cxx)
    return llvm::StringRef(location.lineText).split("//").first.trim().str();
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
  std::string text =
      (op.isPass() ? "part of " : "") + infoOf(op.work->instruction->opcode).mnemonic.str();
  for (const OperandValue &operand : op.work->operands) {
    const auto *tile = std::get_if<TileValue>(&operand);
    if (tile && module.tiles.contains(tile->id))
      return text + " " + describeTile(module.tiles[tile->id], tile->address);
  }
  return text;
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
