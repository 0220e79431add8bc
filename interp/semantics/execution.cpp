#include "interp/semantics/execution.h"

#include "interp/kernels/elementwise.h"
#include "interp/semantics/library/habits.h"
#include "interp/semantics/transfer.h"
#include "interp/state/parent_bounds.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

/// Room for a window's elements, reused from one instruction to the next.
std::byte *stagingFor(const Window &window) {
  thread_local std::vector<std::byte> staging;
  const auto size =
      static_cast<size_t>(bytesOf(window.type, window.rows.count * window.cols.count));
  if (staging.size() < size)
    staging.resize(size);
  return staging.data();
}

std::vector<std::byte> readDensely(const Window &window, Backing backing) {
  std::vector<std::byte> dense(
      static_cast<size_t>(bytesOf(window.type, window.rows.count * window.cols.count)));
  transfer(denseWindowLike(window), {dense.data()}, window, backing);
  return dense;
}

ByteRange boundsOfRegions(llvm::ArrayRef<Region> regions) {
  ByteRange all = regions.front().bounds();
  for (const Region &region : regions.drop_front())
    all = {std::min(all.begin, region.bounds().begin), std::max(all.end, region.bounds().end)};
  return all;
}

MapOp mapOpOfAtomic(ReduceOp op) {
  if (op == ReduceOp::Sum)
    return MapOp::Add;
  return op == ReduceOp::Max ? MapOp::Max : MapOp::Min;
}

} // namespace

void requirePlaced(const Module &module, const TileValue &tile, int64_t alignment) {
  const auto place = [&] {
    return formatText("%{} is at byte {} of {}", module.tiles[tile.id].name, tile.address,
                      nameOf(tile.type.space));
  };
  if (tile.address == unboundAddress)
    throw Fault(Code::BadOperand, formatText("%{} has no address yet", module.tiles[tile.id].name),
                "bind it with tassign");
  if (const int64_t capacity = module.capacity(tile.type.space);
      tile.address < 0 || tile.address >= capacity)
    throw Fault(Code::OutOfBounds, formatText("{}, which has {} bytes", place(), capacity));
  if (tile.address % alignment != 0)
    throw Fault(Code::Misaligned,
                formatText("{}, but must be aligned to {} bytes", place(), alignment));
}

Execution::Execution(const Module &module, const Work &work, Storage &storage, Footprint *footprint,
                     Computing computing)
    : module(module), instruction(*work.instruction), profile(module.profile()), work_(work),
      bytes_(storage), storage_(&storage), footprint_(footprint), computing_(computing) {
  // A tmp needs a place only where `useScratch` finds that it is touched.
  const TileValue *tmp = libraryCall().find("tmp");
  for (const OperandValue &operand : work.operands) {
    if (const auto *tensor = std::get_if<TensorValue>(&operand))
      admit(*tensor);
    else if (const auto *tile = std::get_if<TileValue>(&operand); tile && tile != tmp)
      admit(*tile);
  }
}

Execution::Execution(const Module &module, const Work &work, WorkBytes &bytes)
    : module(module), instruction(*work.instruction), profile(module.profile()), work_(work),
      bytes_(bytes) {}

Storage &Execution::wholeMachine() {
  if (computing_ == Computing::Later)
    throw ValuesNeeded();
  return *storage_;
}

void Execution::admit(const TensorValue &tensor) {
  const int64_t offset = tensor.address.offset();
  // The tail of a loop may start past the end, where it must not make a tensor grow.
  if (tensor.overhangs.empty() && tensor.elementCount() > 0)
    requireInside(module, storage_->globalMemory(), Buffer(tensor.address), {offset, offset});
  if (offset % bytesOf(tensor.type) != 0)
    throw Fault(Code::Misaligned,
                formatText("byte offset {} is not a multiple of {}, the size of {}", offset,
                           bytesOf(tensor.type), ptovm::nameOf(tensor.type)));
}

void Execution::admit(const TileValue &tile) {
  if (tile.isShaped && !instruction.has(Trait::AnyShape | Trait::Lanes))
    throw Fault(Code::BadOperand, formatText("{} cannot take {}, whose shape was given at run time",
                                             mnemonic(), nameOf(tile)));
  // The scalar unit reaches single elements, wherever their tile starts. So do some lanes.
  const bool isByElement =
      infoOf(instruction.opcode).pipe == Pipe::S || instruction.has(Trait::Lanes);
  requirePlaced(module, tile,
                isByElement ? bytesOf(tile.type.element) : alignmentOf(tile.type.space));
  // Growing now keeps the pointers that the semantics get from moving later.
  bytes_.scratch(tile.buffer(), std::min(tile.span().end, module.capacity(tile.type.space)));
}

