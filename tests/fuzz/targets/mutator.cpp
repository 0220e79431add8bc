#include "tests/fuzz/targets/mutator.h"

#include "isa/support/multiples.h"

#include <limits>

namespace ptovm::fuzz {
namespace {

class Mutator {
public:
  Mutator(Module &module, Opcode focus, Choices &choices)
      : module_(module), focus_(focus), choices_(choices) {}

  void run() {
    switch (choices_.below(15)) {
    case 0:
    case 1:
      return changeOperand(module_.code[chooseInstruction()]);
    case 2:
      return changeAttribute(module_.code[chooseInstruction()]);
    case 3:
      return insertInstruction(focus_);
    case 4:
      return insertInstruction(choices_.flip()   ? choices_.among(allOpcodes()).opcode
                               : choices_.flip() ? Opcode::TAssign
                                                 : Opcode::TSetValid);
    case 5:
      return changeMachine();
    case 6:
      return changeGlobal();
    case 7:
      return changeElementType();
    case 8:
      return routeThroughView();
    case 9:
      return changeFifoOrEvent();
    default:
      if (!module_.tiles.empty())
        changeTile(module_.tiles[chooseTile()]);
    }
  }

private:
  int64_t extent() {
    static constexpr int64_t usual[] = {1, 2, 8, 16, 16, 32, 32, 48, 64, 96, 128, 256};
    return choices_.flip() ? choices_.id<int64_t>(70) : choices_.among(usual);
  }

  /// Small, or near a power of two, where sums and products overflow.
  int64_t integer() {
    if (choices_.flip())
      return extent();
    const uint64_t near = (uint64_t{1} << choices_.below(64)) + choices_.below(3) - 1;
    return static_cast<int64_t>(choices_.rarely() ? 0 - near : near);
  }

  Value number() {
    using Limits = std::numeric_limits<double>;
    static constexpr double edges[] = {
        -0.0, 0.5, -1.5, 65520, 1e-40, 1e300, 0x1p63, Limits::infinity(), Limits::quiet_NaN()};
    return choices_.flip() ? value() : Value{{}, Scalar::ofDouble(choices_.among(edges))};
  }

  Value value() {
    return choices_.below(8) == 7
               ? Value::ofRegister(choices_.id<RegisterId>(module_.registers.size()))
               : Value::ofInteger(integer());
  }

  ValueList list(size_t size) {
    ValueList values(size);
    std::ranges::generate(values, [&] { return value(); });
    return values;
  }

  Word word(llvm::StringRef words) { return choices_.id<Word>(words.count(' ') + 1); }
  TileId chooseTile() { return choices_.id<TileId>(module_.tiles.size()); }

  CodeIndex chooseInstruction() {
    const bool anyOpcode = choices_.rarely();
    std::vector<CodeIndex> candidates;
    for (const CodeIndex index : IdRange(module_.code.nextId()))
      if (anyOpcode || module_.code[index].opcode == focus_)
        candidates.push_back(index);
    return choices_.among(candidates);
  }

  TileRef tile(bool isCell) {
    TileRef reference{chooseTile()};
    if (module_.tiles.contains(reference.tile) && module_.tiles[reference.tile].count > 1)
      reference.slot = value();
    if (isCell)
      reference.cell = {value(), value()};
    return reference;
  }

  TensorRef tensor(bool isElement) {
    const auto id = choices_.id<GlobalId>(module_.globals.size());
    TensorRef reference{id};
    if (module_.globals.contains(id) && (isElement || choices_.flip()))
      for (size_t left = module_.globals[id].shape.size(); left > 0; --left) {
        const Value start = choices_.flip() ? value() : Value();
        reference.subscripts.push_back(isElement || choices_.flip()
                                           ? Subscript{Subscript::Kind::Index, start}
                                           : Subscript{Subscript::Kind::Length, start, value()});
      }
    if (choices_.rarely())
      reference.rank = Value::ofInteger(choices_.id<int64_t>(module_.ranks + 1));
    return reference;
  }

  Operand operand(const OperandSpec &spec, CodeIndex place) {
    if (spec.optional && choices_.flip())
      return Absent();
    switch (spec.kind) {
    case OperandKind::Out:
      return Value::ofRegister(static_cast<RegisterId>(module_.registers.size() - 1));
    case OperandKind::Int:
      return value();
    case OperandKind::Num:
      return number();
    case OperandKind::Label:
      return place;
    case OperandKind::Text:
      return std::string("{}");
    case OperandKind::Pipe:
      return choices_.id<Pipe>(pipeCount + 1);
    case OperandKind::Event:
      return choices_.id<EventId>(module_.events.size());
    case OperandKind::Fifo:
      return choices_.id<FifoId>(module_.fifos.size());
    case OperandKind::None:
      return Absent();
    case OperandKind::View:
      return TensorRef{choices_.id<ViewId>(module_.views.size())};
    case OperandKind::Gm:
    case OperandKind::Word:
      return tensor(spec.kind == OperandKind::Word);
    case OperandKind::List:
      return list(choices_.below(6));
    default:
      return tile(spec.kind == OperandKind::Cell);
    }
  }

