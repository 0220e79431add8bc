#include "interp/debug/last_write.h"

#include "interp/debug/wording.h"
#include "interp/engine/derivation.h"
#include "interp/engine/describe.h"
#include "interp/engine/operands.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/table/private_address.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

bool holdsByte(GmAddress begin, int64_t size, GmAddress byte) {
  return begin <= byte && byte < begin + size;
}

std::string describeByte(const Machine &machine, const Window &window, int64_t row, int64_t col) {
  if (window.buffer.isGm())
    return describeElements(machine, window.buffer.address(window.byteOffset(row, col)), 1);
  if (window.tile && machine.module().tiles.contains(*window.tile))
    return describeTile(machine.module().tiles[*window.tile], window.base);
  return nameOf(window.buffer.space()).str();
}

/// Finds the last write to one home before a stamp.
class WriteProbe : public Probe, private Observer {
public:
  WriteProbe(ByteHome home, EventStamp limit, Scalar sought)
      : home_(home), limit_(limit), type_(sought.type),
        mayBeNonFinite_(finitenessOf(sought) != Finiteness::Finite) {}

  Hop takeHop(const Machine &machine) {
    if (const auto *home = std::get_if<CoreRegister>(&home_))
      explainRegister(machine, *home);
    return std::move(*hop_);
  }

  Observer *observer() override { return this; }
  bool needsEveryInstruction() const override {
    return std::holds_alternative<CoreRegister>(home_) ||
           std::holds_alternative<PrivateByte>(home_);
  }

  bool beforeMove(const RunPoint &state, const Course &) override {
    time_ = state.time();
    events_ = 0;
    found_ = false;
    loadedFrom_.reset();
    if (const auto *home = std::get_if<CoreRegister>(&home_))
      readOperands(state.machine(), home->core);
    return false;
  }

  bool afterMove(const RunPoint &state, const Move &move) override {
    stamp_ = {time_.moves, events_ == 0 ? time_.within : EventStamp::afterEvents};
    if (!move.finished || stamp_ >= limit_)
      return found_;
    const Party party{move.action->core, Pipe::S, *move.finished};
    if (const auto *reg = std::get_if<CoreRegister>(&home_); reg && reg->core == party.core)
      lookAtResults(state.machine(), party, *reg);
    else if (const auto *byte = std::get_if<PrivateByte>(&home_); byte && byte->core == party.core)
      lookAtPrivateStore(state.machine(), party, *byte);
    return found_;
  }

private:
  /// An operand of the instruction at which the register's core stood before the move.
  struct ScalarOperand {
    std::optional<RegisterId> reg;
    Scalar value;
  };

  static std::string by(const Machine &machine, CoreId core, CodeIndex instruction) {
    return formatText("{} on {}", describeInstruction(machine.module(), instruction),
                      describeCore(machine, core));
  }

  /// The last operand that is given, if it is a value.
  static const Value *storedValueOf(const Machine &machine, Origin origin) {
    for (const Operand &operand : llvm::reverse(machine.module().code[origin.instruction].operands))
      if (!std::holds_alternative<std::monostate>(operand))
        return origin.inner ? nullptr : std::get_if<Value>(&operand);
    return nullptr;
  }

  /// The register whose value a store took, unless it took a constant.
  static std::optional<ByteHome> storedRegister(const Machine &machine, Origin origin) {
    const Value *value = storedValueOf(machine, origin);
    if (!value || !value->reg)
      return std::nullopt;
    return CoreRegister{origin.core, *value->reg};
  }

  /// Of an `ld` or `st` of a core.
  static std::optional<int64_t> privateAddressOf(const Machine &machine, CoreId core,
                                                 const Instruction &access) {
    const TensorRef *operand = access.has(Trait::ByAddress) ? tensorOperandOf(access) : nullptr;
    const auto *pointer = operand ? std::get_if<Pointer>(&operand->base) : nullptr;
    if (!pointer)
      return std::nullopt;
    const int64_t address = OperandReader(machine.program(), machine.memory(), machine.core(core))
                                .integer(pointer->address);
    return spaceOfAddress(address) == AddressSpace::Private ? std::optional(address) : std::nullopt;
  }

  void readOperands(const Machine &machine, CoreId id) {
    operands_.clear();
    const Core &core = machine.core(id);
    if (core.status != Core::Status::Running)
      return;
    const Instruction &next = machine.module().code[core.frame.pc];
    privateAddress_ = privateAddressOf(machine, id, next);
    if (infoOf(next.opcode).instructionClass != InstructionClass::Register || next.operands.empty())
      return;
    const OperandReader reader(machine.program(), machine.memory(), core);
    for (const Operand &operand : llvm::drop_begin(next.operands))
      if (const auto *value = std::get_if<Value>(&operand))
        operands_.push_back({value->reg, reader.scalar(*value)});
  }

