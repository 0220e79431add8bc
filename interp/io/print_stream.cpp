#include "interp/io/print_stream.h"

namespace ptovm {

std::vector<Observer *> PrintStream::observersFor(const Module &module) {
  for (const Instruction &instruction : module.code)
    if (instruction.opcode == Opcode::Print || instruction.opcode == Opcode::TPrint)
      return {this};
  return {};
}

void PrintStream::observe(const Machine &, const Event &happened) {
  if (const auto *printed = std::get_if<event::Printed>(&happened))
    writeLine_(printed->line);
}

} // namespace ptovm
