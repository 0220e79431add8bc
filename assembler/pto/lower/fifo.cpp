// The pipes between a cube core and its vector cores. An op names its pipe either by `id`, with the
// direction in its own name, or by a `!pto.pipe` operand.
#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/parameters.h"
#include "assembler/pto/lower/push_epilogue.h"
#include "assembler/pto/lower/regions.h"
#include "assembler/pto/lower/tile_ops.h"
#include "assembler/pto/lower/tiles.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

constexpr int64_t mostFifoSlots = 1 << 16;

void lowerBufferAddress(Lowering &lowering, const Op &op) {
  static const Type addressType{.element = ElementType::I32};
  const Attr &name = op.get("name");
  const llvm::StringRef owner = op.name == "pto.reserve_buffer"
                                    ? lowering.frames.back().function->name
                                    : op.get("peer_func").word();
  const ReservedBuffer *buffer = lowering.translation.outline.findBuffer(owner, name.word());
  if (!buffer)
    throw Error(name.text, formatText("@{} reserves no buffer named {}", owner, name.text));
  if (buffer->base + buffer->bytes > lowering.profile.capacity(buffer->space))
    lowering.builder.setUnboundedScratch();
  lowering.defineResult(op, {&addressType, integerValue(buffer->base), buffer});
}

uint32_t slotCountOf(const Op &op, llvm::StringRef attribute, int64_t fallback) {
  const int64_t count = op.integerOr(attribute, fallback);
  if (count < 1 || count > mostFifoSlots)
    throw Error(op.name, formatText("{} must be from 1 to {}", attribute, mostFifoSlots));
  return static_cast<uint32_t>(count);
}

/// A pipe takes two cross-core ids for each direction. The run refuses an id that does not exist.
uint8_t firstFlagOf(const Lowering &lowering, const Op &op, bool isSecondDirection) {
  constexpr int64_t highest = UINT8_MAX - 4;
  const int64_t base = op.integerOr("flag_base", lowering.nextFifoFlag);
  if (base < 0 || base > highest)
    throw Error(op.name, formatText("{} is not a cross-core id", base));
  return static_cast<uint8_t>(base + (isSecondDirection && op.find("flag_base") ? 2 : 0));
}

/// The two ends find each other by the consumer's buffer, or else by agreeing in all they say.
FifoId declareFifo(Lowering &lowering, const Op &op, FifoDecl fifo, const ReservedBuffer *buffer) {
  const std::string key =
      buffer ? formatText("{} {}", indexOf(fifo.direction), buffer->key)
             : formatText("{} {} {} {} {}", indexOf(fifo.direction), op.integerOr("id", 0),
                          op.integerOr("flag_base", 0), fifo.slotBytes, fifo.slots);
  fifo.name = buffer                                          ? buffer->op->get("name").word()
              : fifo.direction == FifoDirection::CubeToVector ? "c2v"
                                                              : "v2c";
  const auto [known, isNew] = lowering.translation.fifos.try_emplace(key);
  if (isNew)
    known->second = lowering.builder.addFifo(fifo);
  const FifoDecl &declared = lowering.builder.module().fifos[known->second];
  if (declared.slotBytes != fifo.slotBytes || declared.slots != fifo.slots)
    lowering.fail(formatText("the other end of this pipe has {} slots of {} bytes", declared.slots,
                             declared.slotBytes));
  lowering.nextFifoFlag = std::max(lowering.nextFifoFlag, static_cast<uint8_t>(declared.flag + 2));
  return known->second;
}

/// The ring `skipped` bytes into this block's share of the buffer.
TensorRef ringOf(Lowering &lowering, const Use &buffer, int64_t skipped, int64_t bytesOfBlock) {
  TensorRef whole = lowering.tensor(buffer);
  if (skipped == 0 && bytesOfBlock == 0)
    return whole;
  Value first = lowering.compute(Opcode::Addr, {whole});
  if (bytesOfBlock != 0)
    first = lowering.step(
        Opcode::Add, first,
        lowering.scaled(Value::ofRegister(registerOf(SpecialRegister::Block)), bytesOfBlock));
  return {Pointer{{first.reg, Scalar::ofInteger(skipped)}}};
}

