#include "tools/trim/statements.h"

#include "isa/module/sync_steps.h"
#include "tools/trim/proof/cache_proof.h"

namespace ptovm::trim {
namespace {

bool isTrimmable(const Instruction &instruction) {
  using enum Opcode;
  return isSyncStep(instruction) && cleansGm(instruction) &&
         !llvm::is_contained({SetCrossCore, WaitCrossCore, GetBuf, RlsBuf}, instruction.opcode);
}

/// Whether it only computes an operand for its statement. Assembly spells that out, so its own
/// registers may serve the rest of the program too.
bool isAuxiliary(const Module &module, const Instruction &instruction, const AddressReach &reach) {
  const SourceMap &sources = module.sources;
  const bool computes =
      (infoOf(instruction.opcode).instructionClass == InstructionClass::Register &&
       !instruction.has(Trait::SetsMode | Trait::Call | Trait::Return)) ||
      instruction.opcode == Opcode::Addr || instruction.opcode == Opcode::View ||
      (instruction.opcode == Opcode::Ld && reach.isPrivate(instruction));
  return computes && (sources.languageAt(instruction.location) != Language::Assembly ||
                      isInStandardLibrary(sources, instruction.location));
}

/// Finds a location's statement in the draft, which is slow, only once for each place.
class LineFinder {
public:
  LineFinder(const SourceMap &sources, const Draft &draft, llvm::ArrayRef<std::string> paths)
      : sources_(sources), draft_(draft), paths_(paths) {}

  std::optional<LineId> find(LocationId id) {
    const SourceLocation &location = sources_.locations[id];
    const SourceFile &file = sources_.files[location.file];
    const auto *path = llvm::find(paths_, file.path);
    // The places that `.loc` gives are in a file whose text is not at hand.
    if (path == paths_.end() || file.text.empty())
      return std::nullopt;
    const auto [known, isNew] = lines_.try_emplace({location.file, location.line, location.column});
    if (isNew)
      known->second = draft_.lineAt(
          {static_cast<FileId>(path - paths_.begin()), location.line, location.column});
    return known->second;
  }

  /// Only on a line that has been asked about.
  std::optional<LineId> findNearKnown(LocationId id) {
    const SourceLocation &location = sources_.locations[id];
    const auto next = lines_.lower_bound({location.file, location.line, 0});
    return next != lines_.end() && next->first < Place(location.file, location.line + 1, 0)
               ? find(id)
               : std::nullopt;
  }

private:
  using Place = std::tuple<FileId, uint32_t, uint32_t>;

  const SourceMap &sources_;
  const Draft &draft_;
  llvm::ArrayRef<std::string> paths_;
  std::map<Place, LineId> lines_;
};

} // namespace

Statements::Statements(const ModuleProof &proof, const Draft &draft,
                       llvm::ArrayRef<std::string> paths) {
  const Module &module = proof.module();
  const SourceMap &sources = module.sources;
  LineFinder lines(sources, draft, paths);
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    if (!isTrimmable(module.code[index]))
      continue;
    bool isPlain = true;
    std::optional<LocationId> inner;
    for (const LocationId id : sources.chainFrom(module.code[index].location)) {
      if (const std::optional<LocationId> used = std::exchange(inner, id))
        isPlain &= !sources.locations[*used].macro.empty() && proof.leftOut().isPlainWrapper(id) &&
                   sources.languageAt(id) != Language::PtoIr;
      isPlain &= !proof.leftOut().hasHiddenEffects(id);
      const std::optional<LineId> line = lines.find(id);
      if (!line)
        continue;
      const auto [entry, isNew] = statements_.try_emplace(*line, Statement{id});
      Statement &statement = entry->second;
      statement.steps.push_back(index);
      statement.isPinned |= !isPlain || (isNew && !draft.canReplace(*line));
      statement.isShared |= proof.leftOut().isShared(id);
      around_[index].push_back(*line);
    }
  }
  const AddressReach reach(module);
  for (const Instruction &instruction : module.code)
    if (!isTrimmable(instruction) && !isAuxiliary(module, instruction, reach) &&
        instruction.opcode != Opcode::Halt && !instruction.has(Trait::Return))
      for (const LocationId id : sources.chainFrom(instruction.location))
        if (const std::optional<LineId> line = lines.findNearKnown(id);
            line && statements_.contains(*line))
          statements_[*line].isPinned = true;
}

llvm::ArrayRef<CodeIndex> Statements::stepsOf(LineId line) const {
  const auto found = statements_.find(line);
  return found == statements_.end() ? std::nullopt : llvm::ArrayRef(found->second.steps);
}

llvm::ArrayRef<LineId> Statements::around(CodeIndex step) const {
  const auto found = around_.find(step);
  return found == around_.end() ? std::nullopt : llvm::ArrayRef(found->second);
}

} // namespace ptovm::trim
