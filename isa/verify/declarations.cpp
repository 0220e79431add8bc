// The rules of tensors, tiles, events, FIFOs, parameters and expectations.
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/table/private_address.h"
#include "isa/verify/stages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace ptovm {
namespace {

using Objection = std::optional<std::string>;

/// Such a tensor takes its length from an input, which may be empty. It takes its type from the
/// pointer, and the instructions that follow the pointer are checked for that.
bool isBoundToPointer(const Module &module, const Global &global) {
  return global.shape.size() == 1 && global.initializer.kind == Initializer::Kind::Zero &&
         llvm::any_of(module.kernels, [&](const Kernel &kernel) {
           return !kernel.isEntry &&
                  llvm::any_of(kernel.parameters, [&](const Parameter &parameter) {
                    return parameter.isPointer && parameter.name == global.name;
                  });
         });
}

Objection checkInitialValues(const Global &global, RankId rank, uint32_t ranks) {
  using Kind = Initializer::Kind;
  const Kind kind = global.initializer.kind;
  std::vector<Scalar> range;
  for (const Expression &argument : global.initializer.arguments) {
    if (kind == Kind::List && rank != RankId{} && argument.postfix.size() == 1)
      continue;
    llvm::Expected<Scalar> value = argument.evaluate(rank, ranks);
    if (!value)
      return formatText("{}, on rank {}", llvm::toString(value.takeError()), indexOf(rank));
    if (kind == Kind::Random)
      range.push_back(*value);
    else if (kind != Kind::Iota && !canHold(global.type, *value))
      return formatText("{} is {}, which cannot hold {}", global.name, nameOf(global.type),
                        toString(*value));
  }
  if (kind == Kind::Random && isFloat(range[0].type))
    return "the seed of random must be an integer";
  if (kind == Kind::Random && global.type != ElementType::U64 &&
      !(range[1].toDouble() <= range[2].toDouble()))
    return formatText("random needs low <= high, but they are {} and {}", toString(range[1]),
                      toString(range[2]));
  return std::nullopt;
}

Objection checkTileLayout(const TileDecl &tile) {
  const TileType &type = tile.type;
  const llvm::StringRef layout = nameOf(type.layout);
  if (!isBoxed(type.layout)) {
    const bool byRows = type.layout == Layout::ND;
    const int64_t run = byRows ? type.shape.cols : type.shape.rows;
    // The vendor counts a 4-bit float as a byte here.
    const int64_t unit = types::fp4.contains(type.element) ? 32 : 256 / bitsOf(type.element);
    if (run % unit == 0)
      return std::nullopt;
    return formatText("a {} of an {} tile must be a multiple of {} bytes, but one of %{} has {}; "
                      "allocate {} {}s and narrow them with valid=",
                      byRows ? "row" : "column", layout, bytesOf(type.element, unit), tile.name,
                      bytesOf(type.element, run), (run / unit + 1) * unit,
                      byRows ? "column" : "row");
  }
  const Extent box = type.box();
  const bool anyRows = type.space == Space::Vec || type.fractalBytes == 32 || type.shape.rows == 1;
  if (type.shape.cols % box.cols == 0 && (anyRows || type.shape.rows % box.rows == 0))
    return std::nullopt;
  return formatText("layout {} needs whole boxes of {} x {}, but %{} is {} x {}; allocate a "
                    "multiple and narrow it with valid=",
                    layout, box.rows, box.cols, tile.name, type.shape.rows, type.shape.cols);
}

/// An address outside the buffer is left to the run, which finds it `out-of-bounds` when it is
/// used.
Objection checkTileFit(const Module &module, const TileDecl &tile) {
  const int64_t capacity = module.capacity(tile.type.space);
  if (*tile.address < 0 || *tile.address > maxTensorBytes)
    return formatText("at={} is not an address in any buffer", *tile.address);
  if (tile.totalBytes() <= capacity)
    return std::nullopt;
  return formatText("%{} does not fit in {}: it needs {} bytes, and the buffer has {} on {}",
                    tile.name, nameOf(tile.type.space), tile.totalBytes(), capacity,
                    module.profile().name);
}

} // namespace

Objection checkStorageType(const Module &module, ElementType type) {
  auto hasIt = [&](const Profile &profile) { return profile.storageTypes().contains(type); };
  if (hasIt(module.profile()))
    return std::nullopt;
  if (type == ElementType::F64)
    return "type f64 is only for scalar registers; the widest float in memory is f32";
  return formatText("type {} is not available on {}{}", nameOf(type), module.profile().name,
                    adviseProfiles(hasIt));
}

Objection checkGlobal(const Module &module, const Global &global) {
  if (global.shape.empty() || global.shape.size() > (global.growable ? 1 : maxDimensions))
    return formatText("a {}tensor has {}, but {} has {}", global.growable ? "growable " : "",
                      global.growable ? "1 dimension" : "1 to 5 dimensions", global.name,
                      global.shape.size());
  int64_t bits = bitsOf(global.type);
  for (int64_t extent : global.shape) {
    if (extent < 0 || (extent == 0 && !global.growable && !isBoundToPointer(module, global)))
      return formatText("the extents of {} must be positive, but one is {}", global.name, extent);
    if (llvm::MulOverflow(bits, extent, bits) != 0 || bits / 8 > maxTensorBytes)
      return formatText("{} is too large: a tensor can have at most {} bytes, whatever "
                        "--limit tensor-bytes=N allows",
                        global.name, maxTensorBytes);
  }
  if (Objection objection = checkStorageType(module, global.type);
      objection && !isBoundToPointer(module, global))
    return objection;
  const auto listed = static_cast<int64_t>(global.initializer.arguments.size());
  if (global.initializer.kind == Initializer::Kind::List && listed > global.elementCount())
    return formatText("{} has {} elements, but {} values are listed", global.name,
                      global.elementCount(), listed);
  for (RankId rank : IdRange(RankId{module.ranks}))
    if (Objection objection = checkInitialValues(global, rank, module.ranks))
      return objection;
  return std::nullopt;
}

