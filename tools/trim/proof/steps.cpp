#include "tools/trim/proof/steps.h"

#include "isa/table/inner_sync.h"
#include "isa/table/private_address.h"

namespace ptovm::trim {
namespace {

using Kind = Step::Kind;
using Route = Step::Route;

Step handover(Pipe from, Pipe to) { return {Kind::Handover, from, to}; }
Step touch(Pipe pipe, Route route, llvm::ArrayRef<Use> uses = {}) {
  return {.kind = Kind::Touch, .pipe = pipe, .route = route, .uses{uses.begin(), uses.end()}};
}
Step fence(FenceDomain domain) { return {.kind = Kind::Fence, .domain = domain}; }
Step drain() { return {Kind::Barrier, Pipe::All}; }
Steps release(Pipe pipe) { return {touch(pipe, Route::Release), {Kind::Offer, pipe}}; }
Steps acquire(Pipe pipe) { return {{Kind::Accept, pipe}, touch(pipe, Route::Acquire)}; }

Steps joined(std::initializer_list<Steps> parts) {
  Steps all;
  for (const Steps &part : parts)
    llvm::append_range(all, part);
  return all;
}

class StepMaker {
public:
  StepMaker(const Instruction &instruction, const KnownValues &values, const StepContext &context)
      : instruction_(instruction), values_(values), context_(context), module_(context.module) {}

  std::vector<Steps> make() const {
    std::vector<Steps> ways = ownWays();
    for (const auto &[attribute, value] : instruction_.attributes) {
      if (attribute != Attribute::Wait && attribute != Attribute::Record)
        continue;
      ways.resize(std::max<size_t>(ways.size(), 1));
      for (Steps &way : ways)
        way.insert(attribute == Attribute::Wait ? way.begin() : way.end(),
                   eventStep(attribute == Attribute::Wait ? Kind::Wait : Kind::Set, value));
    }
    return ways;
  }

private:
  Pipe pipeAt(size_t position) const { return std::get<Pipe>(instruction_.operands[position]); }
  Pipe heldBy(Pipe waiter) const {
    return module_.profile().has(Feature::IntraBlock) ? waiter : Pipe::S;
  }
  Step eventStep(Kind kind, const Operand &operand) const {
    const EventDecl &event = module_.events[std::get<EventId>(operand)];
    return {.kind = kind, .pipe = event.from, .to = event.to, .id = Value::ofInteger(event.id)};
  }

  bool writesGm(llvm::StringRef name) const {
    if (instruction_.opcode == Opcode::Atomic || instruction_.opcode == Opcode::Dcci ||
        name == "scratch")
      return true;
    return isStore(instruction_) &&
           (findOperand(instruction_, "dst") ? name == "dst" : name != "src");
  }

  std::optional<Use> useAt(size_t position) const {
    const OperandSpec &spec = instruction_.operandForm().at(position);
    const Operand &operand = instruction_.operands[position];
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      return Use{.operand = tensor, .writes = writesGm(spec.name)};
    const auto *tile = std::get_if<TileRef>(&operand);
    if (!tile)
      return std::nullopt;
    const TileDecl &declared = module_.tiles[tile->tile];
    Use use{declared.type.space, values_.bytesOf(*tile), nullptr,
            spec.kind == OperandKind::Tmp || writesTile(instruction_, position)};
    // Bursts and lanes take only their start from a tile, unless it was given its shape.
    const bool isOnlyStart = instruction_.has(Trait::Lanes) ||
                             infoOf(instruction_.opcode).family.contains("Burst") ||
                             infoOf(instruction_.opcode).family.contains("Strided");
    if (isOnlyStart && declared.address)
      use.bytes.end = wholeBuffer.end;
    return use;
  }

  llvm::SmallVector<Use, 3> usesWhere(llvm::function_ref<bool(const Use &)> fits = {}) const {
    llvm::SmallVector<Use, 3> uses;
    for (size_t position = 0; position < instruction_.operands.size(); ++position)
      if (const std::optional<Use> use = useAt(position); use && (!fits || fits(*use)))
        uses.push_back(*use);
    if (instruction_.has(Attribute::Quant))
      uses.push_back({Space::Scaling});
    return uses;
  }

  Step passOf(const InnerStep &inner) const {
    Step pass = touch(inner.pipe, Route::Pipe);
    for (const auto &[names, writes] : {std::pair(inner.reads, false), {inner.writes, true}})
      for (const llvm::StringRef name : llvm::split(names, ' '))
        if (const std::optional<size_t> position = findOperand(instruction_, name))
          if (std::optional<Use> use = useAt(*position)) {
            use->writes = writes;
            pass.uses.push_back(*use);
          }
    return pass;
  }

