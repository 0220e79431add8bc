#include "tools/trim/proof/known_values.h"

#include "interp/engine/typed_scalar.h"
#include "isa/table/private_address.h"

namespace ptovm::trim {
namespace {

constexpr int64_t wordBytes = 8;

/// No address or extent of a tile comes near it, so sums and products cannot overflow.
bool isSane(std::optional<int64_t> number) { return number && *number >= 0 && *number < 1 << 28; }

int64_t bytesOfElements(const TileType &type, int64_t count) {
  return count * bitsOf(type.element) / 8;
}

} // namespace

KnownValues::Cell KnownValues::initialCell(const Key &key) const {
  const auto [kind, id, part] = key;
  if (kind == Kind::TileBegin || kind == Kind::TileEnd) {
    const TileDecl &tile = module_->tiles[static_cast<TileId>(id)];
    if (!tile.address)
      return unknownCell;
    return {static_cast<uint64_t>(*tile.address + part * tile.slotBytes() +
                                  (kind == Kind::TileEnd ? tile.type.spanBytes() : 0))};
  }
  if (kind != Kind::PrivateWord || cells_.contains({Kind::LostObject, id, 0}))
    return unknownCell;
  const std::vector<std::byte> &contents = module_->privates[static_cast<PrivateId>(id)].contents;
  Cell word;
  for (int64_t byte = 0; byte < wordBytes && part * wordBytes + byte < std::ssize(contents); ++byte)
    word.bits |= static_cast<uint64_t>(contents[static_cast<size_t>(part * wordBytes + byte)])
                 << 8 * byte;
  return word;
}

KnownValues::Cell KnownValues::cellAt(const Key &key) const {
  const auto found = cells_.find(key);
  return found == cells_.end() ? initialCell(key) : found->second;
}

void KnownValues::put(const Key &key, Cell cell) {
  if (cell == initialCell(key))
    cells_.erase(key);
  else
    cells_[key] = cell;
}

std::optional<int64_t> KnownValues::of(const Value &value) const {
  const Cell base = value.reg ? cellAt({Kind::Register, indexOf(*value.reg), 0}) : Cell{};
  if (base.unknown != 0 || isFloat(value.constant.type))
    return std::nullopt;
  return static_cast<int64_t>(base.bits + value.constant.bits);
}

void KnownValues::assign(RegisterId reg, std::optional<int64_t> value) {
  put({Kind::Register, indexOf(reg), 0}, value ? Cell{static_cast<uint64_t>(*value)} : unknownCell);
}

std::pair<int64_t, int64_t> KnownValues::slotsOf(const TileRef &tile) const {
  const int64_t count = module_->tiles[tile.tile].count;
  const std::optional<int64_t> slot = tile.slot ? of(*tile.slot) : 0;
  return slot && *slot >= 0 && *slot < count ? std::pair(*slot, *slot + 1)
                                             : std::pair(int64_t{0}, count);
}

ByteRange KnownValues::bytesOf(const TileRef &tile) const {
  ByteRange bytes{INT64_MAX, 0};
  for (auto [slot, last] = slotsOf(tile); slot < last; ++slot) {
    const Cell begin = cellAt({Kind::TileBegin, indexOf(tile.tile), slot});
    const Cell end = cellAt({Kind::TileEnd, indexOf(tile.tile), slot});
    if (begin.unknown != 0 || end.unknown != 0)
      return wholeBuffer;
    bytes = {std::min(bytes.begin, static_cast<int64_t>(begin.bits)),
             std::max(bytes.end, static_cast<int64_t>(end.bits))};
  }
  return bytes;
}

void KnownValues::bind(const TileRef &tile, ByteRange bytes) {
  auto [slot, last] = slotsOf(tile);
  const bool isKnown = bytes != wholeBuffer && last == slot + 1;
  for (; slot < last; ++slot)
    for (const auto &[kind, edge] :
         {std::pair(Kind::TileBegin, bytes.begin), std::pair(Kind::TileEnd, bytes.end)})
      put({kind, indexOf(tile.tile), slot},
          isKnown ? Cell{static_cast<uint64_t>(edge)} : unknownCell);
}

ByteRange KnownValues::bytesBoundBy(const Instruction &instruction, const TileRef &tile) const {
  const auto number = [&](size_t position) {
    return of(std::get<Value>(instruction.operands[position]));
  };
  const TileType &type = module_->tiles[tile.tile].type;
  if (instruction.opcode == Opcode::TAssign) {
    if (!isSane(number(1)))
      return wholeBuffer;
    if (!instruction.hasOperand(2))
      return {*number(1), *number(1) + type.spanBytes()};
    return {*number(1), isSane(number(2)) && isSane(number(3))
                            ? *number(1) + bytesOfElements(type, *number(2) * *number(3))
                            : wholeBuffer.end};
  }
  if (instruction.opcode == Opcode::TPop) {
    const bool hasOwnSlots = llvm::any_of(module_->code, [](const Instruction &other) {
      return other.opcode == Opcode::TBind && other.hasOperand(2);
    });
    return hasOwnSlots ? wholeBuffer : bytesOf(tile);
  }
  const auto &source = std::get<TileRef>(instruction.operands[1]);
  const TileType &parent = module_->tiles[source.tile].type;
  const ByteRange bytes = bytesOf(source);
  if (instruction.opcode == Opcode::TGetScaleAddr || bytes.end == wholeBuffer.end)
    return wholeBuffer;
  if (instruction.opcode != Opcode::TSubview)
    return {bytes.begin, bytes.end + std::max<int64_t>(0, type.spanBytes() - parent.spanBytes())};
  if (bytes.size() != parent.spanBytes() || !isSane(number(2)) || !isSane(number(3)) ||
      *number(2) > parent.shape.rows || *number(3) > parent.shape.cols)
    return bytes;
  const int64_t begin =
      bytes.begin + bytesOfElements(parent, parent.matrixLayout().offset(*number(2), *number(3)));
  return {begin, std::min(bytes.end, begin + type.spanBytes())};
}

std::optional<int64_t> KnownValues::addressOf(const Instruction &access) const {
  const auto *pointer = std::get_if<Pointer>(&tensorOperandOf(access)->base);
  return pointer ? of(pointer->address) : std::nullopt;
}

std::optional<int64_t> KnownValues::load(const Instruction &instruction) const {
  const std::optional<int64_t> address = addressOf(instruction);
  const std::optional<PrivateId> object = address ? module_->privateAt(*address) : std::nullopt;
  const ElementType type = module_->typeOf(*tensorOperandOf(instruction), instruction);
  if (!object || isFloat(type))
    return std::nullopt;
  uint64_t bits = 0;
  for (int64_t byte = 0; byte < ptovm::bytesOf(type); ++byte) {
    const int64_t offset = *address - privateAddress(*object) + byte;
    const Cell word = cellAt({Kind::PrivateWord, indexOf(*object), offset / wordBytes});
    if ((word.unknown >> offset % wordBytes * 8 & 0xFF) != 0)
      return std::nullopt;
    bits |= (word.bits >> offset % wordBytes * 8 & 0xFF) << 8 * byte;
  }
  return Scalar::fromBits(bits, type).integer();
}

void KnownValues::store(const Instruction &instruction) {
  const std::optional<int64_t> address = addressOf(instruction);
  if (!address) {
    for (const PrivateId object : reach_->of(instruction).objects) {
      cells_.erase(cells_.lower_bound({Kind::PrivateWord, indexOf(object), 0}),
                   cells_.lower_bound({Kind::PrivateWord, indexOf(object) + 1, 0}));
      cells_[{Kind::LostObject, indexOf(object), 0}] = {};
    }
    return;
  }
  const std::optional<PrivateId> object = module_->privateAt(*address);
  const ElementType type = module_->typeOf(*tensorOperandOf(instruction), instruction);
  const std::optional<int64_t> value = of(std::get<Value>(instruction.operands[1]));
  for (int64_t byte = 0; object && byte < ptovm::bytesOf(type); ++byte) {
    const int64_t offset = *address - privateAddress(*object) + byte;
    const Key key{Kind::PrivateWord, indexOf(*object), offset / wordBytes};
    const int64_t shift = offset % wordBytes * 8;
    const uint64_t mask = uint64_t{0xFF} << shift;
    Cell word = cellAt(key);
    word = {word.bits & ~mask, word.unknown & ~mask};
    if (value && !isFloat(type))
      word.bits |= (static_cast<uint64_t>(*value) >> 8 * byte & 0xFF) << shift;
    else
      word.unknown |= mask;
    put(key, word);
  }
}

std::optional<int64_t> KnownValues::compute(const Instruction &instruction) const {
  const auto number = [&](size_t position) {
    return of(std::get<Value>(instruction.operands[position]));
  };
  if (instruction.opcode == Opcode::Ld)
    return load(instruction);
  if (instruction.opcode == Opcode::Addr) {
    const auto *tile = std::get_if<TileRef>(&instruction.operands[1]);
    return tile && bytesOf(*tile).size() == module_->tiles[tile->tile].type.spanBytes()
               ? std::optional(bytesOf(*tile).begin)
               : std::nullopt;
  }
  if (instruction.opcode == Opcode::Sel)
    return number(1) ? number(*number(1) != 0 ? 2 : 3) : std::nullopt;
  const ElementType type = instruction.word<Attribute::Type>().value_or(ElementType::I64);
  if (infoOf(instruction.opcode).instructionClass != InstructionClass::Register || isFloat(type))
    return std::nullopt;
  for (size_t position = 1; instruction.hasOperand(position); ++position)
    if (!number(position))
      return std::nullopt;
  const bool divides = instruction.opcode == Opcode::Div || instruction.opcode == Opcode::Rem;
  if (divides && coerce(Scalar::ofInteger(*number(2)), type).bits == 0)
    return std::nullopt;
  return computeTyped(instruction,
                      [&](const Value &value) { return Scalar::ofInteger(*of(value)); })
      .integer();
}

bool KnownValues::execute(const Instruction &instruction, bool isResultWanted) {
  if (instruction.opcode == Opcode::Assert || instruction.opcode == Opcode::Require) {
    const Value &condition = std::get<Value>(instruction.operands[0]);
    return condition.reg || condition.constant.bits != 0;
  }
  if (instruction.opcode == Opcode::St)
    store(instruction);
  if (const TileRef *tile = tileBoundBy(instruction))
    bind(*tile, bytesBoundBy(instruction, *tile));
  for (const auto &[position, operand] : llvm::enumerate(instruction.operands))
    if (instruction.operandForm().at(position).kind == OperandKind::Out &&
        instruction.hasOperand(position))
      assign(*std::get<Value>(operand).reg,
             isResultWanted && position == 0 ? compute(instruction) : std::nullopt);
  return true;
}

void KnownValues::reduce(const Demand::Needs &demanded, History &history, size_t mostValues) {
  for (auto [key, cell] : std::exchange(cells_, {})) {
    const auto [kind, id, part] = key;
    if (kind < Kind::PrivateWord) {
      const auto need =
          demanded.find(kind == Kind::Register ? static_cast<FlowVariable>(id)
                                               : contentsOf(*module_, static_cast<TileId>(id)));
      if (need == demanded.end())
        continue;
      cell.bits = static_cast<uint64_t>(need->second.reduce(static_cast<int64_t>(cell.bits)));
    }
    std::set<uint64_t> &seen = history[key];
    if (seen.size() <= mostValues)
      seen.insert(cell.bits);
    if (seen.size() <= mostValues)
      cells_[key] = cell;
    else if (kind != Kind::Register)
      cells_[key] = unknownCell;
  }
}

llvm::hash_code KnownValues::hash() const {
  llvm::hash_code all = 0;
  for (const auto &[key, cell] : cells_)
    all = llvm::hash_combine(all, key, cell.bits, cell.unknown);
  return all;
}

} // namespace ptovm::trim
