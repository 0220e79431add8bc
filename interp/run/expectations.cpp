#include "interp/run/expectations.h"

#include "interp/engine/describe.h"
#include "interp/run/elements.h"
#include "interp/state/fault.h"

#include <cmath>

namespace ptovm {
namespace {

Diagnostic describeMismatches(const Machine &machine, const Expectation &expectation) {
  constexpr size_t maxListed = 4;
  size_t count = 0;
  size_t wrong = 0;
  std::string listed;
  std::optional<WrongElement> first;
  forEachElement(machine, expectation.operand, [&](GmAddress address, Scalar got) {
    const Scalar wanted = expectation.values[std::min(count++, expectation.values.size() - 1)];
    if (matchesExpected(got, wanted, expectation.rtol, expectation.atol) || ++wrong > maxListed)
      return;
    if (!first)
      first = wrongElementAt(machine, address);
    listed += formatText("{}{} is {}, not {}", listed.empty() ? "" : "; ",
                         describeElements(machine, address, bytesOf(got.type)), toString(got),
                         toString(wanted));
  });
  if (wrong > maxListed)
    listed += formatText("; {} of {} elements differ", wrong, count);
  Diagnostic failure(Code::Expect, listed);
  failure.wrongElement = first;
  return failure;
}

std::optional<Diagnostic> checkExpectation(const Machine &machine, const Expectation &expectation) {
  try {
    Diagnostic failure = describeMismatches(machine, expectation);
    if (failure.message.empty())
      return std::nullopt;
    return failure.at(expectation.location);
  } catch (const Fault &fault) {
    return fault.toDiagnostic().at(expectation.location);
  }
}

} // namespace

bool matchesExpected(Scalar got, Scalar wanted, double rtol, double atol) {
  // A constant of 2^63 or more is stored as a negative one.
  if (isInteger(got.type) && isInteger(wanted.type) && got.bits == wanted.bits)
    return true;
  const bool isExact = rtol == 0 && atol == 0;
  if (isExact && isInteger(got.type) && isInteger(wanted.type))
    return false;
  const double actual = got.toDouble();
  if (isFloat(got.type)) {
    const double rounded = convert(wanted, got.type).toDouble();
    if (actual == rounded || (std::isnan(actual) && std::isnan(wanted.toDouble())))
      return true;
  }
  const double expected = wanted.toDouble();
  return std::isfinite(expected) && std::abs(actual - expected) <= atol + rtol * std::abs(expected);
}

WrongElement wrongElementAt(const Machine &machine, GmAddress address) {
  const ElementType type = machine.module().globals[address.tensor()].type;
  return {address.rank(), address.tensor(), address.offset(),
          machine.memory().load(address, type).bits};
}

Diagnostics failedExpectations(const Machine &machine) {
  Diagnostics failures;
  for (const Expectation &expectation : machine.module().expectations)
    if (std::optional<Diagnostic> failure = checkExpectation(machine, expectation))
      failures.push_back(std::move(*failure));
  return failures;
}

void markExpectedFindings(const Module &module, Diagnostics &findings, bool over) {
  Diagnostics missing;
  for (const ExpectedFinding &expected : module.expectedFindings) {
    bool reported = false;
    for (Diagnostic &finding : findings)
      if (finding.code == expected.code)
        reported = finding.expected = true;
    if (!reported && over)
      missing
          .emplace_back(Code::Expect,
                        formatText("the run did not report {}", infoOf(expected.code).name))
          .at(expected.location);
  }
  findings.insert(findings.end(), missing.begin(), missing.end());
}

const ExpectedFinding *unmetDemandOf(const Module &module, const Diagnostic &finding) {
  if (finding.code != Code::Expect || finding.sites.empty())
    return nullptr;
  const auto demand = std::ranges::find(module.expectedFindings, finding.sites.front().location,
                                        &ExpectedFinding::location);
  return demand == module.expectedFindings.end() ? nullptr : &*demand;
}

bool showsFault(const Module &module, const Diagnostic &finding) {
  return infoOf(finding.code).severity == Severity::Error && finding.code != Code::Assembly &&
         finding.code != Code::Input && !unmetDemandOf(module, finding);
}

} // namespace ptovm
