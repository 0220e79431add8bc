#include "assembler/cxx/translate.h"

#include "assembler/cxx/clang/clang_errors.h"
#include "assembler/cxx/ir/sides.h"
#include "assembler/cxx/kernels.h"
#include "assembler/cxx/lower/kernel.h"
#include "assembler/cxx/spelling/cxx_spelling.h"
#include "isa/module/phrasebook.h"
#include "isa/support/format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// By mangled name.
using KernelSources = llvm::MapVector<llvm::StringRef, cxx::KernelSource>;

constexpr llvm::StringLiteral instanceVariable = "__ptovm_instance";
/// What simpler's runtime calls, in files that have no `__global__`.
constexpr llvm::StringLiteral runtimeEntry = "kernel_entry";

bool isInstance(llvm::StringRef entry) { return entry.contains('<') || entry.contains("::"); }

std::vector<llvm::Function *> functionsNamed(llvm::Module &module, llvm::StringRef name) {
  std::vector<llvm::Function *> functions;
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && cxx::sourceNameOf(function) == name)
      functions.push_back(&function);
  return functions;
}

/// All kernels if `entry` is none of them, so that the refusal can list them.
std::vector<llvm::Function *> entriesIn(llvm::Module &module, llvm::StringRef entry) {
  if (llvm::GlobalVariable *variable = module.getGlobalVariable(instanceVariable)) {
    auto *instance = llvm::dyn_cast<llvm::Function>(variable->getInitializer());
    return instance && !instance->isDeclaration() ? std::vector{instance}
                                                  : std::vector<llvm::Function *>{};
  }
  if (!entry.empty())
    if (std::vector<llvm::Function *> named = functionsNamed(module, entry); !named.empty())
      return named;
  const std::vector<llvm::Function *> kernels = cxx::kernelsIn(module);
  return kernels.empty() ? functionsNamed(module, runtimeEntry) : kernels;
}

KernelSources
gatherKernels(const cxx::Sides &sides,
              llvm::function_ref<std::vector<llvm::Function *>(llvm::Module &)> kernelsOf) {
  KernelSources sources;
  llvm::StringMap<unsigned> uses;
  const auto gather = [&](cxx::CompiledFile *file, cxx::KernelSide cxx::KernelSource::*side) {
    for (llvm::Function *function :
         file ? kernelsOf(file->module()) : std::vector<llvm::Function *>{}) {
      cxx::KernelSource &source = sources[function->getName()];
      source.*side = {file, function};
      if (!source.name.empty())
        continue;
      // Overloads, and kernels in different namespaces, share a name.
      source.name = cxx::sourceNameOf(*function);
      if (const unsigned earlier = uses[source.name]++; earlier > 0)
        source.name += formatText(".{}", earlier);
    }
  };
  gather(sides.vector.get(), &cxx::KernelSource::vector);
  gather(sides.cube.get(), &cxx::KernelSource::cube);
  return sources;
}

Assembly failureOf(cxx::Sides sides) {
  Assembly assembly{{}, std::move(sides.errors)};
  assembly.module.sources = std::move(sides.sources);
  return assembly;
}

Assembly lowerKernels(const cxx::Sides &sides, llvm::ArrayRef<cxx::KernelSource> kernels,
                      const AssemblyOptions &options) {
  ModuleBuilder builder(options);
  builder.setLooseShapes();
  cxx::Translation translation{.builder = builder, .hasCoreGuards = sides.hasCoreGuards};
  for (const SourceFile &file : sides.sources.files)
    translation.locator.addFile(file);
  for (const cxx::KernelSource &kernel : kernels)
    if (!builder.hasTooManyErrors())
      cxx::lowerKernel(translation, kernel);
  return std::move(builder).finish();
}

} // namespace

Assembly translateCxx(std::string text, llvm::StringRef path, const AssemblyOptions &options) {
  cxx::Unit unit{path.str(), std::move(text)};
  // Taking its address makes Clang instantiate a template, even if the file never does.
  if (isInstance(options.entry))
    unit.appendix = formatText("#line 1 \"{}\"\nauto *{} = (&{});", cxx::entryOptionFile,
                               instanceVariable, options.entry);
  cxx::Sides sides = cxx::compileSides(unit, options);
  if (!sides.errors.empty()) {
    for (Diagnostic &error : sides.errors)
      if (llvm::StringRef(error.message).contains(instanceVariable))
        error =
            Diagnostic(Code::Input,
                       formatText("--entry: '{}' is no single function of the file", options.entry))
                .withHelp("give a template all its arguments, as in --entry 'scale<float, 64>'");
    return failureOf(std::move(sides));
  }

  std::vector<cxx::KernelSource> kernels;
  for (auto &[symbol, source] :
       gatherKernels(sides, [&](llvm::Module &module) { return entriesIn(module, options.entry); }))
    kernels.push_back(std::move(source));
  if (kernels.empty()) {
    sides.errors.emplace_back(Code::Assembly, formatText("{} defines no kernel", path))
        .withHelp("mark a function __global__; for a template that the file never instantiates, "
                  "name an instance, as in --entry 'scale<float, 64>'");
    return failureOf(std::move(sides));
  }
  if (isInstance(options.entry) ||
      (kernels.size() == 1 && llvm::StringRef(kernels[0].name).split('<').first == options.entry))
    kernels[0].name = options.entry;
  return lowerKernels(sides, kernels, options);
}

std::vector<KernelModule> translateKernels(const cxx::Unit &unit, const AssemblyOptions &options) {
  cxx::Sides sides = cxx::compileSides(unit, options);
  std::vector<KernelModule> modules;
  if (!sides.errors.empty()) {
    modules.push_back({"", failureOf(std::move(sides))});
    return modules;
  }
  for (const auto &[symbol, source] : gatherKernels(sides, cxx::kernelsIn)) {
    modules.push_back({symbol.str(), lowerKernels(sides, source, options)});
    Assembly &assembly = modules.back().assembly;
    assembly.module.sources.locateStandardLibrary(options.standardLibrary);
    Phrasebook(assembly.module, &cxxSpelling()).reword(assembly.diagnostics);
  }
  return modules;
}

} // namespace ptovm
