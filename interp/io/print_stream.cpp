#include "interp/io/print_stream.h"

#include "interp/state/fault.h"

namespace ptovm {

std::vector<Observer *> PrintStream::observersFor(const Module &module) {
  for (const Instruction &instruction : module.code)
    if (instruction.has(Trait::Prints))
      return {this};
  return {};
}

void PrintStream::observe(const Machine &, const Event &happened) {
  const auto *printed = std::get_if<event::Printed>(&happened);
  if (!printed)
    return;
  bytes_ += printed->line.size() + 1;
  if (bytes_ > mostBytes_)
    throw Fault(
        Code::Limit,
        formatText("the program has printed more than the {} bytes that are kept", mostBytes_),
        "raise the limit with --limit output=BYTES");
  writeLine_(printed->line);
}

} // namespace ptovm
