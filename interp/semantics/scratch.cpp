#include "interp/semantics/scratch.h"

#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"
#include "isa/table/rows_by_opcode.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

struct ScratchRule {
  DeviceRule rule;
  LibraryPath path;
  ScratchUse (*use)(const LibraryCall &);
};

constexpr ScratchRule scratchRules[] = {
#define SCRATCH(id, opcodes, libraries, path, ...) {DeviceRule::id, LibraryPath::path, scratch##id},
#include "isa/table/device_rules.def"
};

/// Where the scratch bytes of one executed instruction lie.
struct Scratch {
  DeviceRule rule;
  ScratchUse use;
  const TileValue *tmp; ///< Null for the reserved end of vec.
  ByteRange room;       ///< What lies outside it is not recorded.
};

/// The vendor's assembler supplies a tmp wherever it also chooses the addresses.
bool fallsBackOnReservedVec(const Module &module, const Instruction &instruction) {
  return !module.unboundedScratch && module.profile().reservedVecBytes > 0 &&
         (instruction.has(Trait::RowBroadcast) || instruction.opcode == Opcode::TExtract);
}

std::optional<Scratch> scratchOf(const Module &module, const LibraryCall &call) {
  static const RowsByOpcode<ScratchRule> rules(
      scratchRules, [](const ScratchRule &row) { return infoOf(row.rule).opcodes; });
  for (const ScratchRule *row : rules[call.instruction.opcode]) {
    if (!infoOf(row->rule).holdsOn(call.profile))
      continue;
    const TileValue *tmp = call.find("tmp");
    if ((!tmp && !fallsBackOnReservedVec(module, call.instruction)) || call.isEmpty())
      return std::nullopt;
    if (!call.takes(row->path))
      continue;
    const int64_t end = call.profile.capacity(Space::Vec);
    Scratch scratch{row->rule, row->use(call), tmp,
                    tmp ? tmp->span() : ByteRange{end - call.profile.reservedVecBytes, end}};
    // What follows a tile that ptovm has placed need not follow it on a card.
    if (scratch.use.passesEnd && !module.unboundedScratch)
      scratch.room.end = INT64_MAX;
    llvm::erase_if(scratch.use.parts,
                   [](const ScratchRows &part) { return part.rows < 1 || part.rowBytes < 1; });
    return scratch;
  }
  return std::nullopt;
}

Window windowOfScratch(const Execution &execution, const Scratch &scratch, ScratchRows part) {
  if (part.rowBytes >= part.pitch || part.end() > scratch.room.size())
    part = {.rowBytes = std::min(part.end(), scratch.room.size()) - part.offset,
            .offset = part.offset};
  const bool isInTmp = scratch.tmp && part.offset < scratch.tmp->type.spanBytes();
  return {Buffer(execution.core(), Space::Vec),
          scratch.room.begin + part.offset,
          ElementType::U8,
          Axis::strided(part.rows, part.pitch),
          Axis::strided(std::max<int64_t>(part.rowBytes, 0), 1),
          isInTmp ? std::optional(scratch.tmp->id) : std::nullopt};
}

void checkTmpSize(Execution &execution, const Scratch &scratch) {
  const TileValue &tmp = *scratch.tmp;
  int64_t needed = 0;
  const ScratchRows *crowded = nullptr;
  for (const ScratchRows &part : scratch.use.parts) {
    needed = std::max(needed, part.end());
    if (part.rowBytes > part.pitch && (part.rows > 1 || scratch.use.givesUpIfNarrow))
      crowded = &part;
  }
  const auto describeCrowding = [&](llvm::StringRef effect) {
    return formatText("{} needs {} bytes in each row of its tmp, but those of {} have {}: {}",
                      execution.mnemonic(), crowded->rowBytes, execution.nameOf(tmp),
                      crowded->pitch, effect);
  };
  if (crowded && scratch.use.givesUpIfNarrow)
    execution.breaks(DeviceRule::NarrowRowsTmp,
                     describeCrowding("a card would return without a result"),
                     formatText("give {} the shape of the source", execution.nameOf(tmp)));
  else if (needed > tmp.type.spanBytes() && !scratch.use.passesEnd)
    execution.breaks(scratch.rule,
                     formatText("{} needs a tmp of {} bytes, but {} has {}", execution.mnemonic(),
                                crowded ? crowded->rows * crowded->rowBytes : needed,
                                execution.nameOf(tmp), tmp.type.spanBytes()),
                     "a card would write past its end. " + infoOf(scratch.rule).statement());
  else if (crowded)
    execution.breaks(DeviceRule::OverlappingTmpRows,
                     describeCrowding("a card would mix up the rows"),
                     formatText("give {} the shape of the source", execution.nameOf(tmp)));
}

