#include "interp/engine/trap.h"

#include "interp/engine/derivation.h"
#include "interp/state/fault.h"

namespace ptovm {
namespace {

bool isTrapped(Traps traps, Finiteness finiteness) {
  return finiteness == Finiteness::NotANumber
             ? traps.nan
             : finiteness == Finiteness::Infinite && traps.infinity;
}

Fault faultOfMaking(std::string message, bool hasInfiniteSource) {
  return {Code::NonFinite, std::move(message),
          hasInfiniteSource ? "--trap inf stops where an infinity is made" : ""};
}

} // namespace

void trapNonFinite(const Machine &machine, Traps traps, const PipeOp &op,
                   const Footprint &footprint) {
  Derivation derivation(*op.work, footprint);
  for (const Finiteness finiteness : {Finiteness::NotANumber, Finiteness::Infinite})
    if (const auto made =
            isTrapped(traps, finiteness) ? derivation.findMade(finiteness) : std::nullopt)
      throw faultOfMaking(machine.phrasebook().name(op.instruction) + " " +
                              derivation.describeMaking(machine, *made),
                          !traps.infinity && derivation.findSource(*made, Finiteness::Infinite));
}

void trapNonFinite(Traps traps, const Instruction &instruction, Scalar result,
                   llvm::ArrayRef<Scalar> sources) {
  // `bitcast` is how a program spells such a value on purpose.
  if (!isTrapped(traps, finitenessOf(result)) || instruction.opcode == Opcode::Bitcast)
    return;
  const std::string making = describeMakingOf(result, sources);
  if (making.empty())
    return;
  const std::optional<MathFunction> function = instruction.word<Attribute::Function>();
  throw faultOfMaking(formatText("{} {}",
                                 function ? wordAt(mathFunctionWords, indexOf(*function))
                                          : infoOf(instruction.opcode).mnemonic,
                                 making),
                      !traps.infinity && llvm::any_of(sources, [](Scalar source) {
                        return finitenessOf(source) == Finiteness::Infinite;
                      }));
}

void trapNonFinite(Traps traps, const Instruction &instruction, const OperandReader &operands,
                   Scalar result) {
  llvm::SmallVector<Scalar, 3> sources;
  for (const Operand &operand : llvm::drop_begin(instruction.operands))
    if (const auto *value = std::get_if<Value>(&operand))
      sources.push_back(operands.scalar(*value));
  trapNonFinite(traps, instruction, result, sources);
}

} // namespace ptovm
