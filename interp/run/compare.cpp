#include "interp/run/compare.h"

#include "interp/run/expectations.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <limits>

namespace ptovm {
namespace {

struct ElementMismatch {
  int64_t index = 0;
  Scalar actual;
  Scalar wanted;
  double distance = 0;
};

/// Infinite if only one is a NaN. Integers are subtracted before they can be rounded.
double distanceBetween(Scalar actual, Scalar wanted) {
  if (isInteger(actual.type)) {
    const bool below = holds(Comparison::Lt, actual, wanted);
    return static_cast<double>(below ? wanted.bits - actual.bits : actual.bits - wanted.bits);
  }
  const double difference = actual.toDouble() - wanted.toDouble();
  return std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::abs(difference);
}

std::string describeMismatch(const Global &tensor, const ElementMismatch &mismatch) {
  return formatText("{} is {}, not {}", tensor.elementText(mismatch.index),
                    toString(mismatch.actual), toString(mismatch.wanted));
}

std::optional<Diagnostic> compareRank(const Machine &machine, const Global &tensor, Buffer buffer,
                                      const TensorSource &wanted, llvm::StringRef wantedName,
                                      Tolerance tolerance) {
  constexpr size_t listed = 5;
  constexpr int64_t chunkBytes = 64 * 1024;
  const int64_t total = tensor.elementCount();
  const int64_t perChunk = chunkBytes * 8 / bitsOf(tensor.type);
  int64_t mismatches = 0;
  ElementMismatch worst;
  int64_t firstIndex = 0;
  std::vector<std::string> first;
  std::vector<std::byte> actualChunk;
  std::vector<std::byte> wantedChunk;

  for (int64_t start = 0; start < total; start += perChunk) {
    const int64_t count = std::min(perChunk, total - start);
    actualChunk.resize(static_cast<size_t>(bytesOf(tensor.type, count)));
    wantedChunk.resize(actualChunk.size());
    machine.memory().read(buffer.address(bytesOf(tensor.type, start)), actualChunk);
    wanted.produce(bytesOf(tensor.type, start), wantedChunk);
    if (actualChunk == wantedChunk)
      continue;
    for (int64_t index = 0; index < count; ++index) {
      ElementMismatch pair{start + index, loadElement(actualChunk.data(), index, tensor.type),
                           loadElement(wantedChunk.data(), index, tensor.type)};
      if (matchesExpected(pair.actual, pair.wanted, tolerance.relative, tolerance.absolute))
        continue;
      pair.distance = distanceBetween(pair.actual, pair.wanted);
      if (mismatches++ == 0)
        firstIndex = pair.index;
      if (pair.distance > worst.distance)
        worst = pair;
      if (first.size() < listed)
        first.push_back(describeMismatch(tensor, pair));
    }
  }
  if (mismatches == 0 ||
      static_cast<double>(mismatches) / static_cast<double>(total) <= tolerance.mismatches)
    return std::nullopt;

  const std::string rank =
      machine.module().ranks == 1 ? "" : formatText("@{}", indexOf(buffer.rank()));
  const Scalar distance = roundedTo(ElementType::F32, worst.distance);
  Diagnostic failure(
      Code::Expect,
      formatText("{}{} differs from '{}' in {} of {} elements; worst mismatch: {} (off by {})",
                 tensor.name, rank, wantedName, mismatches, total, describeMismatch(tensor, worst),
                 toString(distance)));
  failure.wrongElement =
      wrongElementAt(machine, buffer.address(firstIndex * bitsOf(tensor.type) / 8));
  return failure.withHelp("first mismatches:\n  " + llvm::join(first, "\n  "));
}

} // namespace

std::optional<Diagnostic> compareTensor(const Machine &machine, const WantedTensor &wanted) {
  const Global tensor =
      tensorAsGrown(machine.module(), machine.memory(), {RankId{}, wanted.tensor});
  const std::shared_ptr<const TensorSource> source = wanted.file.sourceFor(tensor, wanted.fit);
  std::optional<Diagnostic> first;
  std::vector<std::string> others;
  for (const RankId rank : wanted.ranks) {
    std::optional<Diagnostic> failure =
        compareRank(machine, tensor, {rank, wanted.tensor}, *source, wanted.name, wanted.tolerance);
    if (failure && first)
      others.push_back(std::to_string(indexOf(rank)));
    else if (failure)
      first = std::move(failure);
  }
  if (!others.empty())
    first->message += formatText("; it also differs on {} {}", others.size() > 1 ? "ranks" : "rank",
                                 llvm::join(others, ", "));
  return first;
}

} // namespace ptovm
