// The `.expect` lines of a program.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// Whether `got` is within `atol + rtol * |wanted|`. Without tolerances, `wanted` is first rounded
/// to the type of `got`. NaN matches only NaN.
bool matchesExpected(Scalar got, Scalar wanted, double rtol, double atol);

WrongElement wrongElementAt(const Machine &machine, GmAddress address);

/// A finding for each that the finished machine does not meet.
Diagnostics failedExpectations(const Machine &machine);

/// Marks what `.expect finding` names. If the run is `over`, adds a failure for each that is
/// missing.
void markExpectedFindings(const Module &module, Diagnostics &findings, bool over);

/// The `.expect finding` whose failure this is; null for any other finding.
const ExpectedFinding *unmetDemandOf(const Module &module, const Diagnostic &finding);

/// Whether the finding is an error of the run, expected or not. A warning under `--strict` is none.
bool showsFault(const Module &module, const Diagnostic &finding);

} // namespace ptovm