void reportOperandInScratch(Execution &execution, const Scratch &scratch, TileId operand) {
  const std::string name = "%" + execution.module.tiles[operand].name;
  if (!scratch.tmp)
    return execution.complain(
        Code::TileOverlap,
        formatText("{} lies in the reserved end of vec, which {} overwrites", name,
                   execution.mnemonic()),
        formatText("keep {} below byte {}", name, scratch.room.begin));
  const std::string tmp = execution.nameOf(*scratch.tmp);
  execution.complain(
      Code::TileOverlap,
      formatText("{} overlaps {}, but {} overwrites it as a tmp", tmp, name, execution.mnemonic()),
      scratch.use.passesEnd ? "leave room after it. " + infoOf(scratch.rule).statement()
                            : formatText("give {} bytes of its own", tmp));
}

llvm::SmallVector<Rect, 2> rectsOfPass(const LibraryCall &call, const TileValue &tile,
                                       PassPart part) {
  const auto [rows, cols] = tile.valid;
  if (part == PassPart::Valid || tile.valid.empty())
    return {{tile.valid}};
  if (part != PassPart::Padding)
    return {{{1, cols}, part == PassPart::FirstRow ? 0 : rows - 1, 0}};
  const Extent filled = call.tile("a").valid;
  const int64_t width = tile.type.shape.cols;
  const int64_t start = roundUpTo(filled.cols, vectorBlockBytes / elementBytesOf(tile));
  return {{{filled.rows - 1, width - start}, 1, start},
          {{rows - filled.rows, width}, filled.rows, 0}};
}

} // namespace

int64_t tmpPitchOf(const LibraryCall &call) {
  const TileValue *tmp = call.find("tmp");
  return tmp ? bytesOf(tmp->type.element, tmp->type.pitch.cols) : 0;
}

void useScratch(Execution &execution, const LibraryCall &call, const Footprint &footprint) {
  const std::optional<Scratch> scratch = scratchOf(execution.module, call);
  if (!scratch)
    return;
  if (scratch->tmp)
    checkTmpSize(execution, *scratch);
  const size_t operandAccesses = footprint.accesses.size();
  for (const ScratchRows &part : scratch->use.parts)
    if (const Window window = windowOfScratch(execution, *scratch, part); window.cols.count > 0)
      execution.clobber(window);
  const llvm::ArrayRef<Access> accesses = footprint.accesses;
  for (const Access &operand : accesses.take_front(operandAccesses))
    for (const Access &own : accesses.drop_front(operandAccesses))
      if (operand.tile && operand.buffer == own.buffer &&
          !operand.region.firstOverlap(own.region).empty())
        return reportOperandInScratch(execution, *scratch, *operand.tile);
}

void recordPass(const Execution &execution, const LibraryCall &call, const InnerStep &pass,
                Footprint &footprint) {
  const auto record = [&](const Window &window, AccessKind kind) {
    if (window.rows.count > 0 && window.cols.count > 0)
      for (Region &region : window.regions())
        footprint.passed.push_back(
            {window.buffer, std::move(region), kind, window.type, window.tile});
  };
  for (const auto &[names, kind] :
       {std::pair{pass.reads, AccessKind::Read}, {pass.writes, AccessKind::Write}})
    for (const llvm::StringRef name : llvm::split(names, ' ')) {
      if (name == "tmp") {
        if (const std::optional<Scratch> scratch = scratchOf(execution.module, call))
          for (const ScratchRows &part : scratch->use.parts)
            record(windowOfScratch(execution, *scratch, part), kind);
      } else if (const TileValue *tile = call.find(name)) {
        for (const Rect rect : rectsOfPass(call, *tile, pass.part))
          if (rect.extent.rows > 0 && rect.extent.cols > 0)
            record(windowOf(*tile, rect), kind);
      }
    }
}

} // namespace ptovm