bool Execution::has(size_t position) const {
  return position < work_.operands.size() &&
         !std::holds_alternative<std::monostate>(work_.operands[position]);
}

bool Execution::isTile(size_t position) const {
  return has(position) && std::holds_alternative<TileValue>(work_.operands[position]);
}

const TileValue &Execution::tile(size_t position) const {
  return std::get<TileValue>(work_.operands[position]);
}

const TensorValue &Execution::tensor(size_t position) const {
  return std::get<TensorValue>(work_.operands[position]);
}

Scalar Execution::scalar(size_t position) const {
  return std::get<Scalar>(work_.operands[position]);
}

llvm::ArrayRef<Scalar> Execution::list(size_t position) const {
  return std::get<ScalarList>(work_.operands[position]);
}

llvm::ArrayRef<Scalar> Execution::option(Attribute attribute) const {
  for (const auto &[key, values] : work_.options)
    if (key == attribute)
      return values;
  return {};
}

int64_t Execution::option(Attribute attribute, int64_t otherwise) const {
  const llvm::ArrayRef<Scalar> values = option(attribute);
  return values.empty() ? otherwise : values.front().integer();
}

std::string Execution::nameOf(const TileValue &tile) const {
  return "%" + module.tiles[tile.id].name;
}

bool Execution::admitOverrun(Buffer buffer, ByteRange bytes, AccessKind kind) {
  const GlobalMemory &memory = storage_->globalMemory();
  if (!memory.isAllocated(buffer))
    return false;
  const int64_t size = memory.sizeOf(buffer);
  const int64_t overrun = bytes.end - size;
  const int64_t reserved = roundUpTo(size, 32) + 32 - size;
  const bool loads = kind == AccessKind::CopyRead;
  if (bytes.begin < 0 || bytes.begin >= size || overrun <= 0 ||
      overrun > (loads ? maxOverrunBytes : reserved))
    return false;
  const std::string place =
      formatText("{} past the end of {}", countOf(static_cast<uint64_t>(overrun), "byte"),
                 module.globals[buffer.tensor()].name);
  if (!loads)
    complain(Code::OutOfBounds, "the access reaches " + place,
             "aclrtMalloc leaves room there, but a part of a larger buffer may have none");
  else if (overrun > reserved)
    complain(Code::Uninitialized,
             formatText("the load reaches {}, where aclrtMalloc reserves only {}", place, reserved),
             "a card may have other data there, or no memory; load less, or allocate more");
  return true;
}

void Execution::holdToShape(TileId id, ByteRange bytes) {
  for (const OperandValue &operand : work_.operands) {
    const auto *tile = std::get_if<TileValue>(&operand);
    if (!tile || tile->id != id || !tile->isShaped)
      continue;
    // Buffers are given out in whole blocks.
    if (const ByteRange span = tile->span(); bytes.end > roundUpTo(span.end, 32))
      complain(Code::OutOfBounds,
               formatText("the access ends {} bytes past the end of the tile {}, which has {}",
                          bytes.end - span.end, nameOf(*tile),
                          countOf(static_cast<uint64_t>(span.size()), "byte")),
               "a card would use whatever lies after it; make it longer, or the access shorter");
    return;
  }
}