  void changeOperand(Instruction &instruction) {
    if (instruction.operands.empty())
      return;
    const size_t position = choices_.below(instruction.operands.size());
    const OperandSpec &spec = instruction.operandForm().at(position);
    // In assembly, every register and view needs an instruction that defines it.
    if (spec.kind != OperandKind::Out && spec.kind != OperandKind::View)
      instruction.operands[position] = operand(spec, chooseInstruction());
  }

  void changeAttribute(Instruction &instruction) {
    const std::vector<AttributeSpec> &accepted = signatureOf(instruction.opcode).attributes;
    if (accepted.empty())
      return;
    const Attribute key = choices_.among(accepted).attribute;
    const auto *oldList = std::get_if<ValueList>(instruction.find(key));
    const size_t listSize = oldList ? oldList->size() : choices_.below(6);
    std::erase_if(instruction.attributes, [&](const auto &old) { return old.attribute == key; });
    if (choices_.rarely())
      return;
    Operand setting;
    const AttributeInfo &info = infoOf(key);
    if (info.style == AttributeStyle::Value)
      setting = value();
    else if (info.style == AttributeStyle::List)
      setting = list(listSize);
    else if (info.style == AttributeStyle::Event)
      setting = choices_.id<EventId>(module_.events.size());
    else if (info.style != AttributeStyle::Switch)
      setting = word(info.words);
    instruction.add({key, std::move(setting)});
  }

  void insertInstruction(Opcode opcode) {
    const CodeIndex place = chooseInstruction();
    Instruction added{opcode, choices_.id<uint8_t>(signatureOf(opcode).forms.size())};
    for (const OperandSpec &spec : added.operandForm().operands)
      added.operands.push_back(operand(spec, place));
    changeAttribute(added);
    insert(place, std::move(added));
  }

  /// Replaces a tensor operand by a view of it, with strides that may be zero, negative or huge.
  void routeThroughView() {
    const CodeIndex place = chooseInstruction();
    std::vector<TensorRef *> candidates;
    for (Operand &old : module_.code[place].operands)
      if (auto *used = std::get_if<TensorRef>(&old);
          used && std::holds_alternative<GlobalId>(used->base))
        candidates.push_back(used);
    if (candidates.empty())
      return;
    TensorRef &used = *choices_.among(candidates);
    const TensorRef whole{used.base};
    const Global &global = module_.globals[std::get<GlobalId>(used.base)];
    ValueList shape;
    ValueList strides;
    int64_t stride = global.elementCount();
    for (const int64_t size : global.shape) {
      stride /= size;
      shape.push_back(choices_.rarely() ? value() : Value::ofInteger(size));
      strides.push_back(choices_.flip() ? value()
                                        : Value::ofInteger(stride * (1 - choices_.id<int64_t>(3))));
    }
    const Layout layout = choices_.rarely() ? static_cast<Layout>(word(layoutWords)) : Layout::ND;
    used.base = module_.views.add({"made" + std::to_string(module_.views.size()), global.type,
                                   static_cast<uint8_t>(shape.size()), layout});
    insert(place, {Opcode::View,
                   0,
                   {TensorRef{used.base}, whole},
                   {{Attribute::Shape, shape},
                    {Attribute::Strides, strides},
                    {Attribute::Offset, Value::ofInteger(choices_.flip() ? extent() : 0)},
                    {Attribute::ViewLayout, static_cast<Word>(layout)}}});
  }

  void insert(CodeIndex place, Instruction added) {
    const auto shift = [&](CodeIndex &index) {
      index = static_cast<CodeIndex>(indexOf(index) + (index > place ? 1 : 0));
    };
    const auto shiftBody = [&](auto &body) {
      shift(body.begin);
      shift(body.end);
    };
    for (Instruction &instruction : module_.code)
      for (Operand &old : instruction.operands)
        if (auto *target = std::get_if<CodeIndex>(&old))
          shift(*target);
    for (Kernel &kernel : module_.kernels)
      std::ranges::for_each(kernel.sections, shiftBody);
    std::ranges::for_each(module_.functions, shiftBody);
    std::ranges::for_each(module_.labels, shift, &Label::target);
    module_.code.insert(module_.code.begin() + static_cast<ptrdiff_t>(indexOf(place)),
                        std::move(added));
  }

