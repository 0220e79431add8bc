#include "tests/fuzz/targets/exercise.h"

#include "assembler/assemble.h"
#include "assembler/link/entry.h"
#include "interp/state/fault.h"
#include "interp/timing/views/time_report.h"
#include "interp/timing/views/trace_recorder.h"
#include "isa/diag/refusal.h"
#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/module/disassembler.h"
#include "tools/session/data_folders.h"

#include <stdexcept>

namespace ptovm::fuzz {

AssemblyOptions smallAssemblyOptions() {
  return {.limits = {.expansion = 1 << 13, .includeDepth = 0, .tensorBytes = 1 << 22, .cores = 24}};
}

RunOptions smallRunOptions(uint64_t variant) {
  using Kind = ScheduleSpec::Kind;
  constexpr Kind kinds[] = {Kind::Seeded, Kind::Eager, Kind::Seeded, Kind::Lazy};
  return {.schedule = {kinds[variant % std::size(kinds)], variant},
          .maxSteps = 1000,
          .maxMemoryBytes = 1 << 24,
          .threads = {variant % 5 == 0 ? 2U : 1U, 0}};
}

Assembly assembleInput(llvm::StringRef input) {
  Assembly assembly = assemble(input, "input.pto", smallAssemblyOptions());
  renderToString(assembly.diagnostics, assembly.module.sources);
  if (assembly.ok())
    disassemble(assembly.module);
  return assembly;
}

std::optional<Module> assembleTest(llvm::StringRef text) {
  for (const auto product : {std::optional<Product>(), std::optional(Product{Arch::A5})}) {
    Assembly assembly =
        assemble(text, "t", {.product = product, .standardLibrary = standardLibraryFolder()});
    if (assembly.ok())
      return std::move(assembly.module);
  }
  return std::nullopt;
}

std::shared_ptr<const Program> bindProgram(Module module, uint64_t variant) {
  std::vector<const Kernel *> entries;
  for (const Kernel &kernel : module.kernels)
    if (kernel.isEntry)
      entries.push_back(&kernel);
  EntryRequest request{.inputLength = [](llvm::StringRef, ElementType) { return std::nullopt; }};
  if (!entries.empty()) {
    const Kernel &entry = *entries[variant / 8 % entries.size()];
    if (variant % 8 == 0)
      request.entry = entry.name;
    for (const Parameter &parameter : entry.parameters)
      if (!parameter.isPointer)
        request.arguments.emplace_back(parameter.name, std::to_string(variant % 17));
  }
  try {
    bindEntry(module, request);
  } catch (const Refusal &) {
    return nullptr;
  }
  return std::make_shared<const Program>(std::move(module));
}

void runModule(Module module, uint64_t variant, Observers observers) {
  const std::shared_ptr<const Program> program = bindProgram(std::move(module), variant);
  if (!program)
    return;
  Simulation simulation(program, smallRunOptions(variant), observers);
  simulation.run(observers);
  const Diagnostics findings = simulation.findings();
  renderToString(findings, program->module().sources);

  const TimedProgram timed{program, simulation.options()};
  const Estimate estimate = estimateRun(timed);
  const Machine &machine = simulation.machine();
  toText(reportOn(estimate, machine.module()), machine.module());
  if (variant % 4 == 0)
    toTimelineSvg(recordTrace(timed, estimate, {.mostSlices = 500}, machine, findings), machine);
}

void requireRoundTrip(const Module &module) {
  if (llvm::Expected<Module> decoded = decode(encode(module)); !decoded)
    throw std::logic_error(llvm::toString(decoded.takeError()));
  const std::string text = disassemble(module, Locations::Omit);
  const Assembly again = assemble(text, "disassembly.pto", {});
  if (!again.ok())
    throw std::logic_error("this disassembly is refused:\n" + text +
                           renderToString(again.diagnostics, again.module.sources));
  if (const std::string other = disassemble(again.module, Locations::Omit); other != text)
    throw std::logic_error("this disassembly:\n" + text + "comes back as:\n" + other);
}

} // namespace ptovm::fuzz
