#include "tools/fix/overlap/overlap.h"

#include "assembler/spelling_of.h"
#include "isa/support/format.h"
#include "tools/fix/overlap/flag_plan.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ptovm {
namespace {

/// The share of the cycles that the plan with more flags must save.
constexpr double leastGainOfMoreFlags = 0.04;

/// Lines of comment do not count, since a golden test quotes its own diff there.
bool codeMentions(llvm::StringRef name, const SourceMap &sources) {
  return llvm::any_of(sources.files, [&](const SourceFile &file) {
    return llvm::any_of(llvm::split(file.text, '\n'), [&](llvm::StringRef line) {
      return line.contains(name) && !line.starts_with(";") && !line.starts_with("//");
    });
  });
}

class FlagWriter {
public:
  FlagWriter(const ProbeDraft &probe, const ProbeFacts &facts) : probe_(probe), facts_(facts) {}

  Patch patchFor(llvm::ArrayRef<NumberedFlag> flags) && {
    for (const NumberedFlag &flag : flags)
      add(flag);
    Patch patch;
    for (const std::vector<Patch::NewLines> &lines : lines_)
      llvm::append_range(patch.added, lines);
    return patch;
  }

private:
  /// At one spot a set must not stand behind a wait, unless that is its own.
  enum class Turn : uint8_t { Set, WaitAndSet, Wait };

  void put(Turn turn, SpotId spot, std::vector<std::string> statements) {
    const auto &[anchor, side] = probe_.spots()[spot];
    lines_[indexOf(turn)].push_back({anchor, side, std::move(statements)});
  }

  /// One for each of the flag's ids.
  std::vector<std::string> halvesOf(const NumberedFlag &flag, SyncStep::Kind kind) const {
    std::vector<std::string> statements;
    for (size_t id = flag.firstId; id < flag.firstId + flag.idCount(); ++id)
      statements.push_back(*probe_.draft().spelling().statementFor(
          {.kind = kind, .pipe = flag.from, .to = flag.to, .id = static_cast<uint8_t>(id)},
          facts_.module));
    return statements;
  }

  std::string newNameFor(const NumberedFlag &flag) {
    for (unsigned number = 1;; ++number) {
      std::string name = formatText("{}_{}_id{}", nameOf(flag.from), nameOf(flag.to),
                                    number == 1 ? "" : std::to_string(number));
      if (!codeMentions(name, facts_.module.sources) && names_.insert(name).second)
        return name;
    }
  }

  void add(const NumberedFlag &flag) {
    std::vector<std::string> sets = halvesOf(flag, SyncStep::Kind::SetFlag);
    std::vector<std::string> waits = halvesOf(flag, SyncStep::Kind::WaitFlag);
    if (flag.enclosure) {
      put(Turn::Set, flag.enclosure->before, sets);
      put(Turn::Wait, flag.enclosure->after, waits);
    }
    if (flag.slots) {
      SlotStatements statements = facts_.spelling.statementsFor(
          {flag.from, flag.to, flag.slots->name, flag.slots->count, flag.firstId, newNameFor(flag)},
          facts_.module);
      sets = {std::move(statements.set)};
      waits = std::move(statements.wait);
    }
    if (flag.enclosure && flag.set == flag.wait) {
      llvm::append_range(waits, sets);
      return put(Turn::WaitAndSet, flag.wait, std::move(waits));
    }
    put(Turn::Set, flag.set, std::move(sets));
    put(Turn::Wait, flag.wait, std::move(waits));
  }

  const ProbeDraft &probe_;
  const ProbeFacts &facts_;
  std::array<std::vector<Patch::NewLines>, 3> lines_;
  std::set<std::string> names_;
};

} // namespace

std::optional<Patch> overlappingFlagsFor(const ProbeDraft &probe, const PreparedRun &prepared,
                                         PatchTrial cyclesWith) {
  const Module &module = prepared.module();
  const SplitSpelling &spelling =
      splitSpellingOf(module.sources.languageAt(module.kernels[module.launches.front()].location));
  const Markers markers = probe.markersIn(module);
  const SpotGraph graph(module, markers, probe.spots().size(), spelling);
  std::map<RegisterId, bool> hasName;
  const auto isNamed = [&](RegisterId reg) {
    const auto [known, isNew] = hasName.try_emplace(reg);
    if (isNew)
      for (const CodeIndex index : IdRange(markers.nextId()))
        known->second =
            known->second || (markers[index] && spelling.variableAt(reg, index, module));
    return known->second;
  };
  const ProbeRun run = runProbe(prepared.program(), prepared.options(), markers, isNamed);
  const ProbeFacts facts{module, spelling, graph, run};
  // The name of a slot's variable is a guess, which only the front end can confirm.
  for (const SlotIds slotIds : {SlotIds::Allowed, SlotIds::Avoided}) {
    const auto [exact, shared] = planFlags(facts, slotIds);
    if (shared.empty())
      break;
    Patch shorter = FlagWriter(probe, facts).patchFor(shared);
    const std::optional<double> cycles = cyclesWith(shorter);
    if (!cycles)
      continue;
    if (exact.size() <= shared.size())
      return shorter;
    const Patch longer = FlagWriter(probe, facts).patchFor(exact);
    const bool pays = cyclesWith(longer).value_or(*cycles) < *cycles * (1 - leastGainOfMoreFlags);
    return pays ? longer : shorter;
  }
  return std::nullopt;
}

} // namespace ptovm
