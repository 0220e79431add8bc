#include "interp/debug/provenance.h"

#include "interp/debug/wording.h"
#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t longestPath = 24;

struct MemoryByte {
  Buffer buffer;
  int64_t offset = 0;
};
struct CachedByte {
  CoreId core{};
  GmAddress address;
};
struct PostedByte {
  CoreId core{};
  IssueId id{};
  GmAddress address;
};
using ByteHome = std::variant<MemoryByte, CachedByte, PostedByte, CoreRegister>;

/// Orders everything in a run. A move's events follow its register instructions, and the result of
/// a load follows its events.
struct EventStamp {
  uint64_t move = 0;
  uint64_t order = 0;

  static constexpr uint64_t firstEvent = turnQuantum;
  static constexpr uint64_t afterEvents = UINT64_MAX;
  auto operator<=>(const EventStamp &) const = default;
};

struct Hop {
  EventStamp stamp;
  std::string text;
  std::optional<ByteHome> source;
  std::optional<Scalar> value; ///< What the element of GM held afterwards.
};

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
  WriteProbe(ByteHome home, EventStamp limit, ElementType type)
      : home_(home), limit_(limit), type_(type) {}

  std::optional<Hop> takeHop() { return std::move(hop_); }

  Observer *observer() override { return this; }
  bool needsEveryInstruction() const override {
    return std::holds_alternative<CoreRegister>(home_);
  }

  bool beforeMove(const RunPoint &state, const Course &) override {
    time_ = state.time();
    events_ = 0;
    found_ = false;
    loadedFrom_.reset();
    return false;
  }

  bool afterMove(const RunPoint &state, const Move &move) override {
    const auto *home = std::get_if<CoreRegister>(&home_);
    const Machine &machine = state.machine();
    if (!home || !move.finished || move.action->core != home->core ||
        !llvm::is_contained(resultsOf(machine.module().code[*move.finished]), home->reg))
      return found_;
    const EventStamp stamp{time_.moves, events_ == 0 ? time_.within : EventStamp::afterEvents};
    if (stamp < limit_) {
      // Loops write registers so often that the words are left for `explainRegister`.
      hop_ = Hop{stamp, {}, loadedFrom_, {}};
      writer_ = *move.finished;
      found_ = true;
    }
    return found_;
  }

  void explainRegister(const Machine &machine, Hop &hop) const {
    if (const auto *home = std::get_if<CoreRegister>(&home_))
      hop.text = formatText("%{} was {} by {}", machine.module().registers[home->reg],
                            hop.source ? "loaded" : "written", by(machine, home->core, writer_));
  }

private:
  static std::string by(const Machine &machine, CoreId core, CodeIndex instruction) {
    return formatText("{} on {}", describeInstruction(machine.module(), instruction),
                      describeCore(machine, core));
  }

  /// The register whose value a store took, unless it took a constant.
  static std::optional<ByteHome> storedRegister(const Machine &machine, Origin origin) {
    const Instruction &instruction = machine.module().code[origin.instruction];
    const auto *value = std::get_if<Value>(&instruction.operands.back());
    if (origin.inner || !value || !value->reg)
      return std::nullopt;
    return CoreRegister{origin.core, *value->reg};
  }

  void record(const Machine &machine, std::string text, std::optional<ByteHome> source = {}) {
    hop_ = Hop{stamp_, std::move(text), source, {}};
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
      if (holdsByte(write.address, write.size(), address))
        record(machine, formatText("the {} landed", describePosted(machine, write)),
               PostedByte{landed->core, write.id, address});
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if (access->kind == event::ScalarAccess::Kind::Atomic &&
          holdsByte(access->address, bytesOf(access->value.type), address))
        record(machine,
               "updated by " + by(machine, access->origin.core, access->origin.instruction), home);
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

    if (write->kind == AccessKind::Clobber)
      return record(machine, "left undefined by " + writer);
    if (write->kind == AccessKind::Accumulate)
      return record(machine, "accumulated into by " + writer, home);
    for (const Copy &copy : llvm::reverse(footprint.copies))
      if (copy.to.buffer == home.buffer)
        if (const auto element = findElementAt(copy.to, home.offset)) {
          const auto [row, col] = *element;
          const int64_t within = home.offset - copy.to.byteOffset(row, col);
          return record(machine,
                        formatText("copied from {} by {}",
                                   describeByte(machine, copy.from, row, col), writer),
                        MemoryByte{copy.from.buffer, copy.from.byteOffset(row, col) + within});
        }
    record(machine, "computed by " + writer);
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
             source);
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if (access->kind == event::ScalarAccess::Kind::CachedStore &&
          access->origin.core == home.core &&
          holdsByte(access->address, bytesOf(access->value.type), home.address))
        record(machine,
               "stored in the cache by " + by(machine, home.core, access->origin.instruction),
               storedRegister(machine, access->origin));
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
      record(machine, std::move(text), CachedByte{home.core, home.address});
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      if ((access->kind == Kind::BypassStore || access->kind == Kind::PostedAdd) &&
          access->origin.core == home.core && access->posted == home.id)
        record(machine, "posted by " + by(machine, home.core, access->origin.instruction),
               storedRegister(machine, access->origin));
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
  Time time_;
  EventStamp stamp_;
  uint64_t events_ = 0;
  bool found_ = false;
  std::optional<ByteHome> loadedFrom_;
  CodeIndex writer_{};
  std::optional<Hop> hop_;
};