  // Loops write registers so often that the words are left for `explainRegister`.
  void lookAtResults(const Machine &machine, Party party, CoreRegister home) {
    if (!llvm::is_contained(resultsOf(machine.module().code[party.instruction]), home.reg))
      return;
    hop_ = Hop{.stamp = stamp_, .source = loadedFrom_, .writer = party};
    result_ = *readRegister(machine, home);
    if (privateAddress_ && finitenessOf(result_) != Finiteness::Finite)
      hop_->source = PrivateByte{home.core, *privateAddress_};
    writersOperands_ = operands_;
    found_ = true;
  }

  void explainRegister(const Machine &machine, CoreRegister home) {
    const CodeIndex writer = hop_->writer->instruction;
    hop_->text = formatText("%{} was {} by {}", machine.module().registers[home.reg],
                            hop_->source ? "loaded" : "written", by(machine, home.core, writer));
    const Finiteness finiteness = finitenessOf(result_);
    if (finiteness == Finiteness::Finite || writersOperands_.empty())
      return;
    hop_->isComputed = true;
    const ScalarOperand &worst = *std::ranges::max_element(
        writersOperands_, {}, [](const ScalarOperand &each) { return finitenessOf(each.value); });
    if (worst.reg && finitenessOf(worst.value) != Finiteness::Finite)
      hop_->source = CoreRegister{home.core, *worst.reg};
    const auto values = llvm::map_range(writersOperands_, std::mem_fn(&ScalarOperand::value));
    noteMaking(result_, llvm::to_vector(values));
  }

  void noteMaking(Scalar result, llvm::ArrayRef<Scalar> sources) {
    hop_->making = describeMakingOf(result, sources);
    if (!hop_->making.empty())
      hop_->text += ", which " + hop_->making;
  }

  /// For an atomic that has just been recorded as going back to its operand.
  void weighAtomic(MemoryByte home, Scalar previous, Scalar operand) {
    if (finitenessOf(previous) >= finitenessOf(operand))
      hop_->source = home;
    noteMaking(hop_->value.value_or(previous), {previous, operand});
    if (!hop_->making.empty() && finitenessOf(previous) == Finiteness::Finite &&
        finitenessOf(operand) == Finiteness::Finite)
      hop_->source.reset();
  }

  void lookAtPrivateStore(const Machine &machine, Party party, PrivateByte home) {
    const Instruction &store = machine.module().code[party.instruction];
    if (store.has(Trait::Store) && privateAddressOf(machine, party.core, store) == home.address)
      record(machine, "stored by " + by(machine, party.core, party.instruction), party,
             storedRegister(machine, {party.core, party.instruction}));
  }

  bool wantsValues() const override {
    return mayBeNonFinite_ && std::holds_alternative<MemoryByte>(home_);
  }

  static Party partyOf(Origin origin) { return {origin.core, Pipe::S, origin.instruction}; }

  void record(const Machine &machine, std::string text, std::optional<Party> writer,
              std::optional<ByteHome> source = {}) {
    hop_ = Hop{.stamp = stamp_, .text = std::move(text), .source = source, .writer = writer};
    found_ = true;
    const auto *byte = std::get_if<MemoryByte>(&home_);
    if (byte && byte->buffer.isGm() && bitsOf(type_) >= 8)
      hop_->value = machine.memory().load(byte->buffer.address(byte->offset), type_);
  }

  void observe(const Machine &machine, const Event &event) override {
    stamp_ = {time_.moves, EventStamp::firstEvent + events_++};
    if (stamp_ < limit_)
      std::visit([&](const auto &home) { look(machine, event, home); }, home_);
  }

