// The scalar unit's access to memory, and printing and `halt`.
#include "interp/engine/issue/compiler_sync.h"
#include "interp/engine/issue/issue.h"
#include "interp/engine/trap.h"
#include "isa/module/print_format.h"
#include "isa/numeric/arithmetic.h"
#include "isa/support/text.h"
#include "isa/table/private_address.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

Scalar storedValue(const Issue &issue) { return coerce(issue.scalar(1), issue.typeOf(0)); }

/// No line is cached for UB or for atomics here, so those targets find nothing to do.
bool targetsGmLines(const Issue &issue) {
  const CacheTarget target = issue.instruction.word<Attribute::Target>().value_or(CacheTarget::Out);
  return target == CacheTarget::Out || target == CacheTarget::All;
}

Scalar applyAtomic(AtomicOp op, Scalar held, Scalar value, Scalar replacement) {
  auto typed = [&](uint64_t bits) { return Scalar::fromBits(bits, held.type); };
  switch (op) {
  case AtomicOp::Add:
    return addScalars(held, value);
  case AtomicOp::Sub:
    return subtractScalars(held, value);
  case AtomicOp::Min:
    return minScalar(held, value);
  case AtomicOp::Max:
    return maxScalar(held, value);
  case AtomicOp::And:
    return typed(held.bits & value.bits);
  case AtomicOp::Or:
    return typed(held.bits | value.bits);
  case AtomicOp::Xor:
    return typed(held.bits ^ value.bits);
  case AtomicOp::Exch:
    return value;
  case AtomicOp::Cas:
    return held == value ? replacement : held;
  case AtomicOp::Inc:
    return typed(held.bits >= value.bits ? 0 : held.bits + 1);
  case AtomicOp::Dec:
    break;
  }
  return held.bits == 0 || held.bits > value.bits ? value : typed(held.bits - 1);
}

/// Queues an `ld` or `st` on UB. Its operands are the address, and a value of its type.
void enqueueUbAccess(const Issue &issue, int64_t address, Scalar value) {
  const int64_t size = bytesOf(value.type);
  const int64_t capacity = issue.module.capacity(Space::Vec);
  if (address < 0 || address > capacity - size)
    throw Fault(
        Code::OutOfBounds,
        formatText("address {} lies in no tensor and no private object, and UB has {} bytes",
                   address, capacity));
  if (!hasSpace(issue.core.kind, Space::Vec))
    throw Fault(Code::BadOperand,
                formatText("address {} lies in UB, which a {} core does not have", address,
                           nameOf(issue.core.kind)),
                "a null pointer is address 0 of UB");
  if (address % size != 0)
    throw Fault(Code::Misaligned,
                formatText("byte {} of UB is not aligned to {} bytes, as {} needs", address, size,
                           nameOf(value.type)));
  Work work{.instruction = &issue.instruction, .operands = {Scalar::ofInteger(address), value}};
  issue.enqueueWork(Pipe::S, std::move(work), issue.instruction.has(Trait::Load));
}

void endLine(const Issue &issue) {
  issue.transition.print(validText(std::exchange(issue.core.unfinishedLine, {})));
}

void printText(const Issue &issue, llvm::StringRef text) {
  constexpr size_t longestLine = size_t{1} << 20;
  for (const char c : text) {
    if (c != '\n')
      issue.core.unfinishedLine += c;
    if (c == '\n' || issue.core.unfinishedLine.size() == longestLine)
      endLine(issue);
  }
}

/// The text at `position`, with the operands after it in its places.
std::string filledText(const Issue &issue, size_t position) {
  std::string line;
  for (llvm::StringRef rest = issue.operand<std::string>(position); !rest.empty();) {
    if (rest.consume_front("{}")) {
      line += toString(issue.scalar(++position));
    } else if (rest.consume_front("{:x}")) {
      line += llvm::utohexstr(issue.scalar(++position).bits, true);
    } else {
      line += rest.front();
      rest = rest.drop_front();
    }
  }
  return line;
}

} // namespace

void issueLdgm(Issue &issue) {
  if (awaitsCompilerFlags(issue))
    return issue.continueAt(1);
  issue.setResult(0, issue.transition.cachedLoad(issue.accessedAddress(1), issue.typeOf(1)));
}

