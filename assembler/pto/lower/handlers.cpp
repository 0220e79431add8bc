#include "assembler/pto/lower/handlers.h"

#include "assembler/pto/lower/regions.h"
#include "assembler/pto/lower/tile_ops.h"
#include "assembler/pto/syntax/attribute_words.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm::ir {
namespace {

using HandlerMap = llvm::StringMap<void (*)(Lowering &, const Op &)>;

void refuseMisplaced(Lowering &lowering, const Op &op) {
  lowering.fail(formatText("{} cannot stand here", op.name));
}

const HandlerMap &handlersByName() {
  static const HandlerMap map = [] {
    const Handler structure[] = {{"module builtin.module func.func", refuseMisplaced},
                                 {terminatorNames, refuseMisplaced}};
    HandlerMap all;
    for (const llvm::ArrayRef<Handler> group :
         {llvm::ArrayRef(structure), arithmeticHandlers(), controlHandlers(), aggregateHandlers(),
          memoryHandlers(), tileHandlers(), syncHandlers(), fifoHandlers(), commHandlers()})
      for (const Handler &handler : group)
        for (const llvm::StringRef name : llvm::split(handler.names, ' '))
          all[name] = handler.lower;
    return all;
  }();
  return map;
}

std::string suggestOp(llvm::StringRef name) {
  std::vector<std::string> candidates;
  for (const llvm::StringRef known : handlersByName().keys())
    candidates.push_back(known.str());
  for (const OpcodeInfo &info : allOpcodes())
    if (info.instructionClass == InstructionClass::Work)
      candidates.push_back(formatText("pto.{}", info.mnemonic));
  std::pair<unsigned, std::string> nearest{3, ""};
  for (const std::string &candidate : candidates)
    nearest = std::min(nearest, {name.edit_distance(candidate, true, 3), candidate});
  return nearest.second.empty() ? "" : formatText("did you mean '{}'?", nearest.second);
}

} // namespace

void requireKnownOp(llvm::StringRef name) {
  if (name == "pto.tpack")
    throw Error(name,
                "ptovm does not model pto.tpack, which the vendor describes but does not implement",
                "pto.tcvt with saturation off narrows integers");
  if (!handlersByName().contains(name) && !findTileOpcode(name))
    throw Error(name, formatText("unknown op '{}'", name), suggestOp(name));
}

void lowerOp(Lowering &lowering, const Op &op) {
  lowering.moveTo(op);
  const ResourceLimits &limits = lowering.builder.options().limits;
  if (++lowering.translation.loweredOps > limits.expansion)
    lowering.fail(
        limitExceeded(limits, &ResourceLimits::expansion, "the number of ops, with calls inlined,")
            .message);
  checkAttributeWords(op);
  const auto handler = handlersByName().lookup(op.name);
  (handler ? handler : lowerTileOp)(lowering, op);
}

} // namespace ptovm::ir
