#include "assembler/text/session.h"

#include "assembler/builder/source_text.h"
#include "assembler/text/text_assembler.h"
#include "isa/support/format.h"
#include "isa/verify/verifier.h"

namespace ptovm {

Session::Session(AssemblyOptions options) : definitions_(std::make_shared<Definitions>()) {
  // The overrides have done their work on the module, and a typed directive should win over them.
  options_.includeFolders = std::move(options.includeFolders);
  options_.standardLibrary = std::move(options.standardLibrary);
  options_.limits = options.limits;
}

bool Session::isComplete(llvm::StringRef text) {
  llvm::BumpPtrAllocator arena;
  llvm::StringSaver saver(arena);
  int depth = 0;
  for (uint32_t number = 0; const std::optional<SourceLine> line = takeLine(text, number, saver);) {
    using enum Directive;
    const Directive directive = line->directive;
    depth += directive == For || directive == Func         ? 1
             : directive == Endfor || directive == Endfunc ? -1
                                                           : blockDepthChange(directive);
  }
  return depth <= 0;
}

Addition Session::add(const Module &module, llvm::StringRef text, CoreKind kind) {
  Addition addition;
  Assembly &assembly = addition.assembly;
  llvm::Expected<std::string> source = decodeSource(text);
  if (!source) {
    assembly.diagnostics.emplace_back(Code::Assembly, llvm::toString(source.takeError()));
    return addition;
  }
  auto definitions = std::make_shared<Definitions>(*definitions_);
  const size_t function = module.functions.size();
  assembly =
      assembleTypedInput(std::move(*source), formatText("typed${}", function),
                         ModuleBuilder(options_, module), *definitions, addition.reconfigures);
  if (!assembly.ok())
    return addition;
  const Function &typed = assembly.module.functions[function];
  addition.begin = typed.begin;
  addition.end = preceding(typed.end);
  assembly.diagnostics = verifyCoreKind(assembly.module, typed.begin, typed.end, kind);
  if (definitions->macros == definitions_->macros)
    definitions->arenas.pop_back();
  if (assembly.ok())
    definitions_ = std::move(definitions);
  return addition;
}

} // namespace ptovm
