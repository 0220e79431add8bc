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
  int64_t address = 0;
  /// Whether the bytes after the tmp are the program's to leave free. If not, they are not touched.
  bool mayOverrun = false;

  /// No other tile can start inside the last block of the tmp.
  int64_t namedBytes() const {
    return tmp ? roundUpTo(tmp->type.spanBytes(), vectorBlockBytes) : 0;
  }
  int64_t neededBytes() const {
    int64_t bytes = 0;
    for (const ScratchRows &part : use.parts)
      bytes = std::max(bytes, part.end());
    return bytes;
  }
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
    Scratch scratch{row->rule, row->use(call), tmp,
                    tmp ? tmp->address
                        : call.profile.capacity(Space::Vec) - call.profile.reservedVecBytes};
    // A handle is only an address. What follows a tile that ptovm has placed is not what follows
    // it on a card.
    scratch.mayOverrun = !tmp || (!module.unboundedScratch &&
                                  (scratch.use.passesEnd || !module.tiles[tmp->id].address));
    llvm::erase_if(scratch.use.parts,
                   [](const ScratchRows &part) { return part.rows < 1 || part.rowBytes < 1; });
    return scratch;
  }
  return std::nullopt;
}

/// Those inside the tmp bear its name, and the others none.
void forEachScratchWindow(CoreId core, const Scratch &scratch,
                          llvm::function_ref<void(const Window &)> visit) {
  const auto add = [&](const ScratchRows &part, bool isNamed) {
    if (part.rows > 0 && part.rowBytes > 0 && (isNamed || scratch.mayOverrun))
      visit({Buffer(core, Space::Vec), scratch.address + part.offset, ElementType::U8,
             Axis::strided(part.rows, part.pitch), Axis::strided(part.rowBytes, 1),
             isNamed ? std::optional(scratch.tmp->id) : std::nullopt});
  };
  const int64_t size = scratch.namedBytes();
  for (ScratchRows part : scratch.use.parts) {
    if (part.rowBytes >= part.pitch) {
      const int64_t bytes = part.end() - part.offset;
      part = {bytes, 1, bytes, part.offset};
    }
    const auto [rowBytes, rows, pitch, offset] = part;
    const int64_t inside = std::clamp<int64_t>((size - offset - rowBytes + pitch) / pitch, 0, rows);
    add({rowBytes, inside, pitch, offset}, true);
    if (inside == rows)
      continue;
    const int64_t next = offset + inside * pitch;
    const int64_t cut = std::max(next, size);
    add({cut - next, 1, pitch, next}, true);
    add({next + rowBytes - cut, 1, pitch, cut}, false);
    add({rowBytes, rows - inside - 1, pitch, next + pitch}, false);
  }
}

void reportSmallTmp(Execution &execution, const Scratch &scratch, int64_t needed,
                    llvm::StringRef effect) {
  execution.breaks(scratch.rule,
                   formatText("{} needs a tmp of {} bytes, but {} has {}: a card would {}",
                              execution.mnemonic(), needed, execution.nameOf(*scratch.tmp),
                              scratch.namedBytes(), effect));
}

void checkTmpSize(Execution &execution, const Scratch &scratch) {
  const TileValue &tmp = *scratch.tmp;
  const int64_t needed = scratch.neededBytes();
  const ScratchRows *crowded = nullptr;
  for (const ScratchRows &part : scratch.use.parts) {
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
  else if (needed > scratch.namedBytes() &&
           (crowded || (!scratch.mayOverrun && !scratch.use.passesEnd)))
    reportSmallTmp(execution, scratch, crowded ? crowded->rows * crowded->rowBytes : needed,
                   "write past its end");
  else if (crowded)
    execution.breaks(DeviceRule::OverlappingTmpRows,
                     describeCrowding("a card would mix up the rows"),
                     formatText("give {} the shape of the source", execution.nameOf(tmp)));
}

void reportOperandInScratch(Execution &execution, const Scratch &scratch, TileId operand,
                            bool isInTmp) {
  const std::string name = "%" + execution.module.tiles[operand].name;
  if (!scratch.tmp)
    return execution.complain(Code::TileOverlap,
                              formatText("{} lies in the reserved end of vec, which {} overwrites",
                                         name, execution.mnemonic()),
                              formatText("keep {} below byte {}", name, scratch.address));
  if (!isInTmp)
    return reportSmallTmp(execution, scratch, scratch.neededBytes(), "overwrite " + name);
  if (operand == scratch.tmp->id)
    return execution.complain(
        Code::TileOverlap,
        formatText("{} is given twice, but {} overwrites it as a tmp", name, execution.mnemonic()),
        "pass a tmp with bytes of its own");
  const std::string tmp = execution.nameOf(*scratch.tmp);
  execution.complain(
      Code::TileOverlap,
      formatText("{} overlaps {}, but {} overwrites it as a tmp", tmp, name, execution.mnemonic()),
      formatText("give {} bytes of its own", tmp));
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
  if (!scratch || scratch->use.parts.empty())
    return;
  if (scratch->tmp) {
    requirePlaced(execution.module, *scratch->tmp, vectorBlockBytes);
    checkTmpSize(execution, *scratch);
  }
  const size_t operandAccesses = footprint.accesses.size();
  forEachScratchWindow(execution.core(), *scratch,
                       [&](const Window &window) { execution.clobber(window); });
  const llvm::ArrayRef<Access> accesses = footprint.accesses;
  for (const Access &operand : accesses.take_front(operandAccesses))
    for (const Access &own : accesses.drop_front(operandAccesses))
      if (operand.tile && operand.tile != scratch->use.spared && operand.buffer == own.buffer &&
          !operand.region.firstOverlap(own.region).empty())
        return reportOperandInScratch(execution, *scratch, *operand.tile, own.tile.has_value());
}

void recordPass(const Execution &execution, const LibraryCall &call, const InnerStep &pass,
                Footprint &footprint) {
  const auto record = [&](const Window &window, AccessKind kind) {
    for (Region &region : window.regions())
      footprint.passed.push_back(
          {window.buffer, std::move(region), kind, window.type, window.tile});
  };
  for (const AccessKind kind : {AccessKind::Read, AccessKind::Write})
    for (const llvm::StringRef name : llvm::split(isWrite(kind) ? pass.writes : pass.reads, ' ')) {
      if (name == "tmp") {
        if (const std::optional<Scratch> scratch = scratchOf(execution.module, call))
          forEachScratchWindow(execution.core(), *scratch,
                               [&](const Window &window) { record(window, kind); });
      } else if (const TileValue *tile = call.find(name)) {
        for (const Rect rect : rectsOfPass(call, *tile, pass.part))
          if (rect.extent.rows > 0 && rect.extent.cols > 0)
            record(windowOf(*tile, rect), kind);
      }
    }
}

} // namespace ptovm
