#include "interp/explore/tally.h"

#include "interp/run/causes.h"
#include "interp/run/elements.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <tuple>

namespace ptovm {
namespace {

/// By value, and by encoding where that does not decide, as between NaNs.
bool isSmallerElement(const Scalar &a, const Scalar &b) {
  if (isInteger(a.type))
    return holds(Comparison::Lt, a, b);
  const auto keyOf = [](const Scalar &element) {
    const double value = element.toDouble();
    return std::tuple(std::isnan(value), std::isnan(value) ? 0.0 : value, element.bits);
  };
  return keyOf(a) < keyOf(b);
}

bool isListedBefore(const Outcome &a, const Outcome &b) {
  if (a.fault != b.fault)
    return a.fault < b.fault;
  for (size_t operand = 0; operand < a.memory.size(); ++operand)
    if (const auto &left = a.memory[operand], &right = b.memory[operand]; left != right)
      return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end(),
                                          isSmallerElement);
  return false;
}

} // namespace

std::vector<TensorRef> everyGlobal(const Module &module) {
  std::vector<TensorRef> operands;
  for (const GlobalId global : IdRange(module.globals.nextId()))
    for (int64_t rank = 0; rank < module.ranks; ++rank)
      operands.push_back({global, {}, Value::ofInteger(rank)});
  return operands;
}

Ending::Ending(const Simulation &stopped, llvm::ArrayRef<TensorRef> shown)
    : machine(stopped.machine()), assumed(stopped.assumptions()) {
  Hasher hasher;
  if (machine.status() == Machine::Status::Faulted)
    hasher.add(machine.fault().code);
  std::vector<uint64_t> bits;
  for (const TensorRef &operand : shown) {
    bits.clear();
    for (const Scalar &element : readElements(machine, operand))
      bits.push_back(element.bits);
    hasher.add(digestOf(llvm::ArrayRef(reinterpret_cast<const std::byte *>(bits.data()),
                                       bits.size() * sizeof(uint64_t))));
  }
  digest = hasher.finish();
}

Diagnostics findingsAtEnd(const Simulation &simulation, const ExploreOptions &options) {
  Diagnostics findings = simulation.findings();
  if (options.judgeEnd)
    llvm::append_range(findings, options.judgeEnd(simulation.machine()));
  return findings;
}

void Tally::add(Diagnostics findings) {
  for (Diagnostic &finding : findings) {
    if (finding.code == Code::Limit) {
      cutShort(std::move(finding.message), std::move(finding.help));
      continue;
    }
    FindingIdentity identity = identityOf(finding);
    findings_.try_emplace(std::move(identity), std::move(finding));
  }
}

void Tally::assume(const RunAssumptions &more) {
  for (const RunAssumption &assumption : more)
    if (llvm::none_of(assumed_, [&](const RunAssumption &known) {
          return known.kind == assumption.kind && known.subject == assumption.subject;
        }))
      assumed_.push_back(assumption);
}

bool Tally::makeRoomFor(const Outcome &outcome) {
  for (const std::vector<Scalar> &elements : outcome.memory)
    elements_ += elements.size();
  return elements_ <= options_.maxOutcomeElements || outcomes_.empty();
}

Outcome *Tally::add(const Ending &ending) {
  if (full_ || holds(ending.digest))
    return nullptr;
  Outcome outcome;
  if (ending.machine.status() == Machine::Status::Faulted)
    outcome.fault = ending.machine.fault().code;
  for (const TensorRef &operand : options_.shown)
    outcome.memory.push_back(readElements(ending.machine, operand));
  if (!makeRoomFor(outcome)) {
    full_ = true;
    cutShort(formatText("stopped at {} outcomes, which is all that fits in {} elements",
                        outcomes_.size(), options_.maxOutcomeElements),
             "name smaller parts of GM with --show");
    return nullptr;
  }
  assume(ending.assumed);
  return &outcomes_.emplace(ending.digest, std::move(outcome)).first->second;
}

void Tally::takeOver(Tally &other) {
  findings_.merge(other.findings_);
  assume(other.assumed_);
  for (auto &[digest, outcome] : other.outcomes_) {
    if (holds(digest))
      continue;
    if (!makeRoomFor(outcome))
      return;
    outcomes_.emplace(digest, std::move(outcome));
  }
}

void Tally::cutShort(std::string message, std::string help) {
  if (llvm::none_of(limits_, [&](const Diagnostic &limit) { return limit.help == help; }))
    limits_.emplace_back(Code::Limit, std::move(message)).withHelp(std::move(help));
}

ExploreProgress Tally::progress(uint64_t visited, uint64_t waiting) const {
  return {visited, waiting, outcomes_.size(), findings_.size()};
}

Exploration Tally::finish() && {
  Exploration result;
  for (auto &[digest, outcome] : outcomes_)
    result.outcomes.push_back(std::move(outcome));
  llvm::sort(result.outcomes, isListedBefore);

  // A run complains of each `.expect finding` that it does not meet, but here any run may meet it,
  // even one that a limit has left out.
  for (const ExpectedFinding &expected : module_.expectedFindings)
    if (!limits_.empty() || llvm::any_of(findings_, [&](const auto &entry) {
          return entry.second.code == expected.code && entry.second.expected;
        }))
      findings_.erase({Code::Expect, {expected.location}});
  for (auto &[key, finding] : findings_)
    result.findings.push_back(std::move(finding));
  putCausesFirst(result.findings);
  result.assumed = std::move(assumed_);
  result.complete = limits_.empty();
  llvm::append_range(result.findings, limits_);
  return result;
}

} // namespace ptovm
