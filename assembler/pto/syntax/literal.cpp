#include "assembler/pto/syntax/literal.h"

#include "assembler/builder/literals.h"
#include "assembler/pto/syntax/error.h"
#include "isa/support/format.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm::ir {
namespace {

uint64_t bitsOfLiteral(llvm::StringRef text, const Type &type) {
  if (text == "true" || text == "false")
    return text == "true" ? 1 : 0;
  const unsigned width = type.isBool ? 1 : bitsOf(type.element);
  if (const std::optional<int64_t> integer = parseIntegerOfWidth(text, width))
    return static_cast<uint64_t>(*integer) & llvm::maxUIntN(width);
  if (!parseIntegerOfWidth(text, 64))
    throw Error(text, formatText("expected an integer of at most 64 bits, not '{}'", text));
  throw Error(text,
              formatText("{} cannot hold {}", type.isBool ? "i1" : nameOf(type.element), text),
              formatText("{} can be read as {} to {}", countOf(width, "bit"), llvm::minIntN(width),
                         llvm::maxUIntN(width)));
}

} // namespace

Scalar literalValue(llvm::StringRef text, const Type &type) {
  // MLIR prints the floats that have no decimal spelling as their bits.
  if (isInteger(type.element) || text.starts_with("0x"))
    return Scalar::fromBits(bitsOfLiteral(text, type), type.element);
  double number = 0;
  if (text.getAsDouble(number))
    throw Error(text, formatText("expected a float, not '{}'", text));
  return roundedTo(type.element, number);
}

void checkTypedLiteral(llvm::StringRef text, llvm::StringRef typeName) {
  if (const std::optional<Type> type = findScalarType(typeName))
    literalValue(text, *type);
}

} // namespace ptovm::ir
