#include "tools/host/launcher.h"

#include "assembler/builder/finishing.h"
#include "interp/state/fault.h"
#include "isa/diag/refusal.h"
#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "isa/table/signature.h"
#include "tools/host/launch_binding.h"

#include <algorithm>

namespace ptovm {
namespace {

void stateLaunchUb(Module &module, int64_t bytes) {
  for (Instruction &instruction : module.code)
    if (signatureOf(instruction.opcode).accepts(Attribute::LaunchUb) &&
        !instruction.has(Attribute::LaunchUb))
      instruction.add({Attribute::LaunchUb, Value::ofInteger(bytes)});
}

} // namespace

Launcher::KnownKernel &Launcher::kernelOf(const std::string &bytecode) {
  if (const auto known = kernels_.find(bytecode); known != kernels_.end())
    return known->second;
  llvm::Expected<Module> module = decode(bytecode);
  if (!module || module->kernels.size() != 1 || !module->kernels.back().isEntry)
    throw Fault(Code::Input,
                "the kernel cannot be loaded: " +
                    (module ? "it is not one entry" : llvm::toString(module.takeError())),
                "build the program again with this ptovm");
  return kernels_[bytecode] = {std::move(*module)};
}

LaunchOutcome Launcher::run(const Launch &launch, Allocations &allocations,
                            const RunListener &listener) {
  ++launchCount_;
  std::string name = "a kernel";
  LaunchOutcome outcome{Verdict::Invalid};
  try {
    KnownKernel &kernel = kernelOf(launch.bytecode);
    name = kernel.module.kernels.back().name;
    outcome = runKernel(kernel, launch, allocations, listener);
  } catch (const Refusal &refusal) {
    outcome.report = renderToString(refusal.diagnostics, refusal.sources, colour_);
  } catch (const Fault &fault) {
    outcome.report = renderToString({fault.toDiagnostic()}, {}, colour_);
  }
  hasFailed_ |= outcome.verdict != Verdict::Ok;
  if (options_.quiet || (outcome.verdict == Verdict::Ok && outcome.report.empty()))
    return outcome;
  outcome.report +=
      formatText("{}: launch {}, of {} on {} at {}{}\n",
                 outcome.verdict == Verdict::Ok ? "ok"
                 : outcome.hasFinished          ? "failed"
                                                : "stopped",
                 launchCount_, name, countOf(static_cast<uint64_t>(launch.blocks), "block"),
                 launch.place, outcome.report.empty() ? ", with the same findings as before" : "");
  return outcome;
}

LaunchOutcome Launcher::runKernel(KnownKernel &kernel, const Launch &launch,
                                  Allocations &allocations, const RunListener &listener) {
  if (launch.blocks < 1 || launch.blocks > maxBlocks)
    throw Fault(Code::Input,
                formatText("a launch has 1 to {} blocks, not {}", maxBlocks, launch.blocks));
  ProgramRequest program{launch.place, options_.assembly};
  program.assembly.blocks = static_cast<uint32_t>(launch.blocks);
  Assembly assembly{kernel.module};
  admit(assembly, program.assembly);
  if (!assembly.ok())
    throw Refusal(std::move(assembly.diagnostics), std::move(assembly.module.sources));
  stateLaunchUb(assembly.module, launch.ubBytes);
  BoundLaunch bound = bindLaunch(assembly.module, launch.arguments, allocations);

  RunRequest request = options_.requestFor(launchCount_);
  request.run.inputs = std::move(bound.inputs);
  request.run.inputsAreAllocations = true;
  request.run.legacy = legacy_;
  // The pictures of the first launch that failed are the ones to keep.
  if (hasFailed_ && options_.launch == 0)
    request.dropPictures();
  const RunResult result = runPrepared(
      {{std::move(program), std::move(assembly)}, std::move(request), surroundings_}, listener);

  const bool hasFinished = result.machine().status() == Machine::Status::Finished;
  if (hasFinished) {
    allocations.keepWrites(result.machine().memory());
    result.machine().bequeath(legacy_);
  }
  LaunchOutcome outcome{result.verdict(), hasFinished,
                        renderNew(kernel, result.findings, bound.strayPointers)};
  if (result.recorded.statistics)
    outcome.report += toText(*result.recorded.statistics);
  return outcome;
}

std::string Launcher::renderNew(KnownKernel &kernel, Diagnostics findings,
                                llvm::ArrayRef<std::string> strayPointers) const {
  std::erase_if(findings, [&](const Diagnostic &finding) {
    // What stops a run is told each time, since its details follow from the arguments.
    return finding.code != Code::OutOfBounds && !kernel.reported.insert(identityOf(finding)).second;
  });
  for (Diagnostic &finding : findings) {
    if (!finding.replay.empty())
      finding.reproduce = options_.settingToReplay(launchCount_, finding.replay);
    if (finding.code == Code::OutOfBounds)
      for (const std::string &stray : strayPointers)
        finding.help += (finding.help.empty() ? "" : "\n") + stray;
  }
  return renderToString(findings, kernel.module.sources, colour_);
}

} // namespace ptovm
