// Questions that the text of a module answers, once its entry is bound.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Null unless the instruction gives a parameter its value.
const Parameter *parameterSetBy(const Module &module, const Instruction &instruction);

/// Whether the tensor is what a pointer parameter points to.
bool isPointerParameter(const Module &module, const Global &tensor);
/// Whether that parameter points to bytes, which a file of any type may fill.
bool takesAnyType(const Module &module, const Global &tensor);

bool isFromPtoIr(const Module &module, const Kernel &kernel);

/// The refusal of a program whose run has ended without executing an instruction. Empty if it was
/// meant to: if it only declares tensors, or only halts.
std::optional<Diagnostic> explainIdleRun(const Module &module);

} // namespace ptovm