Objection checkTile(const Module &module, const TileDecl &tile) {
  const TileType &type = tile.type;
  if (type.shape.rows < 1 || type.shape.cols < 1 || tile.count < 1)
    return formatText("the shape and the count of %{} must be positive", tile.name);
  if (type.fractalBytes != 32 && type.fractalBytes != 512 && type.fractalBytes != 1024)
    return formatText("fractal= must be 32, 512 or 1024, not {}", type.fractalBytes);
  if (type.pitch.rows < 1 || type.pitch.cols < 1)
    return formatText("within= of %{} must be positive", tile.name);
  if (!tile.hasSaneSize())
    return formatText("%{} does not fit in {}: it is larger than any buffer", tile.name,
                      nameOf(type.space));
  if (module.capacity(type.space) == 0)
    return formatText(
        "buffer {} is not available on {}{}", nameOf(type.space), module.profile().name,
        adviseProfiles([&](const Profile &profile) { return profile.capacity(type.space) > 0; }));
  if (Objection objection = checkStorageType(module, type.element))
    return objection;
  if (tile.valid.rows < 0 || tile.valid.cols < 0 || tile.valid.rows > type.shape.rows ||
      tile.valid.cols > type.shape.cols)
    return formatText("the valid region {} x {} lies outside %{}, which is {} x {}",
                      tile.valid.rows, tile.valid.cols, tile.name, type.shape.rows,
                      type.shape.cols);
  if (!tile.address)
    return std::nullopt;
  if (Objection objection = type.pitch == type.shape ? checkTileLayout(tile) : std::nullopt)
    return objection;
  return checkTileFit(module, tile);
}

Objection checkEvent(const EventDecl &event) {
  if (event.from == event.to || event.from == Pipe::All || event.to == Pipe::All)
    return formatText("an event joins two different pipes, but %{} has {} and {}", event.name,
                      nameOf(event.from), nameOf(event.to));
  return std::nullopt;
}

Objection checkFifo(const FifoDecl &fifo) {
  constexpr uint32_t maxSlots = 1024;
  if (fifo.slotBytes < 1 || fifo.slotBytes > unboundedScratchBytes)
    return formatText("slot_size= of %{} must be from 1 to {}", fifo.name, unboundedScratchBytes);
  if (fifo.slots < 1 || fifo.slots > maxSlots || fifo.localSlots < 1 || fifo.localSlots > maxSlots)
    return formatText("slots= and local_slots= of %{} must be from 1 to {}", fifo.name, maxSlots);
  return std::nullopt;
}

Objection checkPrivate(const Module &module, PrivateId id) {
  const PrivateDecl &object = module.privates[id];
  if (indexOf(id) == maxPrivates)
    return formatText("a program has at most {} objects in private memory", maxPrivates);
  if (object.bytes < 0 || object.bytes > maxPrivateBytes)
    return formatText("{} has {} bytes, but an object in private memory has at most {}",
                      object.name, object.bytes, maxPrivateBytes);
  if (std::ssize(object.contents) > object.bytes)
    return formatText("{} has {} bytes, but its values take {}", object.name, object.bytes,
                      object.contents.size());
  return std::nullopt;
}

Objection checkParameter(const Parameter &parameter) {
  const bool isContext = parameter.role == ParameterRole::Context;
  if (parameter.role == ParameterRole::Plain ||
      (isContext
           ? parameter.isPointer && (parameter.takesAnyType || types::wide.contains(parameter.type))
           : !parameter.isPointer))
    return std::nullopt;
  return formatText("role={} needs {}, which parameter {} is not",
                    wordAt(parameterRoleWords, indexOf(parameter.role)),
                    isContext ? "a pointer to i64 or u64" : "a scalar", parameter.name);
}

Objection checkExpectation(const Module &module, const Expectation &expectation) {
  if (Objection objection = checkSubscripts(module, expectation.operand))
    return objection;
  for (const double tolerance : {expectation.rtol, expectation.atol})
    if (tolerance < 0 || std::isnan(tolerance))
      return "rtol= and atol= must be zero or more";
  if (expectation.values.empty())
    return "an .expect needs at least one value";
  const Global &global = module.globals[std::get<GlobalId>(expectation.operand.base)];
  int64_t count = expectation.operand.subscripts.empty() ? global.elementCount() : 1;
  for (size_t axis = 0; axis < expectation.operand.subscripts.size(); ++axis) {
    const auto &[kind, first, second] = expectation.operand.subscripts[axis];
    const int64_t start = first.constant.integer();
    const int64_t bound = second.constant.integer();
    const int64_t size = global.shape[axis];
    // A slice that leaves the tensor is an out-of-bounds of the run.
    if (start < 0 || start > size || bound < 0)
      return std::nullopt;
    const int64_t extents[] = {1, bound - start, bound, size - start};
    const int64_t extent = extents[indexOf(kind)];
    if (extent < 0 || extent > size - start)
      return std::nullopt;
    count *= extent;
  }
  if (count == 0 && !global.growable)
    return "the slice is empty, so this .expect would check nothing";
  const auto listed = static_cast<int64_t>(expectation.values.size());
  if (listed != 1 && listed != count && !global.growable)
    return formatText("this .expect covers {} elements, but lists {} values", count, listed);
  return std::nullopt;
}

} // namespace ptovm