  Step stepOf(const InnerStep &inner, Pipe own) const {
    const Pipe pipe = inner.pipe == Pipe::All ? own : inner.pipe;
    switch (inner.kind) {
    case InnerStep::Kind::Work:
      return touch(pipe, Route::Pipe, usesWhere());
    case InnerStep::Kind::Pass:
      return passOf(inner);
    case InnerStep::Kind::Barrier:
      return {Kind::Barrier, pipe};
    case InnerStep::Kind::Flag:
      return handover(pipe, inner.to);
    case InnerStep::Kind::Resume:
      return handover(Pipe::S, pipe);
    case InnerStep::Kind::Fence:
      break;
    }
    return fence(inner.domain);
  }

  /// Which path of the library runs may depend on the sizes, so each is followed.
  std::vector<Steps> libraryWays(Pipe pipe) const {
    std::vector<Steps> ways;
    for (const SyncRow *row : syncRowsOf(instruction_.opcode)) {
      const bool isScalarPath = row->path == LibraryPath::AskedOnScalar;
      if (!module_.profile().follows(row->libraries) || (isScalarPath && pipe != Pipe::S))
        continue;
      Steps &way = ways.emplace_back();
      for (const InnerStep &inner : row->steps)
        way.push_back(stepOf(inner, pipe));
      if (row->path == LibraryPath::Always || isScalarPath)
        return ways;
    }
    ways.push_back({touch(pipe, Route::Pipe, usesWhere())});
    return ways;
  }

  std::vector<Steps> workWays() const {
    const Pipe pipe = module_.pipeOf(instruction_);
    std::vector<Steps> ways = libraryWays(pipe);
    for (Steps &way : ways) {
      if (instruction_.has(Trait::AllPipes))
        way.insert(way.begin(), drain());
      if (instruction_.has(Attribute::Unit))
        way = joined({{{Kind::Accept, pipe}}, way, {{Kind::Offer, pipe}}});
      if (instruction_.opcode == Opcode::VResult)
        way = {{Kind::Offer, pipe}, {Kind::Accept, Pipe::S}};
      // The library walks the indices on the scalar unit, and moves the rows on any of these.
      if (instruction_.has(Trait::Indexed))
        for (const Pipe other : {Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3})
          way.push_back(touch(other, Route::Pipe, usesWhere()));
    }
    return ways;
  }

  std::vector<Steps> transferWays() const {
    const Step load =
        touch(Pipe::MTE2, Route::Pipe, usesWhere([](Use use) { return use.space || !use.writes; }));
    Step store = touch(Pipe::MTE3, Route::Pipe, usesWhere([](Use use) { return use.writes; }));
    for (Use &use : store.uses)
      use.writes = !use.space;
    const Step back = handover(Pipe::MTE3, Pipe::MTE2);
    if (instruction_.has(Trait::Combines))
      return {
          {load, handover(Pipe::MTE2, Pipe::V),
           touch(Pipe::V, Route::Pipe, usesWhere([](Use use) { return use.space.has_value(); })),
           handover(Pipe::V, Pipe::MTE3), store, back}};
    // Whether it drains the pipes depends on its number of chunks.
    std::vector<Steps> ways{{load, drain(), store, back}};
    if (instruction_.opcode != Opcode::TGet && !instruction_.has(Attribute::Drain))
      ways.push_back({load, handover(Pipe::MTE2, Pipe::MTE3), store, back});
    return ways;
  }

  std::vector<Steps> fifoWays() const {
    const bool isCube = context_.core == CoreKind::Cube;
    auto tiles = usesWhere([](Use use) { return use.space.has_value(); });
    if (instruction_.has(Trait::Produces)) {
      const Pipe pipe =
          isCube || (!tiles.empty() && tiles[0].space == Space::Acc) ? Pipe::FIX : Pipe::MTE3;
      if (instruction_.opcode == Opcode::TAlloc)
        return {acquire(heldBy(pipe))};
      // It waits only once the ring is full.
      return {joined({{touch(pipe, Route::Pipe, tiles)}, release(pipe)})};
    }
    for (Use &use : tiles)
      use.writes = true;
    const Pipe reader = isCube ? Pipe::MTE1 : Pipe::V;
    if (instruction_.opcode == Opcode::TFree)
      return {release(Pipe::MTE2), release(reader)};
    std::vector<Steps> ways{joined({acquire(heldBy(Pipe::MTE2)),
                                    {touch(Pipe::MTE2, Route::Pipe, tiles)},
                                    tiles.empty() ? Steps() : release(Pipe::MTE2)})};
    if (!hasRing())
      ways.push_back(acquire(heldBy(reader)));
    return ways;
  }

  bool hasRing() const {
    return llvm::any_of(module_.code, [&](const Instruction &other) {
      return other.opcode == Opcode::TBind && other.operands[0] == instruction_.operands[0] &&
             other.hasOperand(1);
    });
  }

