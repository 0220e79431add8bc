// The register instructions and private memory. They emit no events, so this one loop serves every
// mode.
#include "interp/engine/issue/issue.h"
#include "interp/engine/set_mode.h"
#include "interp/engine/transition.h"
#include "interp/engine/trap.h"
#include "interp/engine/typed_scalar.h"
#include "isa/table/private_address.h"

#include <cstring>

namespace ptovm {
namespace {

constexpr size_t maxCallDepth = 65536;

/// Empty for a division that may trap. Out of line, so that it takes no registers of the loop.
LLVM_ATTRIBUTE_NOINLINE std::optional<Scalar> computeNarrow(const Decoded &decoded, uint64_t left,
                                                            uint64_t right) {
  using Op = Decoded::Op;
  const auto typed = [&](auto bits) {
    return Scalar::fromBits(static_cast<uint64_t>(bits), decoded.type);
  };
  const Scalar a = typed(left);
  const Scalar b = typed(right);
  const unsigned unused = 64 - bitsOf(decoded.type);
  // Only u64 needs it: the others are extended to where a signed comparison is right.
  const uint64_t bias = decoded.type == ElementType::U64 ? uint64_t{1} << 63 : 0;
  const auto x = static_cast<int64_t>(a.bits ^ bias);
  const auto y = static_cast<int64_t>(b.bits ^ bias);
  // clang-format off
  switch (decoded.narrowOp) {
  case Op::Mov: return a;
  case Op::Add: return typed(left + right);
  case Op::Sub: return typed(left - right);
  case Op::Mul: return typed(left * right);
  case Op::And: return typed(left & right);
  case Op::Or:  return typed(left | right);
  case Op::Xor: return typed(left ^ right);
  case Op::Shl: return typed(left << right % 64);
  case Op::Shr: return typed(left << unused >> unused >> right % 64);
  case Op::Sar: return typed(static_cast<int64_t>(left << unused) >> unused >> right % 64);
  case Op::Min: return x < y ? a : b;
  case Op::Max: return x < y ? b : a;
  case Op::Cmp: return Scalar::ofInteger(holds(decoded.comparison, x, y) ? 1 : 0);
  default: break;
  }
  // clang-format on
  if (b.integer() <= 0 || (bias != 0 && a.integer() < 0))
    return std::nullopt;
  return typed(decoded.narrowOp == Op::Div ? a.integer() / b.integer() : a.integer() % b.integer());
}

int64_t addressOfAccess(const Decoded &access, const Frame &frame) {
  return static_cast<int64_t>(frame.registers[indexOf(access.a)] +
                              frame.registers[indexOf(access.b)]);
}

/// Whether the next instruction is for this file to run.
bool isSilent(const Decoded &next, const Frame &frame) {
  if (next.op == Decoded::Op::Load || next.op == Decoded::Op::Store)
    return spaceOfAddress(addressOfAccess(next, frame)) == AddressSpace::Private;
  return next.op != Decoded::Op::Other;
}

/// Does the commonest `ld` or `st`, and says whether this was one.
bool movesPrivateWord(const Decoded &access, Frame &frame) {
  const bool stores = access.op == Decoded::Op::Store;
  ElementType &type = frame.registerTypes[indexOf(access.c)];
  if (access.type != ElementType::I64 || (stores && type != ElementType::I64))
    return false;
  std::byte *word = frame.privates.wordAt(addressOfAccess(access, frame), stores);
  if (!word)
    return false;
  uint64_t &bits = frame.registers[indexOf(access.c)];
  if (stores)
    std::memcpy(word, &bits, sizeof bits);
  else
    std::memcpy(&bits, word, sizeof bits);
  type = ElementType::I64;
  return true;
}

/// Runs until the budget is spent, or it meets what it leaves to its caller: most ops after
/// `Narrow`, a zero divisor, an unmet `require`, or a taken branch that `mayPoll`.
/// It starts on a cache line, so that its speed does not depend on what is linked before it.
[[gnu::noinline, gnu::aligned(64)]]
// NOLINTNEXTLINE(readability-function-size): splitting the switch would slow the hottest loop.
uint32_t runFastInstructions(const Decoded *code, Frame &frame, uint32_t budget) {
  using Op = Decoded::Op;
  uint64_t *const registers = frame.registers.data();
  ElementType *const types = frame.registerTypes.data();
  const Decoded *next = code + indexOf(frame.pc);
  auto bits = [&](Slot slot) { return registers[indexOf(slot)]; };
  auto number = [&](Slot slot) { return static_cast<int64_t>(bits(slot)); };
  auto set = [&](auto value, ElementType type = ElementType::I64) {
    const uint32_t result = (next++)->result;
    registers[result] = static_cast<uint64_t>(value);
    types[result] = type;
  };
  auto setShort = [&](uint64_t value) { set(next->shortened(value), next->type); };
  auto shortNumber = [&](Slot slot) { return static_cast<int64_t>(next->shortened(bits(slot))); };
  auto branch = [&](bool taken) {
    if (taken && next->mayPoll) [[unlikely]]
      return false;
    next = taken ? code + next->result : next + 1;
    return true;
  };

  for (; budget > 0; --budget) {
    const Slot a = next->a;
    const Slot b = next->b;
    // clang-format off
    switch (next->op) {
    case Op::Mov: set(bits(a), types[indexOf(a)]); continue;
    case Op::Add: set(bits(a) + bits(b)); continue;
    case Op::Sub: set(bits(a) - bits(b)); continue;
    case Op::Mul: set(bits(a) * bits(b)); continue;
    case Op::And: set(bits(a) & bits(b)); continue;
    case Op::Or:  set(bits(a) | bits(b)); continue;
    case Op::Xor: set(bits(a) ^ bits(b)); continue;
    case Op::Shl: set(bits(a) << bits(b) % 64); continue;
    case Op::Shr: set(bits(a) >> bits(b) % 64); continue;
    case Op::Sar: set(number(a) >> bits(b) % 64); continue;
    case Op::Min: set(std::min(number(a), number(b))); continue;
    case Op::Max: set(std::max(number(a), number(b))); continue;
    case Op::Cmp: set(holds(next->comparison, number(a), number(b))); continue;
    case Op::ShortMov: setShort(bits(a)); continue;
    case Op::ShortAdd: setShort(bits(a) + bits(b)); continue;
    case Op::ShortSub: setShort(bits(a) - bits(b)); continue;
    case Op::ShortMul: setShort(bits(a) * bits(b)); continue;
    case Op::ShortAnd: setShort(bits(a) & bits(b)); continue;
    case Op::ShortOr:  setShort(bits(a) | bits(b)); continue;
    case Op::ShortXor: setShort(bits(a) ^ bits(b)); continue;
    case Op::ShortShl: setShort(bits(a) << bits(b) % 64); continue;
    case Op::ShortShr: setShort((bits(a) & next->mask) >> bits(b) % 64); continue;
    case Op::ShortCmp: set(holds(next->comparison, shortNumber(a), shortNumber(b))); continue;
    case Op::Beq: if (branch(bits(a) == bits(b))) continue; break;
    case Op::Bne: if (branch(bits(a) != bits(b))) continue; break;
    case Op::Blt: if (branch(number(a) < number(b))) continue; break;
    case Op::Ble: if (branch(number(a) <= number(b))) continue; break;
    case Op::Bgt: if (branch(number(a) > number(b))) continue; break;
    case Op::Bge: if (branch(number(a) >= number(b))) continue; break;
    // clang-format on
    case Op::Sel: {
      const Slot chosen = bits(a) != 0 ? b : next->c;
      set(bits(chosen), types[indexOf(chosen)]);
      continue;
    }
    case Op::Div:
    case Op::Rem: {
      if (number(b) == 0 || number(b) == -1)
        break;
      // Many hosts divide 32 bits several times faster than 64.
      if ((bits(a) | bits(b)) >> 32 == 0) {
        const auto x = static_cast<uint32_t>(bits(a));
        const auto y = static_cast<uint32_t>(bits(b));
        set(next->op == Op::Div ? x / y : x % y);
      } else {
        set(next->op == Op::Div ? number(a) / number(b) : number(a) % number(b));
      }
      continue;
    }
    case Op::Require:
      if (bits(a) == 0)
        break;
      ++next;
      continue;
    case Op::Narrow:
      if (const std::optional<Scalar> value = computeNarrow(*next, bits(a), bits(b))) {
        set(value->bits, value->type);
        continue;
      }
      break;
    case Op::Load:
    case Op::Store:
      if (!movesPrivateWord(*next, frame))
        break;
      ++next;
      continue;
    case Op::Rare:
    case Op::Other:
      break;
    default:
      LLVM_BUILTIN_UNREACHABLE;
    }
    break;
  }
  frame.pc = static_cast<CodeIndex>(next - code);
  return budget;
}

/// Returns where to go on.
CodeIndex runRareInstruction(Transition &transition) {
  Frame &frame = transition.core.frame;
  const Instruction &instruction = transition.program.module().code[frame.pc];
  switch (instruction.opcode) {
  case Opcode::Nop:
    break;
  case Opcode::Call:
    if (frame.returns.size() == maxCallDepth)
      throw Fault(Code::BadOperand, formatText("calls are nested more than {} deep", maxCallDepth));
    transition.globalMemory().budget().spend(Frame::bytesPerCall, "the call stacks");
    frame.returns.push_back(following(frame.pc));
    return std::get<CodeIndex>(instruction.operands[0]);
  case Opcode::Ret: {
    if (frame.returns.empty())
      throw Fault(Code::BadOperand, "ret without a call");
    const CodeIndex target = frame.returns.back();
    frame.returns.pop_back();
    transition.globalMemory().budget().refund(Frame::bytesPerCall);
    return target;
  }
  case Opcode::Assert:
    if (transition.operands().integer(std::get<Value>(instruction.operands[0])) == 0) {
      const auto *message = std::get_if<std::string>(&instruction.operands[1]);
      throw Fault(Code::Assert, message ? "assertion failed: " + *message : "assertion failed");
    }
    break;
  case Opcode::Require:
    if (transition.operands().integer(std::get<Value>(instruction.operands[0])) == 0)
      reportUnmetRequirement(Issue(transition));
    break;
  default:
    if (instruction.has(Trait::SetsMode)) {
      setMode(transition.core, instruction, transition.operands());
      break;
    }
    const Scalar result = computeTyped(instruction, transition.operands());
    if (transition.traps().any())
      trapNonFinite(transition.traps(), instruction, transition.operands(), result);
    transition.setRegister(*std::get<Value>(instruction.operands[0]).reg, result);
  }
  return following(frame.pc);
}

} // namespace

void Transition::accessPrivateMemory(const Decoded &access) {
  Frame &frame = core.frame;
  const int64_t address = addressOfAccess(access, frame);
  uint64_t &bits = frame.registers[indexOf(access.c)];
  ElementType &type = frame.registerTypes[indexOf(access.c)];
  if (access.op == Decoded::Op::Store) {
    frame.privates.store(program.module(), address, coerce({bits, type}, access.type),
                         globalMemory().budget());
  } else {
    bits = frame.privates.load(program.module(), address, access.type).bits;
    type = access.type;
  }
  frame.pc = following(frame.pc);
}

uint32_t Transition::runRegisterInstructions(uint32_t budget) {
  const Decoded *code = program.decoded();
  Frame &frame = core.frame;
  while (!core.spin.parked && isSilent(code[indexOf(frame.pc)], frame)) {
    const uint32_t left = runFastInstructions(code, frame, budget);
    machine_.instructions_ += budget - left;
    budget = left;
    const Decoded &stop = code[indexOf(frame.pc)];
    if (budget == 0 || !isSilent(stop, frame))
      break;
    --budget;
    ++machine_.instructions_;
    if (stop.mayPoll) {
      frame.pc = CodeIndex{stop.result};
      lookForSpin();
    } else if (stop.op == Decoded::Op::Load || stop.op == Decoded::Op::Store) {
      accessPrivateMemory(stop);
    } else {
      frame.pc = runRareInstruction(*this);
    }
  }
  return budget;
}

} // namespace ptovm