  void look(const Machine &machine, const Event &event, MemoryByte home) {
    if (const auto *completion = std::get_if<event::Completed>(&event))
      return lookAtWork(machine, *completion, home);
    if (!home.buffer.isGm())
      return;
    const GmAddress address = home.buffer.address(home.offset);
    if (const auto *landed = std::get_if<event::Landed>(&event)) {
      const PostedWrite &write = landed->write;
      if (!holdsByte(write.address, write.size(), address))
        return;
      record(machine, formatText("the {} landed", describePosted(machine, write)), std::nullopt,
             PostedByte{landed->core, write.id, address});
      if (write.kind == PostedWrite::Kind::Addend && mayBeNonFinite_) {
        hop_->writer = partyOf({landed->core, write.instruction});
        weighAtomic(home, landed->previous, write.value);
      }
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if (access->kind != event::ScalarAccess::Kind::Atomic ||
          !holdsByte(access->address, bytesOf(access->value.type), address))
        return;
      const Origin origin = access->origin;
      record(machine, "updated by " + by(machine, origin.core, origin.instruction), partyOf(origin),
             mayBeNonFinite_ ? storedRegister(machine, origin) : home);
      if (const Value *operand = storedValueOf(machine, origin); operand && mayBeNonFinite_)
        weighAtomic(home, access->previous,
                    OperandReader(machine.program(), machine.memory(), machine.core(origin.core))
                        .scalar(*operand));
    }
  }

  void lookAtWork(const Machine &machine, const event::Completed &completion, MemoryByte home) {
    const Footprint &footprint = completion.footprint;
    const Region byte = Region::of({home.offset, home.offset + 1});
    const auto writes = llvm::reverse(footprint.accesses);
    const auto write = llvm::find_if(writes, [&](const Access &access) {
      return isWrite(access.kind) && access.buffer == home.buffer &&
             !access.region.firstOverlap(byte).empty();
    });
    if (write == writes.end())
      return;
    const PipeOp &op = completion.op;
    std::string writer =
        formatText("{} {}", by(machine, completion.core, op.instruction), nameOf(op.pipe));
    if (op.inner)
      writer =
          formatText("the {} inside {}", infoOf(op.work->instruction->opcode).mnemonic, writer);

    const Party party{completion.core, op.pipe, op.instruction};
    if (write->kind == AccessKind::Clobber)
      return record(machine, "left undefined by " + writer, party);
    if (followNonFinite(machine, completion, home, writer))
      return;
    if (write->kind == AccessKind::Accumulate)
      return record(machine, "accumulated into by " + writer, party, home);
    for (const Copy &copy : llvm::reverse(footprint.copies))
      if (copy.to.buffer == home.buffer)
        if (const auto element = findElementAt(copy.to, home.offset)) {
          const auto [row, col] = *element;
          const int64_t within = home.offset - copy.to.byteOffset(row, col);
          return record(machine,
                        formatText("copied from {} by {}",
                                   describeByte(machine, copy.from, row, col), writer),
                        party,
                        MemoryByte{copy.from.buffer, copy.from.byteOffset(row, col) + within});
        }
    record(machine, "computed by " + writer, party);
    hop_->isComputed = true;
    // A fill has no values.
    if (const auto scalar = Derivation(*op.work, footprint).findScalar(Finiteness::Infinite);
        scalar && mayBeNonFinite_)
      hop_->source = homeOfScalar(completion, *scalar);
  }

  static std::optional<ByteHome> homeOfScalar(const event::Completed &completion, size_t position) {
    const auto *value = std::get_if<Value>(&completion.op.work->instruction->operands[position]);
    if (completion.op.inner || !value || !value->reg)
      return std::nullopt;
    return QueuedScalar{{completion.core, *value->reg}, completion.op.id};
  }

  /// Returns whether the work has computed a NaN or an infinity into `home`.
  bool followNonFinite(const Machine &machine, const event::Completed &completion, MemoryByte home,
                       const std::string &writer) {
    Derivation derivation(*completion.op.work, completion.footprint);
    const auto result = derivation.resultAt(home.buffer, home.offset);
    const Finiteness finiteness = result ? finitenessOf(result->value()) : Finiteness::Finite;
    if (!mayBeNonFinite_ || finiteness == Finiteness::Finite)
      return false;
    std::optional<Derivation::Source> source = derivation.findSource(*result, finiteness);
    const bool makes = !source && derivation.computes();
    if (makes)
      source = derivation.findSource(*result, Finiteness::Infinite);
    const auto *element = source ? std::get_if<Derivation::Element>(&*source) : nullptr;
    std::optional<ByteHome> from;
    if (element)
      from = MemoryByte{element->values->window.buffer, element->byteOffset()};
    else if (source)
      from = homeOfScalar(completion, std::get<size_t>(*source));

    const Party party{completion.core, completion.op.pipe, completion.op.instruction};
    const auto isHome = [&](const std::optional<ByteHome> &place) {
      return place && std::holds_alternative<MemoryByte>(*place) &&
             std::get<MemoryByte>(*place) == home;
    };
    // An accumulator would otherwise take a search for each round.
    if (!makes && isHome(from) && hop_ && hop_->isComputed && hop_->making.empty() &&
        isHome(hop_->source) && hop_->writer->instruction == party.instruction) {
      ++hop_->times;
      return found_ = true;
    }
    record(machine, "computed by " + writer, party, from);
    hop_->isComputed = true;
    if (makes) {
      hop_->making = derivation.describeMaking(machine, *result);
      hop_->text += ", which " + hop_->making;
    } else if (element) {
      hop_->text += " from " + derivation.describe(machine, *element);
    }
    return true;
  }