Channel setUpChannel(Lowering &lowering, const Op &op) {
  const int64_t directions = op.get("dir_mask").integer();
  const int64_t slotBytes = op.get("slot_size").integer();
  if (directions < 1 || directions > 3 || slotBytes < 1 || slotBytes > unboundedScratchBytes)
    lowering.fail("a pipe needs a dir_mask of 1, 2 or 3, and a slot_size that fits a buffer");
  const uint32_t slots = slotCountOf(op, "slot_num", slotsOf(op));
  FifoStorage storage = storageOf(op);
  // The vendor's assembler keeps such a pipe in the consumer's scratchpad on a5.
  const bool hasSlotBuffer = storage.ring && storage.ring->clause == "gm_slot_buffer";
  if (hasSlotBuffer && lowering.profile.isA5() && storage.hasLocalSlots())
    storage.ring.reset();
  Channel channel{.setup = &op, .hasRing = storage.ring.has_value()};
  if (const Attr *epilogue = op.find("acc_push_epilogue"))
    channel.epilogue.emplace(*epilogue);
  for (const FifoDirection direction : {FifoDirection::CubeToVector, FifoDirection::VectorToCube}) {
    if ((directions >> indexOf(direction) & 1) == 0)
      continue;
    const bool isSecond = directions == bothDirections && direction == FifoDirection::VectorToCube;
    const std::optional<Use> &local = storage.local[indexOf(direction)];
    const FifoId fifo = declareFifo(lowering, op,
                                    {.direction = direction,
                                     .slotBytes = slotBytes,
                                     .slots = slots,
                                     .localSlots = slotCountOf(op, "local_slot_num", slots),
                                     .flag = firstFlagOf(lowering, op, isSecond),
                                     .location = lowering.location()},
                                    local ? lowering.lookUp(*local).buffer : nullptr);
    channel.fifos[indexOf(direction)] = fifo;
    std::vector<Operand> operands{fifo, Absent(), Absent()};
    // The library puts the second ring after the first for tiles, but not for views.
    if (storage.ring)
      operands[1] = ringOf(lowering, *storage.ring, isSecond && local ? slotBytes * slots : 0,
                           hasSlotBuffer ? lowering.translation.pipes.ringBytesOfBlock : 0);
    if (local)
      operands[2] = lowering.integer(*local);
    lowering.emit(Opcode::TBind, std::move(operands));
  }
  return channel;
}

void lowerChannelSetup(Lowering &lowering, const Op &op) {
  static const Type pipeType{.kind = Type::Kind::Opaque};
  const Channel channel = setUpChannel(lowering, op);
  if (isSetupById(op))
    lowering.frames.back().channels[op.integerOr("id", 0)] = channel;
  else
    lowering.defineResult(op, {&pipeType, channel});
}

/// What a push, pop, allocation or release works on.
struct FifoAccess {
  Channel channel;
  FifoId fifo{};
  Uses others; ///< Its operands but the pipe.
  std::vector<AttributeValue> attributes;
};

Channel channelById(const Lowering &lowering, const Op &op) {
  const int64_t id = op.integerOr("id", 0);
  for (const Frame &frame : llvm::reverse(lowering.frames))
    if (const auto found = frame.channels.find(id); found != frame.channels.end())
      return found->second;
  lowering.fail(formatText("no pipe with id {} has been initialised", id));
}

/// A vector core always takes its own half of an entry here.
void requireOwnHalf(Lowering &lowering, const Use &index) {
  if (lowering.core == CoreKind::Vector)
    lowering.require(Comparison::Eq, lowering.integer(index),
                     Value::ofRegister(registerOf(SpecialRegister::Sub)),
                     "ptovm does not model an aiv_subblockid other than the core's own");
}

FifoAccess accessOf(Lowering &lowering, const Op &op) {
  FifoAccess access;
  for (const Use &use : op.operands) {
    if (const auto *channel = std::get_if<Channel>(&lowering.lookUp(use).content))
      access.channel = *channel;
    else if (use.clause == "aiv_subblockid")
      requireOwnHalf(lowering, use);
    else
      access.others.push_back(use);
  }
  const bool produces = op.name.starts_with("pto.tpush") || op.name.starts_with("pto.talloc");
  bool isOnCube = op.name.ends_with("_aiv");
  if (access.channel.setup) {
    const auto &[toVector, toCube] = access.channel.fifos;
    isOnCube =
        toVector && toCube ? lowering.core == CoreKind::Cube : toVector.has_value() == produces;
  } else {
    access.channel = channelById(lowering, op);
  }
  const auto fifo = access.channel.fifos[indexOf(
      isOnCube == produces ? FifoDirection::CubeToVector : FifoDirection::VectorToCube)];
  if (!fifo)
    lowering.fail(formatText("the dir_mask of this pipe lacks the direction of {}", op.name));
  access.fifo = *fifo;
  constexpr Split splits[] = {Split::None, Split::Rows, Split::Cols, Split::Rows, Split::Cols};
  if (const Attr *split = op.find("split"); split && split->choice("0 1 2 3 4") != 0)
    access.attributes.push_back(wordAttribute<Attribute::Split>(splits[split->integer()]));
  if (op.integerOr("split", 0) > 2 &&
      (op.name.starts_with("pto.tpush") || op.name.starts_with("pto.tpop")))
    access.attributes.push_back({Attribute::OddSplit});
  return access;
}

void lowerQuantParameter(Lowering &lowering, const Op &op) {
  const Binding value = lowering.lookUp(op.operand(0));
  const auto [kept, isNew] =
      lowering.frames.back().quantParameters.try_emplace(op.integerOr("id", 0));
  if (isNew)
    kept->second = placeFor(lowering, value, "quant");
  moveInto(lowering, kept->second, value);
}

