// Which entries a request means, and the advice to give when it does not say enough.
#pragma once

#include "assembler/link/entry.h"

namespace ptovm {

/// Whether a request need not name one.
bool hasObviousEntry(const Module &module);

/// One entry, or a cube and a vector entry in that order; none if the module needs none.
std::vector<Kernel> chooseEntries(const Module &module, const EntryRequest &request);

/// Those of one entry, or those that two have together.
std::vector<Parameter> parametersOf(llvm::ArrayRef<Kernel> parts);
/// Whether an argument names it.
bool isGivenBy(const EntryRequest &request, const Parameter &parameter);

/// Of the tensors that the module has once the request is bound.
std::vector<std::string> tensorNamesOf(const Module &module, const EntryRequest &request);

/// The read-only register that the parameter's role gives it, if any.
std::optional<SpecialRegister> defaultOf(const Parameter &parameter);

/// `name(x: ptr<f32>, n: i64) on vector cores`, or for C++ `name(float *x, int64_t n)`.
std::string describeEntry(const Module &module, const Kernel &entry);

/// The request's command, with an option for each parameter that it does not give yet.
std::string completeCommand(llvm::ArrayRef<Kernel> parts, const EntryRequest &request);

/// Throws the `Refusal` of a request.
[[noreturn]] void refuseRequest(std::string message, std::string help);

} // namespace ptovm
