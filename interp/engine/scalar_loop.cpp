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

/// The divisor is neither 0 nor -1.
int64_t divideWide(Decoded::Op op, uint64_t a, uint64_t b) {
  const auto divide = [&](auto x, auto y) -> int64_t {
    return op == Decoded::Op::Div ? x / y : x % y;
  };
  // Many hosts divide 32 bits several times faster than 64.
  return (a | b) >> 32 == 0 ? divide(static_cast<uint32_t>(a), static_cast<uint32_t>(b))
                            : divide(static_cast<int64_t>(a), static_cast<int64_t>(b));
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
// NOLINTNEXTLINE(readability-function-size): splitting it would slow the hottest loop.
uint32_t runFastInstructions(const Decoded *code, Frame &frame, uint32_t budget) {
  using Op = Decoded::Op;
  uint64_t *const registers = frame.registers.data();
  ElementType *const types = frame.registerTypes.data();
  const Decoded *next = code + indexOf(frame.pc);
  auto a = [&] { return registers[indexOf(next->a)]; };
  auto b = [&] { return registers[indexOf(next->b)]; };
  auto x = [&] { return static_cast<int64_t>(a()); };
  auto y = [&] { return static_cast<int64_t>(b()); };
  auto asShort = [&](uint64_t bits) { return static_cast<int64_t>(next->shortened(bits)); };
  auto set = [&](auto value, ElementType type = ElementType::I64) {
    const uint32_t result = (next++)->result;
    registers[result] = static_cast<uint64_t>(value);
    types[result] = type;
  };
  auto copy = [&](Slot from) { set(registers[indexOf(from)], types[indexOf(from)]); };
  auto setShort = [&](uint64_t value) { set(next->shortened(value), next->type); };
  auto setNarrow = [&] {
    const std::optional<Scalar> value = computeNarrow(*next, a(), b());
    if (value)
      set(value->bits, value->type);
    return value.has_value();
  };

  // In the order of `Op`. A jump of its own after each is up to a quarter faster than a switch.
  // clang-format off
  static const void *const handlers[] = {
      &&mov, &&add, &&sub, &&mul, &&divide, &&divide, &&bitAnd, &&bitOr, &&bitXor, &&shl, &&shr,
      &&sar, &&min, &&max, &&cmp, &&sel, &&beq, &&bne, &&blt, &&ble, &&bgt, &&bge,
      &&shortMov, &&shortAdd, &&shortSub, &&shortMul, &&shortAnd, &&shortOr, &&shortXor,
      &&shortShl, &&shortShr, &&shortCmp, &&addThenBlt, &&shortAddThenBlt,
      &&require, &&narrow, &&stop, &&access, &&access, &&stop};
  static_assert(std::size(handlers) == indexOf(Op::Other) + 1);
#define PTOVM_THEN(handler) if (--budget == 0) goto stop; goto handler
#define PTOVM_NEXT PTOVM_THEN(*handlers[indexOf(next->op)])
#define PTOVM_BRANCH(taken)                                                                        \
  if (!(taken)) { ++next; PTOVM_NEXT; }                                                            \
  if (next->mayPoll) goto stop;                                                                    \
  next = code + next->result;                                                                      \
  PTOVM_NEXT

  ++budget;
  PTOVM_NEXT;
mov:      copy(next->a); PTOVM_NEXT;
add:      set(a() + b()); PTOVM_NEXT;
sub:      set(a() - b()); PTOVM_NEXT;
mul:      set(a() * b()); PTOVM_NEXT;
bitAnd:   set(a() & b()); PTOVM_NEXT;
bitOr:    set(a() | b()); PTOVM_NEXT;
bitXor:   set(a() ^ b()); PTOVM_NEXT;
shl:      set(a() << b() % 64); PTOVM_NEXT;
shr:      set(a() >> b() % 64); PTOVM_NEXT;
sar:      set(x() >> b() % 64); PTOVM_NEXT;
min:      set(std::min(x(), y())); PTOVM_NEXT;
max:      set(std::max(x(), y())); PTOVM_NEXT;
cmp:      set(holds(next->comparison, x(), y())); PTOVM_NEXT;
sel:      copy(a() != 0 ? next->b : next->c); PTOVM_NEXT;
beq:      PTOVM_BRANCH(a() == b());
bne:      PTOVM_BRANCH(a() != b());
blt:      PTOVM_BRANCH(x() < y());
ble:      PTOVM_BRANCH(x() <= y());
bgt:      PTOVM_BRANCH(x() > y());
bge:      PTOVM_BRANCH(x() >= y());
shortMov: setShort(a()); PTOVM_NEXT;
shortAdd: setShort(a() + b()); PTOVM_NEXT;
shortSub: setShort(a() - b()); PTOVM_NEXT;
shortMul: setShort(a() * b()); PTOVM_NEXT;
shortAnd: setShort(a() & b()); PTOVM_NEXT;
shortOr:  setShort(a() | b()); PTOVM_NEXT;
shortXor: setShort(a() ^ b()); PTOVM_NEXT;
shortShl: setShort(a() << b() % 64); PTOVM_NEXT;
shortShr: setShort((a() & next->mask) >> b() % 64); PTOVM_NEXT;
shortCmp: set(holds(next->comparison, asShort(a()), asShort(b()))); PTOVM_NEXT;
addThenBlt:      set(a() + b()); PTOVM_THEN(blt);
shortAddThenBlt: setShort(a() + b()); PTOVM_THEN(blt);
divide:   if (y() == 0 || y() == -1) goto stop; set(divideWide(next->op, a(), b())); PTOVM_NEXT;
require:  if (a() == 0) goto stop; ++next; PTOVM_NEXT;
narrow:   if (!setNarrow()) goto stop; PTOVM_NEXT;
access:   if (!movesPrivateWord(*next, frame)) goto stop; ++next; PTOVM_NEXT;
#undef PTOVM_BRANCH
#undef PTOVM_NEXT
#undef PTOVM_THEN
  // clang-format on
stop:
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