std::optional<Hop> findLastWrite(const Debugger &debugger, const ByteHome &home, EventStamp limit,
                                 ElementType type) {
  WriteProbe probe(home, limit, type);
  const Time end = std::min(debugger.now().time(), Time{limit.move + 1, 0});
  if (!debugger.history().searchBack(probe, end, 1, [&] { return debugger.isInterrupted(); }))
    return std::nullopt;
  std::optional<Hop> hop = probe.takeHop();
  probe.explainRegister(debugger.machine(), *hop);
  return hop;
}

std::string describeUnwritten(const Machine &machine, const ByteHome &home) {
  if (const auto *reg = std::get_if<CoreRegister>(&home))
    return formatText("%{} has its value from the start", machine.module().registers[reg->reg]);
  const auto *byte = std::get_if<MemoryByte>(&home);
  if (!byte || !byte->buffer.isGm() || machine.memory().startsUndefined(byte->buffer))
    return "never written";
  return "the initial value of " + describeElements(machine, byte->buffer.address(byte->offset), 1);
}

std::vector<std::string> followHops(const Debugger &debugger, ByteHome home, std::optional<Hop> hop,
                                    ElementType type) {
  std::vector<std::string> path;
  for (; hop; hop = findLastWrite(debugger, home, hop->stamp, type)) {
    path.push_back(hop->text);
    if (!hop->source)
      return path;
    if (path.size() == longestPath) {
      path.emplace_back("...");
      return path;
    }
    home = *hop->source;
  }
  path.push_back(debugger.isInterrupted() ? "(interrupted)"
                                          : describeUnwritten(debugger.machine(), home));
  return path;
}

} // namespace

Provenance traceProvenance(const Debugger &debugger, const Subject &subject) {
  const auto *window = std::get_if<Window>(&subject);
  const ByteHome home = window ? ByteHome(MemoryByte{window->buffer, window->byteOffset(0, 0)})
                               : ByteHome(std::get<CoreRegister>(subject));
  const ElementType type = window ? window->type : ElementType::U8;
  const EventStamp present{debugger.now().time().moves + 1, 0};
  const std::optional<Hop> last = findLastWrite(debugger, home, present, type);

  Provenance provenance{followHops(debugger, home, last, type), {}, {}};
  // A write that builds on the old value has it in its own path.
  const auto *source = last && last->source ? std::get_if<MemoryByte>(&*last->source) : nullptr;
  if (!last || !last->value || (source && source->buffer == window->buffer))
    return provenance;
  const std::optional<Hop> earlier = findLastWrite(debugger, home, last->stamp, type);
  if (earlier && earlier->value != last->value) {
    provenance.overwritten = followHops(debugger, home, earlier, type);
    provenance.overwrittenValue = earlier->value;
  }
  return provenance;
}

} // namespace ptovm
