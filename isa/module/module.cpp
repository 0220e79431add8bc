#include "isa/module/module.h"

#include "isa/support/format.h"
#include "isa/support/multiples.h"
#include "isa/table/private_address.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace ptovm {
namespace {

/// The pipe that writes `to` and reads `from`, where an empty side is GM or a constant.
Pipe pipeOfRoute(std::optional<Space> to, std::optional<Space> from) {
  if (from == Space::Acc || (to == Space::Scaling && from))
    return Pipe::FIX;
  if (!to)
    return Pipe::MTE3;
  if (to == Space::Vec)
    return from == Space::Mat ? Pipe::MTE1 : Pipe::V;
  if (to == Space::Mat)
    return from == Space::Vec ? Pipe::MTE3 : Pipe::MTE2;
  return Pipe::MTE1;
}

} // namespace

int64_t productOfExtents(llvm::ArrayRef<int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

int64_t Global::elementCount() const { return productOfExtents(shape); }

std::string Global::typeText() const {
  std::string extents;
  for (const int64_t extent : shape)
    extents += formatText(extents.empty() ? "{}" : ",{}", extent);
  return formatText("{}[{}]", nameOf(type), extents);
}

llvm::ArrayRef<int64_t> Global::shapeAround(int64_t position) const {
  return !userShape.empty() && position < productOfExtents(userShape) ? userShape : shape;
}

std::string Global::elementText(int64_t position) const {
  std::string inner;
  for (const int64_t extent : llvm::reverse(shapeAround(position).drop_front())) {
    inner.insert(0, formatText(", {}", position % extent));
    position /= extent;
  }
  return formatText("{}[{}{}]", name, position, inner);
}

bool TileDecl::hasSaneSize() const {
  constexpr int64_t most = 2 * unboundedScratchBytes;
  auto isSane = [](Extent extent) {
    return extent.rows >= 1 && extent.cols >= 1 && extent.rows <= most / extent.cols;
  };
  return isSane(type.shape) && isSane(type.pitch) && count >= 1 && count <= 65536 &&
         type.spanBytes() <= 8 * most;
}

int64_t TileDecl::alignment() const {
  return type.space == Space::Acc ? 1024 : alignmentOf(type.space);
}

int64_t TileDecl::slotBytes() const { return roundUpTo(type.spanBytes(), alignment()); }

bool Kernel::runsOn(CoreKind kind) const {
  return std::ranges::find(sections, kind, &Section::kind) != sections.end();
}

Module::Module() {
  for (size_t index = 0; index < specialRegisterCount; ++index)
    registers.add(wordAt(specialRegisterWords, index).str());
}

int64_t Module::capacity(Space space) const {
  return unboundedScratch ? unboundedScratchBytes : profile().capacity(space);
}

bool Module::launchesUnder(SyncMode mode) const {
  return llvm::any_of(launches, [&](KernelId id) { return kernels[id].sync == mode; });
}

std::optional<GlobalId> Module::findGlobal(llvm::StringRef name) const {
  for (GlobalId id : IdRange(globals.nextId()))
    if (globals[id].name == name || llvm::is_contained(globals[id].otherNames, name))
      return id;
  return std::nullopt;
}

std::optional<PrivateId> Module::privateAt(int64_t address) const {
  if (spaceOfAddress(address) != AddressSpace::Private)
    return std::nullopt;
  const PrivateId id = nearestPrivate(address);
  const int64_t offset = address - privateAddress(id);
  if (!privates.contains(id) || offset < 0 || offset > privates[id].bytes)
    return std::nullopt;
  return id;
}

ElementType Module::typeOf(const TensorRef &tensor, const Instruction &instruction) const {
  if (const auto *global = std::get_if<GlobalId>(&tensor.base))
    return globals[*global].type;
  if (const auto *view = std::get_if<ViewId>(&tensor.base))
    return views[*view].type;
  return instruction.word<Attribute::Type>().value_or(ElementType::U8);
}

Pipe Module::pipeOf(const Instruction &instruction) const {
  if (const std::optional<Pipe> chosen = instruction.word<Attribute::RunsOn>())
    return *chosen;
  if (instruction.opcode == Opcode::TCi &&
      std::holds_alternative<TileRef>(instruction.operands.back()))
    return Pipe::V;
  if (const std::optional<Pipe> fixed = infoOf(instruction.opcode).pipe)
    return *fixed;
  std::optional<Space> to;
  std::optional<Space> from;
  const OperandForm &form = instruction.operandForm();
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const auto *tile = std::get_if<TileRef>(&instruction.operands[position]);
    const OperandKind kind = form.at(position).kind;
    std::optional<Space> &side = kind == OperandKind::Src ? from : to;
    if (tile && !side && kind != OperandKind::Tmp && kind != OperandKind::Tile)
      side = tiles[tile->tile].type.space;
  }
  return pipeOfRoute(to, from);
}

} // namespace ptovm
