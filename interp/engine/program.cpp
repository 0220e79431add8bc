#include "interp/engine/program.h"

#include "isa/analysis/control_flow.h"
#include "isa/module/operands.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ptovm {
namespace {

std::optional<Decoded::Op> fastFormOf(const Instruction &instruction) {
  using Op = Decoded::Op;
  static constexpr std::pair<Opcode, Op> forms[] = {
      {Opcode::Mov, Op::Mov}, {Opcode::Add, Op::Add}, {Opcode::Sub, Op::Sub},
      {Opcode::Mul, Op::Mul}, {Opcode::Div, Op::Div}, {Opcode::Rem, Op::Rem},
      {Opcode::And, Op::And}, {Opcode::Or, Op::Or},   {Opcode::Xor, Op::Xor},
      {Opcode::Shl, Op::Shl}, {Opcode::Shr, Op::Shr}, {Opcode::Sar, Op::Sar},
      {Opcode::Min, Op::Min}, {Opcode::Max, Op::Max}, {Opcode::Cmp, Op::Cmp},
      {Opcode::Sel, Op::Sel}, {Opcode::Beq, Op::Beq}, {Opcode::Bne, Op::Bne},
      {Opcode::Blt, Op::Blt}, {Opcode::Ble, Op::Ble}, {Opcode::Bgt, Op::Bgt},
      {Opcode::Bge, Op::Bge}, {Opcode::Jmp, Op::Beq}};
  if (isFloat(instruction.word<Attribute::Type>().value_or(ElementType::I64)))
    return std::nullopt;
  for (const auto &[opcode, op] : forms)
    if (opcode == instruction.opcode)
      return op;
  return std::nullopt;
}

void narrow(Decoded &decoded) {
  using enum Decoded::Op;
  static constexpr std::pair<Decoded::Op, Decoded::Op> shortForms[] = {
      {Mov, ShortMov}, {Add, ShortAdd}, {Sub, ShortSub}, {Mul, ShortMul}, {And, ShortAnd},
      {Or, ShortOr},   {Xor, ShortXor}, {Shl, ShortShl}, {Shr, ShortShr}, {Cmp, ShortCmp}};
  decoded.narrowOp = std::exchange(decoded.op, Narrow);
  const unsigned bits = bitsOf(decoded.type);
  if (bits > 32)
    return;
  decoded.mask = UINT32_MAX >> (32 - bits);
  decoded.sign = isUnsigned(decoded.type) ? 0 : 1U << (bits - 1);
  for (const auto &[wide, form] : shortForms)
    if (wide == decoded.narrowOp)
      decoded.op = form;
}

/// Whether the code holds a `syncall` that names no cores.
bool holdsPlainSyncAll(const Module &module, llvm::ArrayRef<IdRange<CodeIndex>> bodies) {
  for (const IdRange<CodeIndex> body : bodies)
    for (const CodeIndex index : body)
      if (module.code[index].opcode == Opcode::SyncAll && !module.code[index].has(Attribute::Cores))
        return true;
  return false;
}

Participants findParticipants(const Module &module, const CallGraph &calls, const Kernel &kernel) {
  auto meets = [&](CoreKind kind) {
    CallGraph::Visited visited;
    return llvm::any_of(kernel.sections, [&](const Section &section) {
      return section.kind == kind &&
             holdsPlainSyncAll(module, calls.bodiesFrom({section.begin, section.end}, visited));
    });
  };
  if (!meets(CoreKind::Cube))
    return Participants::Vector;
  return meets(CoreKind::Vector) ? Participants::Mix : Participants::Cube;
}

} // namespace

/// Gives out slots in the order of first use, so that code which is appended moves none.
class Program::Decoder {
public:
  explicit Decoder(Program &program) : program_(program), module_(program.module_) {}

  void run() {
    program_.registerSlots_.assign(module_.registers.size(), unassigned);
    for (RegisterId special : IdRange(RegisterId{specialRegisterCount}))
      slotOf(Value::ofRegister(special));
    neverWritten_ = addSlot({});
    for (CodeIndex index : IdRange(module_.code.nextId())) {
      const Instruction &instruction = module_.code[index];
      for (const Operand &operand : instruction.operands)
        if (const auto *value = std::get_if<Value>(&operand); value && value->reg)
          slotOf(*value);
      append(decode(instruction, index));
      program_.pipes_.add(module_.pipeOf(instruction));
      const bool readsSignal = alwaysReadsSignal(instruction) || !program_.polls_.of(index).empty();
      program_.signalReads_.add(readsSignal ? 1 : 0);
    }
    std::ranges::replace(program_.registerSlots_, unassigned, neverWritten_);
  }

private:
  static constexpr Slot unassigned{UINT32_MAX};

