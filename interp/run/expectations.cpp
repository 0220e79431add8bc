#include "interp/run/expectations.h"

#include "interp/engine/describe.h"
#include "interp/engine/operands.h"
#include "interp/run/simulation.h"
#include "interp/state/fault.h"

#include <cmath>

namespace ptovm {
namespace {

/// Calls `visit` with the address and the value of each element, in row-major order.
void forEachElement(const Machine &machine, const TensorRef &operand,
                    llvm::function_ref<void(GmAddress, Scalar)> visit) {
  const Core rankZero;
  TensorValue tensor = OperandReader(machine.program(), machine.memory(), rankZero).tensor(operand);
  const int64_t count = tensor.elementCount();
  if (count == 0)
    return;
  const Buffer buffer(tensor.address);
  const int64_t base = tensor.address.offset();
  const int64_t bits = bitsOf(tensor.type);
  const Dimension row = tensor.dimensions.back();
  if (base < 0 || tensor.addressOf(count - 1).offset() >= machine.memory().sizeOf(buffer))
    throw Fault(Code::OutOfBounds,
                "the operand lies outside " + machine.module().globals[buffer.tensor()].name);
  for (int64_t first = 0; first < count; first += row.extent) {
    const int64_t rowOffset = tensor.offsetOf(first);
    for (int64_t col = 0; col < row.extent; ++col) {
      const int64_t bit = (rowOffset + col * row.stride) * bits;
      const int64_t byte = base + (bit >> 3);
      const std::byte *bytes = machine.memory().readable(buffer, byte).data();
      visit(buffer.address(byte), loadElement(bytes, (bit & 7) / 4, tensor.type));
    }
  }
}

Diagnostic describeMismatches(const Machine &machine, const Expectation &expectation) {
  constexpr size_t maxListed = 4;
  size_t count = 0;
  size_t wrong = 0;
  std::string listed;
  forEachElement(machine, expectation.operand, [&](GmAddress address, Scalar got) {
    const Scalar wanted = expectation.values[std::min(count++, expectation.values.size() - 1)];
    if (matchesExpected(got, wanted, expectation.rtol, expectation.atol) || ++wrong > maxListed)
      return;
    listed += formatText("{}{} is {}, not {}", listed.empty() ? "" : "; ",
                         describeElements(machine, address, bytesOf(got.type)), toString(got),
                         toString(wanted));
  });
  if (wrong > maxListed)
    listed += formatText("; {} of {} elements differ", wrong, count);
  return {Code::Expect, listed};
}

} // namespace

std::vector<Scalar> readElements(const Machine &machine, const TensorRef &operand) {
  std::vector<Scalar> values;
  forEachElement(machine, operand, [&](GmAddress, Scalar value) { values.push_back(value); });
  return values;
}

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

std::optional<Diagnostic> checkExpectation(const Machine &machine, const Expectation &expectation) {
  try {
    Diagnostic failure = describeMismatches(machine, expectation);
    if (failure.message.empty())
      return std::nullopt;
    return failure.at(expectation.location);
  } catch (const Fault &fault) {
    return Diagnostic(fault.code, fault.message).at(expectation.location);
  }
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

} // namespace ptovm
