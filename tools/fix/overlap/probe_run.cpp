#include "tools/fix/overlap/probe_run.h"

#include "tools/fix/overlap/slot_registers.h"
#include "tools/fix/overlap/work_log.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {
namespace {

/// How far back in a buffer's accesses a conflict is looked for.
constexpr size_t mostRecentAccesses = 1024;

bool holdsAllOf(const Region &outer, const Region &inner) {
  return outer == inner || (outer.repeats.empty() && outer.base <= inner.bounds().begin &&
                            inner.bounds().end <= outer.bounds().end);
}

/// The pairs of lines that the checker finds unordered. It knows every kind of synchronisation.
class RacingLines {
public:
  RacingLines(const Module &module, const Diagnostics &findings) : module_(module) {
    for (const Diagnostic &finding : findings)
      if (finding.code == Code::PipeRace && finding.isError())
        for (const Site &site : llvm::drop_begin(finding.sites))
          pairs_.insert(pairOf(finding.sites.front().location, site.location));
  }

  bool holds(CodeIndex a, CodeIndex b) const {
    return pairs_.contains(pairOf(module_.code[a].location, module_.code[b].location));
  }

private:
  using Line = std::pair<FileId, uint32_t>;

  std::pair<Line, Line> pairOf(LocationId a, LocationId b) const {
    const auto lineOf = [&](LocationId id) {
      return Line(module_.sources.locations[id].file, module_.sources.locations[id].line);
    };
    return std::minmax({lineOf(a), lineOf(b)});
  }

  const Module &module_;
  std::set<std::pair<Line, Line>> pairs_;
};

/// For each tile operand, the registers that choose its slot and have a name.
using OperandSlots = std::map<std::pair<CodeIndex, TileId>, std::vector<RegisterId>>;

OperandSlots namedSlotsOf(const Module &module, llvm::function_ref<bool(RegisterId)> isNamed) {
  const SlotRegisters slots(module);
  OperandSlots named;
  for (const CodeIndex index : IdRange(module.code.nextId()))
    for (const Operand &operand : module.code[index].operands)
      if (const auto *tile = std::get_if<TileRef>(&operand);
          tile && infoOf(module.code[index].opcode).pipe != Pipe::S) {
        std::vector<RegisterId> registers = slots.of(index, tile->tile);
        std::erase_if(registers, [&](RegisterId reg) { return !isNamed(reg); });
        named[{index, tile->tile}] = std::move(registers);
      }
  return named;
}

class ConflictFinder {
public:
  ConflictFinder(const RacingLines &races, const OperandSlots &slots, ProbeRun &run)
      : races_(races), slots_(slots), run_(run) {}

  void addCore(WorkLog::CoreLog log) {
    run_.cores.push_back(std::move(log.history));
    recent_.clear();
    latestOfInstruction_.clear();
    for (const WorkLog::Piece &piece : log.pieces)
      addPiece(piece);
  }

  void countSlots() {
    for (const auto &[conflict, tile] : laterTiles_)
      run_.conflicts[conflict].slotCount = places_[{run_.conflicts[conflict].later, tile}].size();
  }

private:
  struct Use {
    const WorkLog::Piece *piece = nullptr;
    const Access *access = nullptr;
  };
  using UsePair = std::pair<Use, Use>;

  /// A set follows all the earlier work of its pipe, so only the latest of each pipe matters.
  void findLatestConflicts(Use later, std::map<Pipe, UsePair> &latest) {
    const Access &access = *later.access;
    const llvm::ArrayRef<Use> recent = recent_[access.buffer];
    for (const Use &earlier : llvm::reverse(recent.take_back(mostRecentAccesses))) {
      const bool writes = isWrite(earlier.access->kind);
      if ((!writes && !isWrite(access.kind)) ||
          earlier.access->region.firstOverlap(access.region).empty())
        continue;
      if (const Pipe pipe = earlier.piece->pipe; pipe != later.piece->pipe) {
        UsePair &known = latest.try_emplace(pipe, earlier, later).first->second;
        if (known.first.piece < earlier.piece)
          known = {earlier, later};
      }
      if (writes && holdsAllOf(earlier.access->region, access.region))
        return;
    }
  }

