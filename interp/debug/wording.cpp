#include "interp/debug/wording.h"

#include "interp/engine/describe.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {

std::string describeLine(const Machine &machine, GmAddress line) {
  return describeElements(machine, line, cacheLineBytes);
}

std::string describePosted(const Machine &machine, const PostedWrite &write) {
  const std::string elements = describeElements(machine, write.address, write.size());
  if (write.kind == PostedWrite::Kind::WriteBack)
    return "write-back of " + elements;
  return formatText("{} of {} to {}", write.kind == PostedWrite::Kind::Store ? "write" : "add",
                    toString(write.value), elements);
}

std::string describeQueued(const Machine &machine, const PipeOp &op) {
  std::string text = describeOp(machine.module(), op);
  if (!op.inner || !op.work)
    return text;
  for (const OperandValue &operand : op.work->operands) {
    const auto *tensor = std::get_if<TensorValue>(&operand);
    if (!tensor || tensor->elementCount() == 0)
      continue;
    const bool reads = op.pipe == Pipe::MTE2;
    return formatText("{}, {} the chunk at {}", text, reads ? "from" : "to",
                      describeElements(machine, tensor->address, 1));
  }
  return text;
}

std::string describeWrites(const Machine &machine, const Footprint &footprint) {
  std::vector<std::string> names;
  for (const Access &access : footprint.accesses) {
    if (!isWrite(access.kind) || access.kind == AccessKind::Clobber)
      continue;
    std::string name;
    if (access.buffer.isGm())
      name = describeElements(machine, access.buffer, access.region.bounds());
    else if (access.tile && machine.module().tiles.contains(*access.tile))
      name = describeTile(machine.module().tiles[*access.tile], access.region.base);
    else
      name = nameOf(access.buffer.space());
    if (!llvm::is_contained(names, name))
      names.push_back(std::move(name));
  }
  constexpr size_t most = 3;
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("...");
  }
  return llvm::join(names, ", ");
}

std::string describeChoice(const Machine &machine, const Action &action) {
  const Module &module = machine.module();
  const Core &core = machine.core(action.core);

  if (action.kind == Action::Kind::Evict)
    return formatText("evict the {} line {}",
                      core.cache.find(action.line)->dirty ? "dirty" : "clean",
                      describeLine(machine, action.line));
  if (const PostedWrite *write = core.findPosted(action.id))
    return formatText("land the {} ({})", describePosted(machine, *write),
                      describePlace(module, write->instruction));
  if (const PipeOp *op = core.findQueued(action.id))
    return formatText("complete {} on {} ({})", describeOp(module, *op), nameOf(op->pipe),
                      describePlace(module, op->instruction));
  return "issue";
}

} // namespace ptovm