Backing Execution::claim(const Window &window, AccessKind kind) {
  if (!storage_)
    return window.buffer.isGm() ? Backing{.gm = &bytes_.pages()}
                                : Backing{bytes_.scratch(window.buffer, 0)};
  requireInsideParents(module, window);
  llvm::SmallVector<Region, 1> regions = window.regions();
  const ByteRange bounds = regions.empty() ? ByteRange{} : boundsOfRegions(regions);
  Backing backing;
  if (window.buffer.isGm()) {
    backing.gm = &bytes_.pages();
    if (!admitOverrun(window.buffer, bounds, kind))
      requireInside(module, storage_->globalMemory(), window.buffer, bounds);
    storage_->noteGmAccess(window.buffer, bounds, isWrite(kind));
    if (computing_ == Computing::Later)
      for (const Region &region : regions)
        claimsInGm_.push_back({window.buffer, region, kind});
  } else {
    const Space space = window.buffer.space();
    if (bounds.begin < 0 || bounds.end > module.capacity(space))
      throw Fault(Code::OutOfBounds,
                  formatText("{} covers bytes {} to {} of {}, which has {} bytes",
                             window.tile ? "%" + module.tiles[*window.tile].name : "the access",
                             bounds.begin, bounds.end - 1, ptovm::nameOf(space),
                             module.capacity(space)));
    if (footprint_ && window.tile && kind != AccessKind::Clobber)
      holdToShape(*window.tile, bounds);
    // A clobber changes no byte, so it need not make the scratchpad grow.
    backing.host = bytes_.scratch(window.buffer, kind == AccessKind::Clobber ? 0 : bounds.end);
    for (const auto &[buffer, bytes] : lent_)
      if (buffer == window.buffer && bytes != backing.host)
        throw Fault(Code::OutOfBounds, "the instruction reaches beyond the bytes of its tiles");
  }
  if (kind != AccessKind::Clobber)
    bytesUsed_ += bytesOf(window.type, window.rows.count * window.cols.count);
  if (footprint_)
    for (Region &region : regions)
      footprint_->accesses.push_back(
          {window.buffer, std::move(region), kind, window.type, window.tile});
  return backing;
}

Backing Execution::claimValues(const Window &window, AccessKind kind) {
  if (computing_ == Computing::Later && !leavesValues_)
    throw ValuesNeeded();
  const Backing backing = claim(window, kind);
  if (footprint_ && footprint_->keepsValues && !window.extent().empty()) [[unlikely]] {
    if (!isWrite(kind) || kind == AccessKind::Accumulate)
      footprint_->values.push_back({window, false, readDensely(window, backing)});
    if (isWrite(kind))
      footprint_->values.push_back({window, true});
  }
  return backing;
}

llvm::MutableArrayRef<WindowValues> Execution::keptValues() {
  if (!footprint_)
    return {};
  return footprint_->values;
}

void Execution::placeAmongLanes(Rect lanes) {
  if (!keptValues().empty())
    keptValues().back().lanes = lanes;
}

void Execution::setMixing(Mixing mixing) {
  if (footprint_)
    footprint_->mixing = mixing;
}

void Execution::keepResults() {
  for (WindowValues &kept : footprint_->values)
    if (const Buffer buffer = kept.window.buffer; kept.isWritten)
      kept.dense = readDensely(kept.window, buffer.isGm() ? Backing{.gm = &bytes_.pages()}
                                                          : Backing{bytes_.scratch(buffer, 0)});
}

std::byte *Execution::lend(const Window &window, AccessKind kind) {
  std::byte *bytes = claimValues(window, kind).host;
  if (!llvm::is_contained(lent_, std::pair(window.buffer, bytes)))
    lent_.emplace_back(window.buffer, bytes);
  return bytes + window.base;
}

const std::byte *Execution::read(const Window &window, AccessKind kind) {
  return lend(window, kind);
}

void Execution::reserve(Buffer scratchpad, int64_t end) {
  bytes_.scratch(scratchpad, std::min(end, module.capacity(scratchpad.space())));
}

std::byte *Execution::write(const Window &window) { return lend(window, AccessKind::Write); }

std::byte *Execution::update(const Window &window) {
  if (footprint_)
    claimValues(window, AccessKind::Read);
  return write(window);
}

void Execution::clobber(const Window &window) { claim(window, AccessKind::Clobber); }

void Execution::clobberAfterResult(Window window) {
  const size_t first = footprint_ ? footprint_->accesses.size() : 0;
  window.tile.reset();
  clobber(window);
  if (footprint_)
    for (Access &access : llvm::drop_begin(footprint_->accesses, first))
      access.followsResult = true;
}

void Execution::move(const Window &to, Backing target, const Window &from, Backing source) const {
  if (!skipsValues())
    transfer(to, target, from, source);
}

void Execution::gather(const Window &from, std::byte *dense, AccessKind kind) {
  move(denseWindowLike(from), {dense}, from, claimValues(from, kind));
}

void Execution::inspect(const Window &from, std::byte *dense) {
  gather(from, dense, AccessKind::CopyRead);
}

void Execution::scatter(const Window &to, const std::byte *dense) {
  move(to, claimValues(to, AccessKind::Write), denseWindowLike(to),
       {const_cast<std::byte *>(dense)});
}

