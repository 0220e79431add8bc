#include "isa/table/opcode.h"

#include "isa/table/fixpipe_modes.h"

#include <atomic>
#include <mutex>

namespace ptovm {
namespace {

/// The values of the table's pipe column.
enum class PipeColumn : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX, Routed };

constexpr std::optional<Pipe> fixedPipe(PipeColumn column) {
  if (column == PipeColumn::Routed)
    return std::nullopt;
  return static_cast<Pipe>(column);
}

constexpr size_t opcodeLimit = 0x800;
constexpr size_t rowCount =
    std::initializer_list<Opcode>{
#define INSN(id, ...) Opcode::id,
#include "isa/table/instructions.def"
    }
        .size();

struct Table {
  std::array<OpcodeInfo, rowCount> rows{};
  std::array<uint16_t, opcodeLimit> rowAfter{}; ///< One more than the row of each opcode.
};

// NOLINTNEXTLINE(readability-function-size): one statement for each row.
consteval Table makeTable() {
  using namespace types;
  using enum Trait;
  Table table;
  uint16_t count = 0;
  llvm::StringRef family;
#define FAMILY(title) family = llvm::StringLiteral(title);
#define ROW(kind, id, number, mnemonic, pipe, needs, rule, traits, operands, attributes, a2a3, a5, \
            summary)                                                                               \
  table.rows[count++] = {Opcode::id,                                                               \
                         InstructionClass::kind,                                                   \
                         family,                                                                   \
                         llvm::StringLiteral(mnemonic),                                            \
                         fixedPipe(PipeColumn::pipe),                                              \
                         Feature::needs,                                                           \
                         traits,                                                                   \
                         llvm::StringLiteral(operands),                                            \
                         llvm::StringLiteral(attributes),                                          \
                         a2a3,                                                                     \
                         a5,                                                                       \
                         llvm::StringLiteral(summary)};                                            \
  table.rowAfter[number] = count;
#define REGISTER_INSN(...) ROW(Register, __VA_ARGS__)
#define ISSUE_INSN(...) ROW(Issue, __VA_ARGS__)
#define WORK_INSN(...) ROW(Work, __VA_ARGS__)
#include "isa/table/instructions.def"
#undef ROW
  return table;
}

constexpr Table instructionTable = makeTable();

} // namespace

TypeSet OpcodeInfo::typesOn(const Profile &profile) const {
  if (pipe == Pipe::FIX)
    return accumulatorTypes(profile);
  // Kirin's library is mostly a5's, but its moves and conversions descend from a2a3's.
  if (profile.isKirin())
    return (a5Types | a2a3Types) - (types::any - profile.storageTypes());
  return profile.isA5() ? a5Types : a2a3Types;
}

bool OpcodeInfo::availableOn(const Profile &profile) const {
  const bool typed = !(a2a3Types | a5Types).empty();
  return profile.has(needs) && !(typed && typesOn(profile).empty());
}

llvm::ArrayRef<OpcodeInfo> allOpcodes() { return instructionTable.rows; }

const OpcodeInfo *findOpcode(Opcode opcode) {
  const size_t after =
      indexOf(opcode) < opcodeLimit ? instructionTable.rowAfter[indexOf(opcode)] : 0;
  return after == 0 ? nullptr : &instructionTable.rows[after - 1];
}

const Signature &signatureOf(Opcode opcode) {
  // Parsed on first use: a short program should not pay for the whole table.
  static std::array<std::once_flag, rowCount> parsed;
  static std::array<std::atomic<bool>, rowCount> isParsed; // Far quicker to ask than the flag.
  static std::array<Signature, rowCount> signatures;
  const size_t row = instructionTable.rowAfter[indexOf(opcode)] - 1U;
  if (isParsed[row].load(std::memory_order_acquire)) [[likely]]
    return signatures[row];
  std::call_once(parsed[row], [row] {
    const OpcodeInfo &info = instructionTable.rows[row];
    signatures[row] = parseSignature(info.operandText, info.attributeText,
                                     info.instructionClass != InstructionClass::Register);
    isParsed[row].store(true, std::memory_order_release);
  });
  return signatures[row];
}

} // namespace ptovm