  void look(const Machine &, const Event &, PrivateByte) {}

  void look(const Machine &machine, const Event &event, QueuedScalar home) {
    if (const auto *queued = std::get_if<event::Enqueued>(&event);
        queued && queued->core == home.from.core && queued->op.id == home.id)
      record(machine, {}, std::nullopt, home.from);
  }

  void look(const Machine &machine, const Event &event, CachedByte home) {
    if (const auto *fill = std::get_if<event::LineFilled>(&event)) {
      if (fill->origin.core != home.core || fill->line != home.address.line())
        return;
      ByteHome source = MemoryByte{Buffer(home.address), home.address.offset()};
      if (fill->fromPosted)
        source = PostedByte{home.core, *fill->fromPosted, home.address};
      record(machine,
             formatText("filled into the cache from {} by {}",
                        fill->fromPosted ? "a posted write-back" : "GM",
                        by(machine, home.core, fill->origin.instruction)),
             std::nullopt, source);
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if (access->kind == event::ScalarAccess::Kind::CachedStore &&
          access->origin.core == home.core &&
          holdsByte(access->address, bytesOf(access->value.type), home.address))
        record(machine,
               "stored in the cache by " + by(machine, home.core, access->origin.instruction),
               partyOf(access->origin), storedRegister(machine, access->origin));
    }
  }

  void look(const Machine &machine, const Event &event, PostedByte home) {
    using Kind = event::ScalarAccess::Kind;
    if (const auto *removal = std::get_if<event::LineRemoved>(&event)) {
      if (removal->origin.core != home.core || removal->writeBack != home.id)
        return;
      const std::string core = describeCore(machine, home.core);
      const CodeIndex instruction = removal->origin.instruction;
      std::string text = "posted by " + by(machine, home.core, instruction);
      if (removal->evicted)
        text = "posted when the line was evicted from the cache of " + core;
      else if (machine.module().code[instruction].opcode == Opcode::Halt)
        text = formatText("posted by the flush when {} halted", core);
      record(machine, std::move(text), std::nullopt, CachedByte{home.core, home.address});
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if ((access->kind == Kind::BypassStore || access->kind == Kind::PostedAdd) &&
          access->origin.core == home.core && access->posted == home.id)
        record(machine, "posted by " + by(machine, home.core, access->origin.instruction),
               partyOf(access->origin), storedRegister(machine, access->origin));
    }
  }

  /// Only notes where a load in this move reads from.
  void look(const Machine &, const Event &event, CoreRegister) {
    using Kind = event::ScalarAccess::Kind;
    if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if (access->kind == Kind::CachedLoad)
        loadedFrom_ = CachedByte{access->origin.core, access->address};
      else if (access->kind == Kind::BypassLoad)
        loadedFrom_ = MemoryByte{Buffer(access->address), access->address.offset()};
    } else if (const auto *completion = std::get_if<event::Completed>(&event)) {
      if (completion->op.holdsScalar && completion->footprint.accesses.size() == 1) {
        const Access &read = completion->footprint.accesses.front();
        loadedFrom_ = MemoryByte{read.buffer, read.region.base};
      }
    }
  }

  ByteHome home_;
  EventStamp limit_;
  ElementType type_;
  bool mayBeNonFinite_;
  Time time_;
  EventStamp stamp_;
  uint64_t events_ = 0;
  bool found_ = false;
  std::optional<ByteHome> loadedFrom_;
  std::optional<int64_t> privateAddress_;
  llvm::SmallVector<ScalarOperand, 3> operands_;
  llvm::SmallVector<ScalarOperand, 3> writersOperands_;
  Scalar result_;
  std::optional<Hop> hop_;
};

} // namespace

std::optional<Hop> findLastWrite(const History &history, const ByteHome &home, EventStamp limit,
                                 Scalar sought, llvm::function_ref<bool()> interrupted) {
  WriteProbe probe(home, limit, sought);
  const Time end = std::min(history.now().time(), Time{limit.move + 1, 0});
  if (!history.searchBack(probe, end, 1, interrupted))
    return std::nullopt;
  return probe.takeHop(history.now().machine());
}

} // namespace ptovm
