// Rules of the transfers and signals between devices.
#include "isa/module/rules/rule_context.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

Layout layoutOfTensor(const RuleContext &context, size_t position) {
  const auto *view = std::get_if<ViewId>(&context.tensor(position).base);
  return view ? context.module.views[*view].layout : Layout::ND;
}

/// A view or a pointer may already lie on a peer, so only a global has to carry `@`.
void requireRemote(RuleContext &context, size_t position, llvm::StringRef role) {
  const TensorRef &tensor = context.tensor(position);
  if (!tensor.rank && std::holds_alternative<GlobalId>(tensor.base))
    context.fail(formatText("the {} of {} must be remote", role, context.mnemonic()),
                 formatText("name its rank, as in {}@%peer", context.nameOf(position)));
}

void requireLocal(RuleContext &context, size_t position, llvm::StringRef role) {
  const std::optional<Value> &rank = context.tensor(position).rank;
  if (rank && *rank != Value::ofRegister(registerOf(SpecialRegister::Rank)))
    context.fail(formatText("the {} of {} must be local", role, context.mnemonic()),
                 "remove its @");
}

void requireSameLayout(RuleContext &context, size_t position, size_t other) {
  const Layout first = layoutOfTensor(context, other);
  const Layout second = layoutOfTensor(context, position);
  if (first != second)
    context.fail(formatText("{} needs one layout, but {} is {} and {} is {}", context.mnemonic(),
                            context.nameOf(other), nameOf(first), context.nameOf(position),
                            nameOf(second)));
}

void checkTwoSides(RuleContext &context, size_t destination, bool isPut) {
  const size_t source = destination + 1;
  requireRemote(context, isPut ? destination : source, isPut ? "destination" : "source");
  requireLocal(context, isPut ? source : destination, isPut ? "source" : "destination");
  context.requireListedType(context.typeOf(destination));
  context.requireSameType(source, destination);
  requireSameLayout(context, source, destination);
}

/// The tiles from `first` on stage the tensor at position 0.
void checkStagingTiles(RuleContext &context, size_t first) {
  for (size_t position = first; context.isTile(position); ++position) {
    context.requireSpace(position, Space::Vec);
    context.requireSameType(position, 0);
    const TileType &tile = context.tile(position);
    if (tile.shape != context.tile(first).shape || tile.layout != context.tile(first).layout)
      context.fail(formatText("the staging tiles {} and {} must have the same shape and layout",
                              context.nameOf(first), context.nameOf(position)));
  }
}

} // namespace

void checkTransfer(RuleContext &context) {
  const Instruction &instruction = context.instruction;
  checkTwoSides(context, 0, instruction.opcode == Opcode::TPut);
  checkStagingTiles(context, 2);
  if (instruction.has(Attribute::Atomic) && instruction.has(Attribute::Add))
    context.fail("tput takes .add or atomic=, not both");
  if (instruction.has(Attribute::Atomic) && context.has(3))
    context.fail("atomic= takes one staging tile only", "with ping and pong, write tput.add");
  if ((instruction.has(Attribute::Atomic) || instruction.has(Attribute::Add)) &&
      !types::addable.contains(context.typeOf(0)))
    context.fail(formatText("an atomic add does not take type {}", nameOf(context.typeOf(0))),
                 "it takes " + types::addable.str());
}

void checkCollective(RuleContext &context) {
  context.requireListedType(context.typeOf(0));
  requireLocal(context, 1,
               context.instruction.operandForm().at(1).name == "src" ? "source" : "destination");
  checkStagingTiles(context, 2);
  const bool hasTable = context.instruction.has(Attribute::Table);
  if (hasTable != context.instruction.has(Attribute::Count))
    context.fail("table= and count= go together");
  if (const size_t last = context.instruction.operands.size() - 1;
      hasTable && context.has(last) && !context.isTile(last))
    context.fail("the members come from table= or from a list, not from both");
  for (size_t position = 1; position < context.instruction.operands.size(); ++position)
    if (context.has(position) && !context.isTile(position)) {
      context.requireSameType(position, 0);
      requireSameLayout(context, position, 0);
    }
}

void checkAsyncTransfer(RuleContext &context) {
  checkTwoSides(context, 1, context.instruction.opcode == Opcode::TPutAsync);
  if (context.has(3))
    context.requireSpace(3, Space::Vec);
}

void checkAsyncWait(RuleContext &context) {
  if (const size_t last = context.instruction.operands.size() - 1; context.isTile(last))
    context.requireSpace(last, Space::Vec);
}

void checkSignal(RuleContext &context) {
  const size_t position = context.instruction.opcode == Opcode::TTest ? 1 : 0;
  if (!std::holds_alternative<Pointer>(context.tensor(position).base))
    context.requireListedType(context.typeOf(position));
  if (context.instruction.opcode != Opcode::TNotify)
    requireLocal(context, position, "signal");
}

} // namespace ptovm
