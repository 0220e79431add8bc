#include "interp/engine/program.h"

#include <llvm/ADT/DenseSet.h>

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
  if (instruction.word<Attribute::Type>().value_or(ElementType::I64) != ElementType::I64)
    return std::nullopt;
  for (const auto &[opcode, op] : forms)
    if (opcode == instruction.opcode)
      return op;
  return std::nullopt;
}

/// Whether a `syncall` that names no cores can be reached from the code in the range.
bool reachesPlainSyncAll(const Module &module, CodeIndex begin, CodeIndex end,
                         llvm::DenseSet<size_t> &seenFunctions) {
  std::vector<std::pair<CodeIndex, CodeIndex>> ranges{{begin, end}};
  while (!ranges.empty()) {
    const auto [first, last] = ranges.back();
    ranges.pop_back();
    for (CodeIndex index : IdRange(first, last)) {
      const Instruction &instruction = module.code[index];
      if (instruction.opcode == Opcode::SyncAll && !instruction.has(Attribute::Cores))
        return true;
      if (instruction.opcode != Opcode::Call)
        continue;
      for (const Function &function : module.functions)
        if (function.begin == std::get<CodeIndex>(instruction.operands[0]) &&
            seenFunctions.insert(indexOf(function.begin)).second)
          ranges.emplace_back(function.begin, function.end);
    }
  }
  return false;
}

Participants findParticipants(const Module &module, const Kernel &kernel) {
  auto meets = [&](CoreKind kind) {
    llvm::DenseSet<size_t> seen;
    return llvm::any_of(kernel.sections, [&](const Section &section) {
      return section.kind == kind && reachesPlainSyncAll(module, section.begin, section.end, seen);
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
      program_.decoded_.push_back(decode(instruction, index));
      program_.pipes_.add(module_.pipeOf(instruction));
      const bool readsSignal = alwaysReadsSignal(instruction) || !program_.polls_.of(index).empty();
      program_.signalReads_.add(readsSignal ? 1 : 0);
    }
    std::ranges::replace(program_.registerSlots_, unassigned, neverWritten_);
  }

private:
  static constexpr Slot unassigned{UINT32_MAX};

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

  Decoded decode(const Instruction &instruction, CodeIndex index) {
    const bool isRegisterOnly =
        infoOf(instruction.opcode).instructionClass == InstructionClass::Register;
    if (!isRegisterOnly || instruction.opcode == Opcode::Call)
      lastEffect_ = index;
    const std::optional<Decoded::Op> op = fastFormOf(instruction);
    if (!op)
      return {.op = isRegisterOnly ? Decoded::Op::Rare : Decoded::Op::Other};

    Decoded decoded{.op = *op};
    decoded.comparison = instruction.word<Attribute::Compare>().value_or(Comparison::Eq);
    const std::array<Slot *, 3> sources{&decoded.a, &decoded.b, &decoded.c};
    size_t sourceCount = 0;
    for (size_t position = 0; position < instruction.operands.size(); ++position) {
      const Operand &operand = instruction.operands[position];
      if (const auto *target = std::get_if<CodeIndex>(&operand)) {
        decoded.result = static_cast<uint32_t>(*target);
        decoded.mayPoll = lastEffect_ && *target <= *lastEffect_;
      } else if (instruction.operandForm().at(position).kind == OperandKind::Out) {
        decoded.result = static_cast<uint32_t>(slotOf(std::get<Value>(operand)));
      } else {
        *sources[sourceCount++] = slotOf(std::get<Value>(operand));
      }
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
  for (const Kernel &kernel : module_.kernels)
    participants_.add(findParticipants(module_, kernel));
}

Program Program::withoutPolls(llvm::function_ref<bool(const Poll &)> drops) const {
  Program program = *this;
  program.polls_.drop(drops);
  return program;
}

} // namespace ptovm
