// Rules of the FIFOs between a cube core and its vector cores.
#include "isa/module/rules/rule_context.h"

namespace ptovm {
namespace {

bool flowsToVector(const RuleContext &context) {
  const FifoDecl &fifo = context.module.fifos[std::get<FifoId>(context.instruction.operands[0])];
  return fifo.direction == FifoDirection::CubeToVector;
}

} // namespace

void checkFifoBinding(RuleContext &context) {
  if (context.has(1))
    return;
  context.requireFeature(Feature::IntraBlock, "a FIFO without a ring in GM");
  if (!context.has(2))
    context.fail("tbind needs a ring in GM, the address of the consumer's slots, or both");
}

void checkFifoPush(RuleContext &context) {
  const Instruction &instruction = context.instruction;
  const bool converts = instruction.has(Attribute::Type) || instruction.has(Attribute::Relu) ||
                        instruction.has(Attribute::Quant) || instruction.has(Attribute::Unit) ||
                        instruction.has(Attribute::ViewLayout);
  if (converts && !(context.isTile(1) && flowsToVector(context)))
    context.fail("only an acc tile passes through the fixpipe on its way into a FIFO");
  if (const Layout layout = instruction.word<Attribute::ViewLayout>().value_or(Layout::ND);
      layout != Layout::ND && layout != Layout::DN && layout != Layout::NZ)
    context.fail("the fixpipe writes an entry as nd, dn or nz");
  if (instruction.has(Attribute::OddSplit) && !(context.isTile(1) && flowsToVector(context)))
    context.fail("only an acc tile can be split into parts that differ by one");
  if (context.isTile(1))
    context.requireSpace(1, flowsToVector(context) ? Space::Acc : Space::Vec);
}

void checkFifoPop(RuleContext &context) {
  if (context.isTile(1))
    context.requireSpace(1, flowsToVector(context) ? Space::Vec : Space::Mat);
}

} // namespace ptovm