  Steps byAddress() const {
    Use use = *useAt(isLoad(instruction_) ? 1 : 0);
    const auto *pointer = std::get_if<Pointer>(&use.operand->base);
    const std::optional<int64_t> address = pointer ? values_.of(pointer->address) : std::nullopt;
    if (address && spaceOfAddress(*address) == AddressSpace::Private)
      return {};
    const Reach reach = context_.reach.of(instruction_);
    Steps steps;
    if (reach.gm)
      steps.push_back(touch(Pipe::S, Route::Cached, use));
    if (reach.ub) {
      const ByteRange bytes = address ? ByteRange{*address, *address + 8} : wholeBuffer;
      steps.push_back(touch(Pipe::S, Route::Pipe, Use{Space::Vec, bytes, nullptr, use.writes}));
    }
    return steps;
  }

  Steps scalarSteps() const {
    using enum Opcode;
    const auto gm = [&](Route route) {
      return touch(Pipe::S, route, usesWhere([](Use use) { return !use.space; }));
    };
    switch (instruction_.opcode) {
    case Ld:
    case St:
      return byAddress();
    case Ldgm:
    case Stgm:
    case Preload:
      return {gm(Route::Cached)};
    case LdgmBypass:
    case Atomic:
      return {gm(Route::Direct)};
    case StgmBypass:
    case StAtomic:
      return {gm(Route::Posted)};
    case Dcci:
      return {gm(Route::Clean)};
    case DcciEntire:
      return {touch(Pipe::S, Route::Clean)};
    case Dci:
      return {touch(Pipe::S, Route::LeftOut)};
    case TNotify:
      return joined({{gm(Route::Posted)}, release(Pipe::S), {fence(FenceDomain::Ddr), drain()}});
    case TWait:
    case TTest:
      return joined({{gm(Route::Cached)}, acquire(Pipe::S)});
    case TPutAsync:
    case TGetAsync:
      return {touch(Pipe::Dma, Route::Pipe, gm(Route::Pipe).uses)};
    case TWaitAsync:
    case TTestAsync:
      return {{Kind::Offer, Pipe::Dma}, {Kind::Accept, Pipe::S}};
    case Halt:
      return {{Kind::Halt}};
    default:
      return {};
    }
  }

  Steps syncSteps() const {
    using enum Opcode;
    switch (instruction_.opcode) {
    case SetFlag:
    case WaitFlag:
      return {{.kind = instruction_.opcode == SetFlag ? Kind::Set : Kind::Wait,
               .pipe = pipeAt(0),
               .to = pipeAt(1),
               .id = std::get<Value>(instruction_.operands[2])}};
    case PipeBarrier:
    case TSync: {
      Steps steps;
      for (const Operand &operand : instruction_.operands)
        if (const auto *pipe = std::get_if<Pipe>(&operand))
          steps.push_back({Kind::Barrier, *pipe});
        else if (std::holds_alternative<EventId>(operand))
          steps.push_back(eventStep(Kind::Wait, operand));
      return steps;
    }
    case Dsb:
      return {fence(instruction_.word<Attribute::Domain>().value_or(FenceDomain::All))};
    case GetBuf:
      return {{Kind::Accept, pipeAt(0)}};
    case RlsBuf:
      return {{Kind::Offer, pipeAt(0)}};
    case SetCrossCore:
      return release(pipeAt(0));
    case WaitCrossCore:
      return acquire(heldBy(instruction_.word<Attribute::HeldPipe>().value_or(Pipe::S)));
    case SyncAll:
      return joined({{drain(), instruction_.hasOperand(0) ? fence(FenceDomain::Ddr) : Step{}},
                     release(Pipe::S),
                     acquire(Pipe::S)});
    default:
      return scalarSteps();
    }
  }

  std::vector<Steps> ownWays() const {
    if (infoOf(instruction_.opcode).instructionClass == InstructionClass::Work)
      return workWays();
    if (instruction_.has(Trait::Stages))
      return transferWays();
    if (instruction_.has(Trait::Produces | Trait::Consumes))
      return fifoWays();
    if (Steps steps = syncSteps(); !steps.empty())
      return {std::move(steps)};
    return {};
  }

  const Instruction &instruction_;
  const KnownValues &values_;
  const StepContext &context_;
  const Module &module_;
};

} // namespace

std::vector<Steps> stepsOf(const Instruction &instruction, const KnownValues &values,
                           const StepContext &context) {
  return StepMaker(instruction, values, context).make();
}

Steps stepsOfLeftOutCode(const StepContext &context) {
  Steps steps;
  for (const Pipe pipe : IdRange(Pipe::Dma))
    if (context.module.profile().hasPipe(context.core, pipe))
      steps.push_back(touch(pipe, Route::LeftOut));
  return steps;
}

} // namespace ptovm::trim
