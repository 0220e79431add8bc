#include "assembler/builder/finishing.h"

#include "assembler/builder/vendor_names.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"
#include "isa/vendor/refusals.h"
#include "isa/verify/verifier.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>

namespace ptovm {
namespace {

void checkSizeLimits(Assembly &assembly, const ResourceLimits &limits) {
  const Module &module = assembly.module;
  for (const Global &global : module.globals)
    if (const int64_t bytes = bytesOf(global.type, global.elementCount());
        static_cast<uint64_t>(bytes) > limits.tensorBytes)
      assembly.diagnostics.push_back(
          limitExceeded(limits, &ResourceLimits::tensorBytes,
                        formatText("{} is too large: its size, {} bytes,", global.name, bytes))
              .at(global.location));
  const bool isMixed = std::ranges::any_of(module.kernels, [](const Kernel &kernel) {
    return kernel.runsOn(CoreKind::Cube) && kernel.runsOn(CoreKind::Vector);
  });
  const uint64_t cores = uint64_t{module.ranks} * module.blocks * (isMixed ? 3 : 1);
  if (cores > limits.cores)
    assembly.diagnostics.push_back(
        limitExceeded(limits, &ResourceLimits::cores, formatText("a machine of {} cores", cores)));
}

} // namespace

void putInSourceOrder(Diagnostics &diagnostics, const SourceMap &sources) {
  std::multimap<std::vector<uint32_t>, Diagnostic> ordered;
  for (Diagnostic &diagnostic : diagnostics) {
    std::vector<uint32_t> lines;
    if (!diagnostic.sites.empty())
      for (const LocationId id : sources.chainFrom(diagnostic.sites[0].location))
        lines.push_back(sources.locations[id].line);
    std::ranges::reverse(lines);
    const auto [first, last] = ordered.equal_range(lines);
    if (std::none_of(first, last,
                     [&](const auto &entry) { return entry.second.message == diagnostic.message; }))
      ordered.emplace(std::move(lines), std::move(diagnostic));
  }
  const bool stoppedEarly = diagnostics.size() >= maxReportedErrors && hasError(diagnostics);
  diagnostics.clear();
  // Warnings have a count of their own, so that they never crowd an error out.
  std::map<Severity, size_t> kept;
  for (auto &entry : ordered)
    if (kept[entry.second.severity]++ < maxReportedErrors)
      diagnostics.push_back(std::move(entry.second));
  if (stoppedEarly && diagnostics.size() > 1)
    diagnostics.emplace_back(Code::Assembly, "too many errors; there may be more");
}

void reportUnwrittenRegisters(const Module &module, CodeIndex first,
                              llvm::ArrayRef<RegisterId> assumedWritten, Diagnostics &diagnostics) {
  IdVector<RegisterId, uint8_t> written(module.registers.size());
  std::fill_n(written.begin(), specialRegisterCount, 1);
  for (RegisterId reg : assumedWritten)
    written[reg] = 1;
  for (const Kernel &kernel : module.kernels)
    for (const Parameter &parameter : kernel.parameters)
      written[parameter.reg] = 1;
  for (const Instruction &instruction : module.code)
    for (const RegisterId reg : resultsOf(instruction))
      written[reg] = 1;

  IdVector<RegisterId, uint8_t> settled = written;
  for (CodeIndex index : IdRange(first, module.code.nextId())) {
    const Instruction &instruction = module.code[index];
    forEachRegister(instruction, [&](RegisterId reg) {
      if (settled[reg] != 0 || diagnostics.size() >= maxReportedErrors)
        return;
      settled[reg] = 1;
      Suggester near(module.registers[reg]);
      for (RegisterId other : IdRange(module.registers.nextId()))
        if (written[other] != 0)
          near.consider(module.registers[other]);
      const std::string vendorHint = hintForVendorRegister(module.registers[reg]);
      diagnostics
          .emplace_back(Code::Assembly,
                        formatText("register %{} is read but never written{}",
                                   module.registers[reg],
                                   vendorHint.empty() ? near.hint("%") : vendorHint))
          .at(instruction.location);
    });
  }
}

void admit(Assembly &assembly, const AssemblyOptions &options) {
  Module &module = assembly.module;
  module.setProduct(module.product().overriddenBy(options.product));
  module.ranks = options.ranks.value_or(module.ranks);
  module.blocks = options.blocks.value_or(module.blocks);
  module.statesBlocks |= options.blocks || module.blocks != 1;
  for (Kernel &kernel : module.kernels)
    kernel.sync = options.sync.value_or(kernel.sync);
  const Diagnostics refusals = verify(module);
  assembly.diagnostics.insert(assembly.diagnostics.end(), refusals.begin(), refusals.end());
  if (refusals.empty())
    checkSizeLimits(assembly, options.limits);
  if (assembly.ok())
    llvm::append_range(assembly.diagnostics, findVendorRefusals(module));
  putInSourceOrder(assembly.diagnostics, module.sources);
}

} // namespace ptovm