void issueStgm(Issue &issue) {
  issue.transition.cachedStore(issue.accessedAddress(0), storedValue(issue));
}

void issueLd(Issue &issue) {
  const GmAddress address = issue.accessedAddress(1);
  const ElementType type = issue.typeOf(1);
  switch (spaceOfAddress(address.raw())) {
  case AddressSpace::Ub:
    return enqueueUbAccess(issue, address.raw(), {0, type});
  case AddressSpace::Private:
    return issue.setResult(0, issue.core.frame.privates.load(issue.module, address.raw(), type));
  case AddressSpace::Gm:
    return issue.setResult(0, issue.transition.cachedLoad(address, type));
  }
}

void issueSt(Issue &issue) {
  const GmAddress address = issue.accessedAddress(0);
  switch (spaceOfAddress(address.raw())) {
  case AddressSpace::Ub:
    return enqueueUbAccess(issue, address.raw(), storedValue(issue));
  case AddressSpace::Private:
    return issue.core.frame.privates.store(issue.module, address.raw(), storedValue(issue),
                                           issue.transition.globalMemory().budget());
  case AddressSpace::Gm:
    return issue.transition.cachedStore(address, storedValue(issue));
  }
}

void issueDcci(Issue &issue) {
  if (targetsGmLines(issue))
    issue.transition.cleanLine(issue.accessedAddress(0));
}

void issueDcciEntire(Issue &issue) {
  if (targetsGmLines(issue))
    issue.transition.emptyCache(false, false);
}

void issueDci(Issue &issue) { issue.transition.emptyCache(true, false); }

void issuePreload(Issue &issue) { issue.transition.preload(issue.accessedAddress(0)); }

void issueLdgmBypass(Issue &issue) {
  issue.setResult(0, issue.transition.bypassLoad(issue.accessedAddress(1), issue.typeOf(1)));
}

void issueStgmBypass(Issue &issue) {
  issue.transition.bypassStore(issue.accessedAddress(0), storedValue(issue));
}

void issueStAtomic(Issue &issue) {
  issue.transition.postAddend(issue.accessedAddress(0), storedValue(issue));
}

void issueAtomic(Issue &issue) {
  const ElementType type = issue.typeOf(1);
  const Scalar value = coerce(issue.scalar(2), type);
  const Scalar replacement = issue.has(3) ? coerce(issue.scalar(3), type) : value;
  const AtomicOp op = *issue.instruction.word<Attribute::AtomicOp>();
  issue.setResult(
      0, issue.transition.updateAtomically(issue.accessedAddress(1), type, [&](Scalar held) {
        const Scalar result = applyAtomic(op, held, value, replacement);
        trapNonFinite(issue.transition.traps(), issue.instruction, result,
                      llvm::ArrayRef({held, value, replacement}).drop_back(issue.has(3) ? 0 : 1));
        return result;
      }));
}

void issuePrint(Issue &issue) { issue.transition.print(filledText(issue, 0)); }

void reportUnmetRequirement(const Issue &issue) {
  constexpr Code codes[] = {Code::BadOperand, Code::OutOfBounds, Code::DeviceDiffers,
                            Code::FlagMisuse, Code::Deadlock};
  const Code code = codes[indexOf(*issue.instruction.word<Attribute::Code>())];
  const std::string text = filledText(issue, 1);
  const auto [message, help] = llvm::StringRef(text).split("; ");
  if (issue.instruction.has(Attribute::Stops))
    throw Fault(code, message.str(), help.str());
  const Complaint complaint{code, message.str(), help.str()};
  issue.transition.emit(event::Complained{issue.transition.origin(), complaint});
}

void issuePrintf(Issue &issue) {
  issue.core.spin.wrote = true;
  size_t next = 1;
  for (const FormatPiece &piece : llvm::cantFail(parsePrintFormat(issue.operand<std::string>(0)))) {
    printText(issue, piece.text);
    ScalarList values;
    while (values.size() < piece.valueCount())
      values.push_back(issue.scalar(next++));
    if (!values.empty())
      printText(issue, convertValues(piece, values));
  }
}

void issueHalt(Issue &issue) {
  if (!issue.core.unfinishedLine.empty())
    endLine(issue);
  if (issue.cursor() == 0 && planLeftoverCredits(issue))
    return issue.continueAt(1);
  issue.transition.halt();
}

} // namespace ptovm
