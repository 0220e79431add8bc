#include "assembler/pto/lower/kernel.h"

#include "assembler/pto/lower/parameters.h"
#include "assembler/pto/lower/regions.h"
#include "isa/support/format.h"

#include <llvm/ADT/ScopeExit.h>

namespace ptovm::ir {

void lowerKernel(Translation &translation, const Function &function, SyncMode sync) {
  ModuleBuilder &builder = translation.builder;
  Lowering lowering(translation, function);
  const std::vector<Parameter> parameters = declareParameters(lowering, function);
  const KernelId kernel = builder.addKernel({.name = function.name.str(),
                                             .sync = sync,
                                             .isEntry = true,
                                             .parameters = parameters,
                                             .location = lowering.location(),
                                             .isPaired = function.name.ends_with("_aic")});
  if (&function == translation.outline.obviousEntry())
    builder.addLaunch(kernel);
  if (const Op *foreign = function.contradiction()) {
    lowering.moveTo(*foreign);
    translation.locator.warn(
        foreign->name,
        formatText("@{} is a {} function, but only the other kind of core can run this op",
                   function.name, nameOf(function.kind().value_or(CoreKind::Vector))),
        "ptovm runs the function on one core that has every pipe and buffer, which the hardware "
        "cannot do");
  }
  for (const CoreKind kind : function.coreKinds()) {
    lowering.core = kind;
    lowering.moveTo(*function.op);
    builder.beginSection(kernel, {.kind = kind});
    const auto endSection = llvm::make_scope_exit([&] { builder.endBody(lowering.location()); });
    lowerBody(lowering, function, bindParameters(lowering, function, parameters), nullptr);
  }
  for (Parameter &parameter : builder.kernel(kernel).parameters)
    parameter.role = lowering.roles.roleOf(parameter);
}

} // namespace ptovm::ir