void Execution::scatterConverted(const Window &to, const std::byte *dense, const Window &from) {
  scatter(to, dense);
  derive(to, from);
}

void Execution::derive(const Window &to, const Window &from) {
  if (footprint_)
    footprint_->conversions.push_back({to, from});
}

void Execution::accumulate(const Window &to, const std::byte *dense, ReduceOp op) {
  const Backing target = claimValues(to, AccessKind::Accumulate);
  if (skipsValues())
    return;
  // Row by row, so that rows which share bytes all count.
  for (int64_t row = 0; row < to.rows.count; ++row) {
    const Window part = to.slice({{1, to.cols.count}, row, 0});
    std::byte *held = stagingFor(part);
    transfer(denseWindowLike(part), {held}, part, target);
    const BlockOut sums{held, 0, to.type, part.extent()};
    mapBlock(mapOpOfAtomic(op), sums, sums,
             {dense + bytesOf(to.type, row * to.cols.count), 0, to.type});
    transfer(part, target, denseWindowLike(part), {held});
  }
}

void Execution::copy(const Window &to, const Window &from) {
  Backing source = claim(from, AccessKind::CopyRead);
  const Backing target = claim(to, AccessKind::CopyWrite);
  if (footprint_ && computing_ != Computing::Never && !to.extent().empty())
    footprint_->copies.push_back({to, from});
  if (skipsValues())
    return;
  if (to.buffer != from.buffer && !(source.gm && target.gm))
    return transfer(to, target, from, source);
  if (source.host)
    source = target;
  // A flat transfer within GM has no tile to bound it. It goes in pieces, in the order of memmove.
  const int64_t cols = from.cols.count;
  const int64_t piece = source.gm && from.rows.count == 1 ? int64_t{1} << 20 : cols;
  for (int64_t done = 0; done < cols; done += piece) {
    const int64_t count = std::min(piece, cols - done);
    const bool backwards =
        std::pair(to.base, to.cols.first) > std::pair(from.base, from.cols.first);
    const Rect rect{{from.rows.count, count}, 0, backwards ? cols - done - count : done};
    const Window part = from.slice(rect);
    std::byte *staged = stagingFor(part);
    transfer(denseWindowLike(part), {staged}, part, source);
    transfer(to.slice(rect), target, denseWindowLike(part), {staged});
  }
}

void Execution::fill(const Window &to, Scalar value) {
  Window row = denseWindowLike(to).slice({{1, to.cols.count}});
  std::byte *values = stagingFor(row);
  for (int64_t col = 0; col < to.cols.count; ++col)
    storeElement(values, col, value);
  row.rows = Axis::strided(to.rows.count, 0);
  move(to, claim(to, AccessKind::Write), row, {values});
}

void Execution::record(const Packing &packing) {
  if (footprint_)
    footprint_->packings.push_back(packing);
}

void Execution::setResult(size_t position, Scalar value) {
  wholeMachine().setRegister(*std::get<Value>(instruction.operands[position]).reg, value);
}

void Execution::complain(Code code, std::string message, std::string help) {
  if (footprint_)
    footprint_->complaints.push_back({code, std::move(message), std::move(help)});
}

bool Execution::follows(DeviceRule rule) const { return infoOf(rule).holdsOn(profile); }

void Execution::breaks(DeviceRule rule, std::string message, std::string help) {
  if (footprint_ && follows(rule))
    footprint_->complaints.push_back(complaintOf(rule, std::move(message), std::move(help)));
}

void Execution::requireWithin(DeviceRule limit, int64_t value, llvm::StringRef effect) {
  const DeviceRuleInfo &info = infoOf(limit);
  if (!info.range->contains(value) && follows(limit))
    complain(*info.verdict, info.describeExcess(value, profile), effect.str());
}

void execute(Execution &execution) {
  switch (execution.instruction.opcode) {
#define WORK_INSN(id, ...)                                                                         \
  case Opcode::id:                                                                                 \
    exec##id(execution);                                                                           \
    execution.allowLaterValues(false);                                                             \
    return applyLibraryHabits(execution);
#include "isa/table/instructions.def"
  case Opcode::Ld:
  case Opcode::St:
    return execUbAccess(execution);
  case Opcode::TPutAsync:
  case Opcode::TGetAsync:
    return execution.copy(windowOf(execution.tensor(0)), windowOf(execution.tensor(1)));
  default:
    break;
  }
}

} // namespace ptovm
