#include "tools/fix/overlap/probe_draft.h"

#include "isa/analysis/control_flow.h"
#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace ptovm {
namespace {

/// Every core and every language has it, and it orders no pipe with another.
constexpr SyncStep markerStep{.kind = SyncStep::Kind::PipeBarrier, .pipe = Pipe::MTE2};
constexpr size_t mostSpots = 1000;

bool isPipeWork(const Instruction &instruction, const Module &module) {
  return queuesWork(instruction.opcode) ||
         (module.pipeOf(instruction) != Pipe::S && !isSyncStep(instruction));
}

/// The uses of macros and the inlined calls that give the pipes work. Any other function of C++ may
/// be one that cannot hold a marker, such as a `constexpr` one.
std::set<LocationId> callsWithWork(const Module &module) {
  std::set<LocationId> calls;
  for (const Instruction &instruction : module.code)
    if (isPipeWork(instruction, module))
      for (const LocationId location : module.sources.chainFrom(instruction.location))
        calls.insert(location);
  return calls;
}

/// Between two such instructions, one spot is as good as another.
std::set<CodeIndex> landmarksOf(const Module &module) {
  std::set<CodeIndex> landmarks;
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    const Edges edges = edgesOf(module, index);
    if (edges.branch)
      landmarks.insert(*edges.branch);
    if (edges.branch || edges.callee || isPipeWork(module.code[index], module))
      landmarks.insert(index);
  }
  return landmarks;
}

/// Code also comes from the end of a section, and from the head of a function of PTO IR.
bool isStatement(const SourceLocation &location) {
  return location.length != 0 && !llvm::StringRef(location.lineText).contains("func.func");
}

// An op of PTO IR that gives no work may be the one that ends its block.
bool mayBeFollowed(const Instruction &instruction, const Module &module) {
  return module.sources.languageAt(instruction.location) == Language::PtoIr
             ? isPipeWork(instruction, module)
             : !leavesBody(instruction);
}

} // namespace

ProbeDraft::ProbeDraft(const Draft &draft, const Module &module,
                       llvm::function_ref<bool(FileId)> mayEdit)
    : marked_(draft), firstMarker_(draft.nextLineId()) {
  const SourceMap &sources = module.sources;
  const std::set<LocationId> calls = callsWithWork(module);
  std::map<LocationId, bool> mayFollow;
  for (const CodeIndex index : landmarksOf(module))
    for (const LocationId id : sources.chainFrom(module.code[index].location)) {
      const SourceLocation &location = sources.locations[id];
      if (isStatement(location) && draft.holds(sources, id) && mayEdit(location.file) &&
          (!location.parent || calls.contains(*location.parent)))
        mayFollow[id] |= mayBeFollowed(module.code[index], module);
    }

  std::set<std::pair<LineId, Insertion::Place>> places;
  for (const auto &[id, isFollowed] : mayFollow) {
    const LineId line = draft.lineAt(sources.locations[id]);
    places.emplace(line, Insertion::Place::Before);
    if (isFollowed)
      places.emplace(line, Insertion::Place::After);
    if (const std::optional<LineId> end = draft.endOfRound(line))
      places.emplace(*end, Insertion::Place::After);
    if (places.size() > mostSpots)
      return;
  }
  const auto marker = spell(markerStep, module, draft.spelling());
  for (const auto &[line, side] : places)
    if (marker && draft.canAddBeside(line)) {
      marked_.add(line, side, *marker);
      spots_.add({line, side});
    }
}

Markers ProbeDraft::markersIn(const Module &module) const {
  Markers markers(module.code.size());
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    const Instruction &instruction = module.code[index];
    if (instruction.opcode != Opcode::PipeBarrier ||
        !marked_.holds(module.sources, instruction.location))
      continue;
    if (const LineId line = marked_.lineAt(module.sources.locations[instruction.location]);
        line >= firstMarker_)
      markers[index] = static_cast<SpotId>(indexOf(line) - indexOf(firstMarker_));
  }
  return markers;
}

} // namespace ptovm
