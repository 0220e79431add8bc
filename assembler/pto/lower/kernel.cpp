#include "assembler/pto/lower/kernel.h"

#include "assembler/pto/lower/parameters.h"
#include "assembler/pto/lower/regions.h"

#include <llvm/ADT/ScopeExit.h>

namespace ptovm::ir {

void lowerKernel(Translation &translation, const Function &function) {
  ModuleBuilder &builder = translation.builder;
  Lowering lowering(translation, function);
  const std::vector<Parameter> parameters = declareParameters(lowering, function);
  const KernelId kernel =
      builder.addKernel({.name = function.name.str(),
                         .sync = builder.options().sync.value_or(
                             function.traits.hasPipeFlags ? SyncMode::Manual : SyncMode::Auto),
                         .isEntry = true,
                         .parameters = parameters,
                         .location = lowering.location()});
  if (&function == translation.outline.obviousEntry())
    builder.addLaunch(kernel);
  for (const CoreKind kind : function.coreKinds()) {
    lowering.core = kind;
    lowering.moveTo(*function.op);
    builder.beginSection(kernel, {.kind = kind});
    const auto endSection = llvm::make_scope_exit([&] { builder.endBody(lowering.location()); });
    lowerBody(lowering, function, bindParameters(lowering, function, parameters), nullptr);
  }
}

} // namespace ptovm::ir