  void addPiece(const WorkLog::Piece &piece) {
    std::map<Pipe, UsePair> latest;
    for (const Access &access : piece.accesses)
      findLatestConflicts({&piece, &access}, latest);
    std::vector<UsePair> nearestFirst;
    llvm::append_range(nearestFirst, llvm::make_second_range(latest));
    std::ranges::sort(nearestFirst, std::greater(),
                      [](const UsePair &pair) { return pair.first.piece; });

    auto &needs = run_.cores.back().needs;
    std::vector<WorkCounts> &own = needs[indexOf(piece.pipe)];
    WorkCounts counts = own.empty() ? WorkCounts{} : own.back();
    counts[indexOf(piece.pipe)] = piece.number;
    for (const auto &[earlier, later] : nearestFirst) {
      const WorkCounts &inherited = needs[indexOf(earlier.piece->pipe)][earlier.piece->number - 1];
      std::ranges::transform(counts, inherited, counts.begin(), std::ranges::max);
      if (races_.holds(earlier.piece->instruction, piece.instruction))
        addMeeting(earlier, later);
    }
    own.push_back(counts);

    latestOfInstruction_[{piece.instruction, piece.pipe}] = piece.number;
    for (const Access &access : piece.accesses) {
      recent_[access.buffer].push_back({&piece, &access});
      if (access.tile)
        places_[{piece.instruction, *access.tile}].insert(access.region.base);
    }
  }

  llvm::ArrayRef<RegisterId> slotRegistersOf(Use use) const {
    const auto found =
        use.access->tile ? slots_.find({use.piece->instruction, *use.access->tile}) : slots_.end();
    if (found == slots_.end())
      return {};
    return found->second;
  }

  void addMeeting(Use earlier, Use later) {
    const WorkLog::Piece &first = *earlier.piece;
    const WorkLog::Piece &second = *later.piece;
    const auto [entry, isNew] = conflicts_.try_emplace(
        {first.instruction, second.instruction, first.pipe, second.pipe}, run_.conflicts.size());
    if (isNew) {
      Conflict &added = run_.conflicts.emplace_back(
          Conflict{first.instruction, second.instruction, first.pipe, second.pipe});
      for (const RegisterId reg : slotRegistersOf(later))
        if (llvm::is_contained(slotRegistersOf(earlier), reg))
          added.slotRegisters.push_back(reg);
      if (later.access->tile)
        laterTiles_.emplace_back(entry->second, *later.access->tile);
    }
    const uint32_t forLatest = latestOfInstruction_[{first.instruction, first.pipe}];
    // Which rounds meet in GM depends on the sizes, so any of them may.
    run_.conflicts[entry->second].meetings.push_back(
        {run_.cores.size() - 1, first.visitsBefore, second.visitsBefore,
         later.access->buffer.isGm() ? forLatest : first.number, forLatest});
  }

  const RacingLines &races_;
  const OperandSlots &slots_;
  ProbeRun &run_;
  std::map<std::tuple<CodeIndex, CodeIndex, Pipe, Pipe>, size_t> conflicts_;
  std::vector<std::pair<size_t, TileId>> laterTiles_;
  std::map<std::pair<CodeIndex, TileId>, std::set<int64_t>> places_;
  // Of the current core.
  std::map<Buffer, std::vector<Use>> recent_;
  std::map<std::pair<CodeIndex, Pipe>, uint32_t> latestOfInstruction_;
};

} // namespace

llvm::ArrayRef<uint32_t> CoreHistory::visitsAt(SpotId spot) const {
  const auto found = visitsOfSpot.find(spot);
  if (found == visitsOfSpot.end())
    return {};
  return found->second;
}

ProbeRun runProbe(const std::shared_ptr<const Program> &program, const RunOptions &options,
                  const Markers &markers, llvm::function_ref<bool(RegisterId)> isNamed) {
  const OperandSlots slots = namedSlotsOf(program->module(), isNamed);
  std::set<RegisterId> registers;
  for (const std::vector<RegisterId> &ofOperand : llvm::make_second_range(slots))
    registers.insert(ofOperand.begin(), ofOperand.end());
  ProbeRun run{{registers.begin(), registers.end()}};

  WorkLog log(markers, run.slotRegisters);
  Observer *const observer = &log;
  Simulation simulation(program, options, observer);
  simulation.run(observer);

  const RacingLines races(program->module(), simulation.findingsAsMet());
  ConflictFinder finder(races, slots, run);
  for (WorkLog::CoreLog &core : std::move(log).take())
    finder.addCore(std::move(core));
  finder.countSlots();
  return run;
}

} // namespace ptovm