  void changeMachine() {
    switch (choices_.below(6)) {
    case 0:
      module_.setProduct({choices_.flip() ? choices_.among(allProfiles()).arch : Arch::A5});
      break;
    case 1:
      module_.ranks = 1 + choices_.id<uint32_t>(4);
      break;
    case 2:
      module_.blocks = 1 + choices_.id<uint32_t>(3);
      module_.statesBlocks = true;
      break;
    case 3:
      choices_.among(module_.kernels).sync = choices_.id<SyncMode>(indexOf(SyncMode::Tensors) + 1);
      break;
    case 4:
      choices_.among(module_.kernels).subs = 1 + choices_.id<uint32_t>(2);
      break;
    default:
      module_.looseShapes = !module_.looseShapes;
    }
  }

  void changeGlobal() {
    if (module_.globals.empty())
      return;
    Global &global = choices_.among(module_.globals);
    const auto constant = [&] { return Expression{{{Operator::Constant, number().constant}}}; };
    if (choices_.flip())
      choices_.among(global.shape) = extent();
    else
      global.initializer = {Initializer::Kind::Iota, {constant(), constant()}};
  }

  void changeFifoOrEvent() {
    if (!module_.events.empty())
      choices_.among(module_.events).id = static_cast<uint8_t>(integer());
    if (module_.fifos.empty())
      return;
    FifoDecl &fifo = choices_.among(module_.fifos);
    switch (choices_.below(4)) {
    case 0:
      fifo.flag = static_cast<uint8_t>(integer());
      break;
    case 1:
      fifo.slotBytes = integer();
      break;
    default:
      (choices_.flip() ? fifo.slots : fifo.localSlots) = static_cast<uint32_t>(integer());
    }
  }

  /// Everywhere at once, since most rules want their operands to agree.
  void changeElementType() {
    const auto from =
        module_.tiles.empty() ? ElementType::I32 : module_.tiles[chooseTile()].type.element;
    const auto to = choices_.id<ElementType>(elementTypeCount);
    for (Global &global : module_.globals)
      if (global.type == from)
        global.type = to;
    for (TileDecl &declared : module_.tiles)
      if (declared.type.element == from)
        declared.type.element = to;
    if (bitsOf(to) < bitsOf(from))
      resize(&Extent::cols, [](int64_t cols) { return roundUpTo(cols, 64); });
    spreadTiles();
  }

  void changeTile(TileDecl &chosen) {
    int64_t Extent::*const axis = choices_.flip() ? &Extent::cols : &Extent::rows;
    const int64_t size = extent();
    const int64_t oldShape = chosen.type.shape.*axis;
    const int64_t oldValid = chosen.valid.*axis;
    switch (choices_.below(10)) {
    case 0:
      chosen.valid.*axis = std::min(size, oldShape);
      break;
    case 1:
      for (TileDecl &other : module_.tiles)
        if (other.valid.*axis == oldValid)
          other.valid.*axis = std::min(size, other.type.shape.*axis);
      break;
    case 2:
      chosen.valid.*axis = chosen.type.pitch.*axis = chosen.type.shape.*axis = size;
      return spreadTiles();
    case 3:
      resize(axis, [&](int64_t old) { return old == oldShape ? size : old; });
      return spreadTiles();
    case 4:
      chosen.address = choices_.flip()
                           ? module_.capacity(chosen.type.space) - chosen.totalBytes()
                           : module_.tiles[chooseTile()].address.value_or(0) + size / 16 * 32;
      break;
    case 5:
      chosen.type.layout = static_cast<Layout>(word(layoutWords));
      break;
    case 6:
      chosen.type.element = choices_.id<ElementType>(elementTypeCount);
      return spreadTiles();
    case 7:
      chosen.type.pitch.*axis = size;
      return spreadTiles();
    case 8:
      chosen.type.fractalBytes = choices_.among(std::array{32, 512, 1024});
      return spreadTiles();
    default:
      chosen.type.pad = static_cast<PadKind>(word(padKindWords));
      chosen.type.customPad = 0;
    }
  }

  void resize(int64_t Extent::*axis, llvm::function_ref<int64_t(int64_t)> newSize) {
    for (TileDecl &declared : module_.tiles) {
      const int64_t old = declared.type.shape.*axis;
      const int64_t size = newSize(old);
      declared.type.pitch.*axis = declared.type.shape.*axis = size;
      declared.valid.*axis =
          declared.valid.*axis == old ? size : std::min(declared.valid.*axis, size);
    }
  }

  /// Tiles that have grown would otherwise overlap, which ends most runs early.
  void spreadTiles() {
    std::array<int64_t, spaceCount> free{};
    for (TileDecl &declared : module_.tiles) {
      if (!declared.address || !declared.hasSaneSize())
        continue;
      int64_t &next = free[indexOf(declared.type.space)];
      declared.address = roundUpTo(next, declared.alignment());
      next = *declared.address + declared.totalBytes();
    }
  }

  Module &module_;
  Opcode focus_;
  Choices &choices_;
};

} // namespace

void mutate(Module &module, Opcode focus, Choices &choices) {
  Mutator(module, focus, choices).run();
}

} // namespace ptovm::fuzz
