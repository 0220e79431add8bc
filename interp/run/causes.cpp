#include "interp/run/causes.h"

#include "interp/engine/describe.h"
#include "interp/run/lost_lines.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace ptovm {
namespace {

/// An undrained transfer races with the first rank that is signalled. The barrier in that signal
/// leaves later ranks lacking only the `dsb`. This drops their finding, which is on the same lines
/// and names a later step, unless the program expects it.
void dropLaterSteps(Diagnostics &findings) {
  std::set<std::vector<LocationId>> races;
  for (const Diagnostic &finding : findings)
    if (finding.code == Code::CoreRace)
      races.insert(identityOf(finding).second);
  llvm::erase_if(findings, [&](const Diagnostic &finding) {
    return finding.code == Code::MissingRemoteDsb && !finding.expected &&
           races.contains(identityOf(finding).second);
  });
}

struct HalfWords {
  Opcode missing;
  llvm::StringRef done; ///< What the other half does to the flag.
};

HalfWords wordsFor(SyncStep::Kind missing) {
  switch (missing) {
  case SyncStep::Kind::SetFlag:
    return {Opcode::SetFlag, "awaited"};
  case SyncStep::Kind::SetCross:
    return {Opcode::SetCrossCore, "awaited"};
  case SyncStep::Kind::WaitCross:
    return {Opcode::WaitCrossCore, "set"};
  case SyncStep::Kind::GetBuf:
    return {Opcode::GetBuf, "released"};
  case SyncStep::Kind::RlsBuf:
    return {Opcode::RlsBuf, "taken"};
  default:
    return {Opcode::WaitFlag, "set"};
  }
}

std::string describeSubject(const SyncStep &step) {
  if (sharePipes(step, {.kind = SyncStep::Kind::GetBuf}))
    return formatText("mutex {}", *step.id);
  if (sharePipes(step, {.kind = SyncStep::Kind::SetCross}))
    return describeCrossFlag({static_cast<CrossMode>(step.mode), *step.id});
  return "flag " + describeFlag({step.pipe, step.to, *step.id});
}

class CauseWriter {
public:
  CauseWriter(const Machine &machine, const LostLine &line)
      : module_(machine.module()), phrases_(machine.phrasebook()), line_(line),
        first_(line.restoration.insertions.front()), words_(wordsFor(first_.step.kind)),
        anchor_(line.restoration.line) {}

  /// Makes a finding the cause, with the line to restore as its advice.
  void advise(Diagnostic &finding) const {
    std::vector<std::string> lines;
    lines.reserve(line_.restoration.insertions.size());
    for (const Insertion &insertion : line_.restoration.insertions)
      lines.push_back(phrases_.quote(insertion.step));
    finding.explains = module_.code[line_.restoration.partner].location;
    finding.repairs = {{.insertions = line_.restoration.insertions}};
    finding.help = formatText("insert {} {} {}", llvm::join(lines, " and "), side(),
                              isFromCxx(module_)
                                  ? phrases_.line(anchor_)
                                  : formatText("line {}", module_.sources.locations[anchor_].line));
    // Removing it would take the instruction that records or awaits the event along.
    if (line_.surplus.empty() ||
        phrases_.ownerOfFlag(line_.restoration.partner) == FlagOwner::Event)
      return;
    finding.repairs.push_back({.removals = line_.surplus});
    finding.help +=
        formatText(", or remove this {} if it is one too many",
                   phrases_.name(module_.code[line_.restoration.partner].opcode, first_.step.mode));
  }

  /// It has the code of its symptom, so it is allowed and expected along with that.
  Diagnostic write(const Diagnostic &symptom) const {
    Diagnostic cause(symptom.code,
                     formatText("{} is {}, but its {} is missing", describeSubject(first_.step),
                                words_.done, phrases_.name(words_.missing, first_.step.mode)));
    cause.expected = symptom.expected;
    const LocationId partner = module_.code[line_.restoration.partner].location;
    const auto site = std::ranges::find(symptom.sites, partner, &Site::location);
    cause.at(partner, formatText("{} here", words_.done),
             (site != symptom.sites.end() ? *site : symptom.sites.front()).actor);
    if (anchor_ != partner)
      cause.at(anchor_, formatText("the {} belongs {} this line",
                                   phrases_.name(words_.missing, first_.step.mode), side()));
    advise(cause);
    return cause;
  }

private:
  llvm::StringRef side() const {
    return first_.place == Insertion::Place::Before ? "before" : "after";
  }

  const Module &module_;
  Phrasebook phrases_;
  const LostLine &line_;
  const Insertion &first_;
  HalfWords words_;
  LocationId anchor_;
};

void explain(const LostLine &line, const Machine &machine, Diagnostics &findings) {
  const auto symptom =
      std::ranges::find(findings, identityInTrials(line.symptom), identityInTrials);
  if (symptom == findings.end())
    return;
  std::vector<Diagnostic *> cured;
  for (Diagnostic &finding : findings)
    if (!finding.explains && line.cured.contains(identityInTrials(finding)))
      cured.push_back(&finding);

  const CauseWriter writer(machine, line);
  // A short finding that stands alone at the unmatched line needs no other to introduce it.
  if (cured == std::vector{&*symptom} && symptom->sites.size() <= 2 &&
      symptom->sites[0].location == machine.module().code[line.restoration.partner].location)
    return writer.advise(*symptom);
  Diagnostic cause = writer.write(*symptom);
  for (Diagnostic *finding : cured)
    finding->follows = cause.explains;
  findings.push_back(std::move(cause));
}

} // namespace

void putCausesFirst(Diagnostics &findings, const Simulation &simulation) {
  const auto isSymptom = [](const Diagnostic &finding) {
    return finding.code == Code::FlagMisuse || !finding.unmatched.empty();
  };
  // What was typed into a machine that stays open cannot be run again.
  if (simulation.checker() && !simulation.options().staysOpen && simulation.hasEnded() &&
      llvm::any_of(findings, isSymptom))
    for (const LostLine &line : findLostLines(simulation))
      explain(line, simulation.machine(), findings);
  putCausesFirst(findings);
}

void putCausesFirst(Diagnostics &findings) {
  dropLaterSteps(findings);
  std::map<std::optional<LocationId>, size_t> causes;
  for (const Diagnostic &finding : findings)
    if (finding.explains)
      causes.try_emplace(finding.explains, causes.size());
  if (causes.empty())
    return;
  std::ranges::stable_sort(findings, {}, [&](const Diagnostic &finding) {
    const auto cause = causes.find(finding.explains ? finding.explains : finding.follows);
    return std::pair(cause == causes.end() ? causes.size() : cause->second, !finding.explains);
  });
}

} // namespace ptovm