/// What the fixpipe does to an accumulator on its way into the pipe.
void addEpilogue(Lowering &lowering, const Channel &channel,
                 std::vector<AttributeValue> &attributes) {
  const PushEpilogue &epilogue = *channel.epilogue;
  if (epilogue.hasRelu)
    attributes.push_back({Attribute::Relu});
  if (epilogue.layout != Layout::ND)
    attributes.push_back(wordAttribute<Attribute::ViewLayout>(epilogue.layout));
  if (!epilogue.to)
    return;
  const int64_t id = channel.setup->integerOr("id", 0);
  const ElementType type =
      epilogue.to == ElementType::I8 && lowering.translation.outline.popsUnsigned(id)
          ? ElementType::U8
          : *epilogue.to;
  attributes.push_back(typeSuffix(type));
  if (epilogue.scaling == Quantisation::None)
    return;
  const bool isVector = epilogue.scaling == Quantisation::Vector;
  // Each pipe keeps its own parameter, where the core has one latch for all.
  const std::map<int64_t, Binding> &parameters = lowering.frames.back().quantParameters;
  const auto found = parameters.find(id);
  const auto *table =
      found == parameters.end() ? nullptr : std::get_if<TileId>(&found->second.content);
  const auto *scale =
      found == parameters.end() ? nullptr : std::get_if<Value>(&found->second.content);
  if (isVector && table)
    lowering.emit(Opcode::SetQuantVector, {TileRef{*table}});
  else if (!isVector && scale)
    lowering.emit(Opcode::SetQuantScalar, {*scale}, {typeSuffix(type)});
  else
    lowering.fail(formatText("quant = {} needs an earlier pto.set_quant_{} with id {}",
                             epilogue.mode, isVector ? "vector" : "scalar", id));
  attributes.push_back(wordAttribute<Attribute::Quant>(epilogue.scaling));
}

void lowerPush(Lowering &lowering, const Op &op) {
  FifoAccess access = accessOf(lowering, op);
  if (access.others.empty())
    lowering.fail(formatText("{} needs a tile or a view", op.name));
  const Use &entry = access.others[0];
  const bool isAcc = lowering.lookUp(entry).type->space == Space::Acc;
  if (access.channel.epilogue && isAcc)
    addEpilogue(lowering, access.channel, access.attributes);
  Operand pushed = isAcc && !access.channel.hasRing ? TileRef{accumulatorForRows(lowering, entry)}
                                                    : operandFor(lowering, entry);
  lowering.emit(Opcode::TPush, {access.fifo, std::move(pushed)}, std::move(access.attributes));
}

Operand defineEntryView(Lowering &lowering, const Op &op) {
  const Binding entry = blankValue(lowering, op.resultType(), lowering.resultName());
  lowering.defineResult(op, entry);
  return TensorRef{std::get<View>(entry.content).id};
}

/// A pop or an allocation, which binds its result or its first operand to a slot.
void lowerTake(Lowering &lowering, const Op &op) {
  FifoAccess access = accessOf(lowering, op);
  Operand slot;
  if (op.name == "pto.tpop" || op.name == "pto.talloc")
    slot = operandFor(lowering, op.operand(0));
  else if (op.resultType().kind == Type::Kind::View)
    slot = defineEntryView(lowering, op);
  else
    slot = TileRef{defineHandle(lowering, op, access.others)};
  lowering.emit(op.name.starts_with("pto.tpop") ? Opcode::TPop : Opcode::TAlloc,
                {access.fifo, std::move(slot)}, std::move(access.attributes));
}

void lowerFree(Lowering &lowering, const Op &op) {
  FifoAccess access = accessOf(lowering, op);
  std::vector<Operand> operands{access.fifo};
  if (!access.others.empty() && lowering.lookUp(access.others[0]).type->kind == Type::Kind::View)
    operands.emplace_back(lowering.tensor(access.others[0]));
  lowering.emit(Opcode::TFree, std::move(operands), std::move(access.attributes));
}

constexpr Handler fifoTable[] = {
    {"pto.reserve_buffer pto.import_reserved_buffer", lowerBufferAddress},
    {"pto.aic_initialize_pipe pto.aiv_initialize_pipe pto.initialize_l2g2l_pipe "
     "pto.initialize_l2l_pipe",
     lowerChannelSetup},
    {"pto.set_quant_scalar pto.set_quant_vector", lowerQuantParameter},
    {"pto.tpush pto.tpush_to_aiv pto.tpush_to_aic", lowerPush},
    {"pto.tpop pto.tpop_from_aic pto.tpop_from_aiv pto.talloc pto.talloc_to_aiv pto.talloc_to_aic",
     lowerTake},
    {"pto.tfree pto.tfree_from_aic pto.tfree_from_aiv", lowerFree},
};

} // namespace

llvm::ArrayRef<Handler> fifoHandlers() { return fifoTable; }

} // namespace ptovm::ir