  void append(Decoded decoded) {
    using enum Decoded::Op;
    std::vector<Decoded> &all = program_.decoded_;
    if (decoded.op == Blt && !all.empty() && (all.back().op == Add || all.back().op == ShortAdd))
      all.back().op = all.back().op == Add ? AddThenBlt : ShortAddThenBlt;
    all.push_back(decoded);
  }

  Slot addSlot(Scalar initial) {
    Frame &frame = program_.initialFrame_;
    frame.registers.push_back(initial.bits);
    frame.registerTypes.push_back(initial.type);
    return static_cast<Slot>(frame.registers.size() - 1);
  }

  Slot slotOf(const Value &value) {
    if (value.reg) {
      Slot &slot = program_.registerSlots_[*value.reg];
      return slot = slot == unassigned ? addSlot({}) : slot;
    }
    // An untyped `mov` or `sel` keeps a float constant as f32.
    const Scalar constant =
        isFloat(value.constant.type) ? convert(value.constant, ElementType::F32) : value.constant;
    const auto [entry, isNew] = constants_.try_emplace({constant.bits, constant.type});
    if (isNew)
      entry->second = addSlot(constant);
    return entry->second;
  }

  Decoded decodeAccess(const Instruction &instruction) {
    const bool loads = instruction.has(Trait::Load);
    const TensorRef &place = *tensorOperandOf(instruction);
    const auto *pointer = std::get_if<Pointer>(&place.base);
    const Value &value = std::get<Value>(instruction.operands[loads ? 0 : 1]);
    // A slot would round a float constant to f32.
    if (!pointer || place.rank || isFloat(value.constant.type))
      return {};
    return {.op = loads ? Decoded::Op::Load : Decoded::Op::Store,
            .type = module_.typeOf(place, instruction),
            .a = slotOf({pointer->address.reg, {}}),
            .b = slotOf({std::nullopt, pointer->address.constant}),
            .c = slotOf(value)};
  }

  Decoded decode(const Instruction &instruction, CodeIndex index) {
    const bool isRegisterOnly =
        infoOf(instruction.opcode).instructionClass == InstructionClass::Register;
    const Edges edges = edgesOf(module_, index);
    if (!isRegisterOnly || edges.callee)
      lastEffect_ = index;
    if (instruction.has(Trait::ByAddress))
      return decodeAccess(instruction);
    if (instruction.opcode == Opcode::Require)
      return {.op = Decoded::Op::Require, .a = slotOf(std::get<Value>(instruction.operands[0]))};
    const std::optional<Decoded::Op> op = fastFormOf(instruction);
    if (!op)
      return {.op = isRegisterOnly ? Decoded::Op::Rare : Decoded::Op::Other};

    Decoded decoded{.op = *op,
                    .type = instruction.word<Attribute::Type>().value_or(ElementType::I64)};
    if (decoded.type != ElementType::I64)
      narrow(decoded);
    decoded.comparison = instruction.word<Attribute::Compare>().value_or(Comparison::Eq);
    if (edges.branch) {
      decoded.result = static_cast<uint32_t>(*edges.branch);
      decoded.mayPoll = lastEffect_ && *edges.branch <= *lastEffect_;
    }
    const std::array<Slot *, 3> sources{&decoded.a, &decoded.b, &decoded.c};
    size_t sourceCount = 0;
    for (size_t position = 0; position < instruction.operands.size(); ++position) {
      const auto *value = std::get_if<Value>(&instruction.operands[position]);
      if (!value)
        continue;
      if (instruction.operandForm().at(position).kind == OperandKind::Out)
        decoded.result = static_cast<uint32_t>(slotOf(*value));
      else
        *sources[sourceCount++] = slotOf(*value);
    }
    return decoded;
  }

  Program &program_;
  const Module &module_;
  std::map<std::pair<uint64_t, ElementType>, Slot> constants_;
  std::optional<CodeIndex> lastEffect_;
  Slot neverWritten_{};
};

Program::Program(Module module)
    : module_(std::move(module)), profile_(module_.profile()), polls_(module_) {
  Decoder(*this).run();
  for (const TileDecl &tile : module_.tiles) {
    firstBindings_.add(initialFrame_.tiles.size());
    for (int64_t slot = 0; slot < tile.count; ++slot)
      initialFrame_.tiles.push_back(
          {tile.address ? *tile.address + slot * tile.slotBytes() : unboundAddress, tile.valid});
  }
  initialFrame_.views.resize(module_.views.size());
  initialFrame_.fifos.resize(module_.fifos.size());
  const CallGraph calls(module_);
  for (const Kernel &kernel : module_.kernels)
    participants_.add(findParticipants(module_, calls, kernel));
}

Program Program::withoutPolls(llvm::function_ref<bool(const Poll &)> drops) const {
  Program program = *this;
  program.polls_.drop(drops);
  return program;
}

} // namespace ptovm
