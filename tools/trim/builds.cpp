#include "tools/trim/builds.h"

#include "isa/analysis/free_flags.h"
#include "isa/module/sync_steps.h"

namespace ptovm::trim {
namespace {

std::string reasonFor(const Loss &loss, const Module &module) {
  const auto lineOf = [&](CodeIndex index) {
    const SourceMap &sources = module.sources;
    LocationId id = module.code[index].location;
    while (isInStandardLibrary(sources, id) && sources.locations[id].parent)
      id = *sources.locations[id].parent;
    return sources.locations[id].line;
  };
  const uint32_t earlier = lineOf(loss.earlier);
  const uint32_t later = lineOf(loss.later);
  const std::string order =
      formatText("it orders line {} before {}", earlier,
                 later == earlier ? "its next use" : formatText("line {}", later));
  switch (loss.doubt) {
  case Doubt::None:
    return "";
  case Doubt::LeftOut:
    return "code that this build leaves out may need it";
  case Doubt::Unreached:
    return order + ", on a path or in a round that the run did not take";
  case Doubt::Overlap:
    return order + ", and those may meet at other sizes or with other data";
  case Doubt::OtherCores:
    break;
  }
  return order + ", on which another core may rely";
}

} // namespace

Builds::Builds(const Version &version, llvm::ArrayRef<std::string> paths) : version_(&version) {
  std::vector<Statements> statements;
  for (const Version::Build &build : version.builds) {
    proofs_.emplace_back(
        build.program->module(), version.evidence,
        ModuleProof::Options{.isSyncGiven = build.program->request().assembly.sync.has_value(),
                             .standsForOthers = proofs_.empty()});
    statements.emplace_back(proofs_.back(), version.draft, paths);
  }
  statements_ = std::make_shared<const std::vector<Statements>>(std::move(statements));
}

std::optional<LineId> Builds::lineOf(size_t build, CodeIndex step, Level level) const {
  std::optional<LineId> chosen;
  for (const LineId line : (*statements_)[build].around(step)) {
    if (llvm::any_of(*statements_, [&](const Statements &each) {
          return each.all().contains(line) && each.all().at(line).isPinned;
        }))
      break;
    if (!chosen || level == Level::Use)
      chosen = line;
  }
  return chosen;
}

std::optional<Unit> Builds::unitOf(LineId line, Level level) const {
  Unit unit{line};
  const auto isInUnit = [&](LineId other) { return unit.contains(other); };
  for (std::vector<LineId> pending{line}; !pending.empty();) {
    const LineId next = pending.back();
    pending.pop_back();
    for (const auto &[build, proof] : llvm::enumerate(proofs_))
      for (const auto &entry : changeOf(build, {next}, {})) {
        const std::optional<std::set<CodeIndex>> partners = proof.partnersOf(entry.first);
        if (!partners)
          return std::nullopt;
        for (const CodeIndex partner : *partners) {
          if (proof.leftOut().guardsOf(partner) != proof.leftOut().guardsOf(entry.first))
            return std::nullopt;
          if (llvm::any_of((*statements_)[build].around(partner), isInUnit))
            continue;
          const std::optional<LineId> other = lineOf(build, partner, level);
          if (!other)
            return std::nullopt;
          unit.insert(*other);
          pending.push_back(*other);
        }
      }
  }
  return unit;
}

Change Builds::changeOf(size_t build, const Unit &unit, const Handovers &replacement) const {
  Change change;
  for (const LineId line : unit)
    for (const CodeIndex step : (*statements_)[build].stepsOf(line))
      if (!proofs_[build].isChanged(step))
        change[step] = replacement;
  return change;
}

std::optional<std::string> Builds::whyUnprovable(const Unit &unit) const {
  for (const LineId line : unit) {
    if (!llvm::all_of(statements().stepsOf(line),
                      [&](CodeIndex step) { return given().follows(step); }))
      return "not every way through its kernel could be followed";
    if (statements().all().contains(line) && statements().all().at(line).isShared)
      return "code that this build leaves out uses it too";
  }
  return std::nullopt;
}

std::optional<Builds::Objection> Builds::objectionTo(const Unit &unit, const Handovers &replacement,
                                                     bool wantsRemedies) const {
  if (const std::optional<std::string> reason = whyUnprovable(unit))
    return Objection{*reason};
  std::optional<Objection> objection;
  for (const auto &[build, proof] : llvm::enumerate(proofs_)) {
    const Losses losses = proof.lossesOf(changeOf(build, unit, replacement), wantsRemedies);
    if (losses.empty())
      continue;
    if (!objection)
      objection =
          Objection{build > 0 ? "it is needed with " + version_->builds[build].options
                              : reasonFor(*std::ranges::min_element(losses, {}, &Loss::doubt),
                                          proof.module())};
    if (!wantsRemedies)
      break;
    for (const Loss &loss : losses)
      if (loss.remedy)
        objection->remedies.insert(*loss.remedy);
  }
  return objection;
}

void Builds::apply(const Unit &unit, const Handovers &replacement) {
  for (const auto &[build, proof] : llvm::enumerate(proofs_))
    proof.apply(changeOf(build, unit, replacement));
}

std::optional<uint8_t> Builds::freeIdAt(LineId line, Handover pipes) const {
  std::vector<uint8_t> ids = usableFlagIds(given().module(), pipes.first, pipes.second);
  unsigned named = 0;
  unsigned raisedHere = 0;
  bool mayNameMore = false;
  for (const auto &[proof, statements] : llvm::zip(proofs_, *statements_)) {
    named |= proof.idsRaised(pipes, std::nullopt);
    for (const CodeIndex step : statements.stepsOf(line))
      raisedHere |= proof.idsRaised(pipes, step);
    mayNameMore |= proof.leftOut().exists() || llvm::any_of(proof.module().code, hasVariableId);
  }
  // More slots, and code that is left out, would take the low ids first.
  if (mayNameMore)
    std::ranges::reverse(ids);
  for (const unsigned taken : {named, raisedHere})
    for (const uint8_t id : ids)
      if ((taken >> id & 1) == 0)
        return id;
  return std::nullopt;
}

} // namespace ptovm::trim
