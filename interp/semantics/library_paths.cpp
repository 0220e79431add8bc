// The function of each row of library_paths.def. It sees only the instructions whose rows name it.
#include "interp/semantics/library_call.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

ElementType sourceTypeOf(const LibraryCall &call) { return call.tile("a").type.element; }

bool convertsWithoutSaturating(const LibraryCall &call, ElementType from, TypeSet to) {
  return sourceTypeOf(call) == from && to.contains(call.tile("d").type.element) &&
         call.find("tmp") && call.instruction.word<Attribute::Saturate>() != Saturation::On;
}

bool isWhollyValid(const TileValue &tile) { return tile.valid == tile.type.shape; }

bool isWithinVec(const LibraryCall &call) {
  return call.tile("d").type.space == Space::Vec && call.tile("a").type.space == Space::Vec;
}

bool isSingleElement(const TileValue &tile) { return tile.valid == Extent{1, 1}; }

bool makesBoxesOnA2A3(const LibraryCall &call, const TileValue &part) {
  return !call.profile.isA5() && part.type.layout == Layout::NZ &&
         call.tile("a").type.layout == Layout::ND;
}

bool isScalarPart(const LibraryCall &call, llvm::StringRef name, llvm::StringRef column) {
  const TileValue *part = call.find(name);
  return part && isWithinVec(call) &&
         (isSingleElement(*part) ||
          (makesBoxesOnA2A3(call, *part) &&
           call.integer(column) % (vectorBlockBytes / elementBytesOf(*part)) != 0));
}

} // namespace

bool spreadsSecondSource(const LibraryCall &call) {
  const Extent whole = call.tile("d").valid;
  const Extent a = call.tile("a").valid;
  if (a == whole)
    return true;
  const Extent b = call.tile("b").valid;
  const bool isThinner =
      call.instruction.has(Trait::RowBroadcast) ? a.cols < b.cols : a.rows < b.rows;
  return b != whole && !isThinner;
}

bool hasTunedReduction(const LibraryCall &call) {
  constexpr Extent tuned[] = {{64, 128}, {32, 256}, {16, 512}, {8, 1024}};
  const TileValue &a = call.tile("a");
  return call.knowsColumns() && a.type.element == ElementType::F32 &&
         call.tile("d").type.layout == Layout::DN && a.valid == a.type.pitch &&
         llvm::is_contained(tuned, a.valid);
}

int64_t transposedRowsOf(const TileValue &source) { return elementBytesOf(source) == 1 ? 32 : 16; }

bool isWidenedPart(const LibraryCall &call, llvm::StringRef part, llvm::StringRef column) {
  const TileValue *tile = call.find(part);
  return tile && isWithinVec(call) && makesBoxesOnA2A3(call, *tile) &&
         bitsOf(tile->type.element) == 8 && tile->valid.cols % 2 != 0 &&
         !isScalarPart(call, part, column);
}

bool takesAlways(const LibraryCall & /*call*/) { return true; }
bool takesIntegers(const LibraryCall &call) { return isInteger(sourceTypeOf(call)); }
bool takesFloats(const LibraryCall &call) { return !takesIntegers(call); }
bool takesWithTmp(const LibraryCall &call) { return call.find("tmp") != nullptr; }
bool takesInVec(const LibraryCall &call) { return isWithinVec(call); }

bool takesAskedOnScalar(const LibraryCall &call) {
  return call.instruction.word<Attribute::RunsOn>() == Pipe::S;
}

bool takesNarrowIntegers(const LibraryCall &call) {
  return takesIntegers(call) && bitsOf(sourceTypeOf(call)) <= 32;
}

bool takesDividesInPlace(const LibraryCall &call) {
  return call.instruction.form == 0 && call.tile("d").address == call.tile("a").address;
}

bool takesNotEqual(const LibraryCall &call) {
  return call.instruction.word<Attribute::Compare>() == Comparison::Ne;
}

bool takesScalarInTile(const LibraryCall &call) { return call.find("s") != nullptr; }

bool takesNotEqualToTile(const LibraryCall &call) {
  return takesNotEqual(call) && takesScalarInTile(call);
}

bool takesIntegerToHalf(const LibraryCall &call) {
  return sourceTypeOf(call) == ElementType::I32 && call.tile("d").type.element == ElementType::F16;
}

bool takesWrapsFloat(const LibraryCall &call) {
  return convertsWithoutSaturating(call, ElementType::F32, ElementType::I16);
}

bool takesWrapsHalf(const LibraryCall &call) {
  return convertsWithoutSaturating(call, ElementType::F16,
                                   TypeSet(ElementType::I8) | ElementType::I16);
}

bool takesLongRows(const LibraryCall &call) {
  return validRowBytesOf(call.tile("a")) > vectorRepeatBytes;
}

bool takesLongFloatRows(const LibraryCall &call) {
  return takesFloats(call) && takesLongRows(call);
}

bool takesIndexOnly(const LibraryCall &call) { return !call.find("dval"); }

bool takesTwoColumns(const LibraryCall &call) {
  return call.tile("dval").type.shape.cols == 1 && call.tile("didx").type.shape.cols == 1;
}

bool takesSingleRowWithoutTmp(const LibraryCall &call) {
  return call.tile("a").valid.rows == 1 && !takesWithTmp(call);
}

bool takesSumsAsTree(const LibraryCall &call) {
  return call.instruction.has(Attribute::Binary) && call.tile("a").valid.rows > 1;
}

bool takesFillsBlocks(const LibraryCall &call) {
  const TileValue &d = call.tile("d");
  const TileValue &a = call.tile("a");
  const int64_t rows = d.type.shape.rows;
  return call.knowsColumns() && (elementBytesOf(a) == 2 || elementBytesOf(a) == 4) &&
         isWhollyValid(d) && isWhollyValid(a) && validRowBytesOf(d) == vectorBlockBytes &&
         a.type.shape == (a.type.layout == Layout::ND ? Extent{1, rows} : Extent{rows, 1});
}

bool takesColumnInA(const LibraryCall &call) {
  return !spreadsSecondSource(call) && call.tile("a").type.layout == Layout::DN;
}

bool takesColumnInB(const LibraryCall &call) {
  return spreadsSecondSource(call) && call.tile("b").type.layout == Layout::DN;
}

bool takesSpreadsColumn(const LibraryCall &call) {
  return takesColumnInA(call) || takesColumnInB(call);
}

bool takesNarrowerA(const LibraryCall &call) {
  return call.tile("a").valid.cols < call.tile("b").valid.cols;
}

bool takesNarrowerB(const LibraryCall &call) {
  return call.tile("b").valid.cols < call.tile("a").valid.cols;
}

bool takesOneSourceEmpty(const LibraryCall &call) {
  return call.tile("a").valid.empty() || call.tile("b").valid.empty();
}

bool takesOnlyRowsDiffer(const LibraryCall &call) {
  const Extent a = call.tile("a").valid;
  const Extent b = call.tile("b").valid;
  return a.cols == b.cols && a.rows != b.rows;
}

bool takesByIndex(const LibraryCall &call) { return call.find("idx") != nullptr; }

bool takesByIndexOfHalves(const LibraryCall &call) {
  return takesByIndex(call) && bitsOf(sourceTypeOf(call)) == 16;
}

bool takesByComparison(const LibraryCall &call) { return call.find("k") != nullptr; }

bool takesKeepsAll(const LibraryCall &call) {
  return !takesByIndex(call) && call.instruction.word<Attribute::Pattern>().value_or(
                                    MaskPattern::P1111) == MaskPattern::P1111;
}

bool takesAlongColumns(const LibraryCall &call) {
  return call.instruction.word<Attribute::Along>() == PatternAxis::Col;
}

bool takesShortRun(const LibraryCall &call) { return call.tile("a").valid.cols % 32 != 0; }
bool takesMergesTiles(const LibraryCall &call) { return call.find("a0") != nullptr; }

bool takesStopsEarly(const LibraryCall &call) {
  return takesMergesTiles(call) && call.instruction.has(Attribute::Exhausted);
}

bool takesDescendsWithTmp(const LibraryCall &call) {
  return call.instruction.has(Attribute::Descending) && takesWithTmp(call);
}

bool takesRaggedTranspose(const LibraryCall &call) {
  const TileType &d = call.tile("d").type;
  const int64_t pitch = d.layout == Layout::ND ? d.pitch.cols : 1;
  return takesAskedOnScalar(call) || pitch % transposedRowsOf(call.tile("a")) != 0 ||
         call.tile("a").type.layout != Layout::ND;
}

bool takesByLengths(const LibraryCall &call) { return call.find("aidx") != nullptr; }

bool takesRaggedJoin(const LibraryCall &call) {
  return validRowBytesOf(call.tile("a")) % vectorBlockBytes != 0;
}

bool takesRepadsBytes(const LibraryCall &call) {
  return isWithinVec(call) && bitsOf(sourceTypeOf(call)) == 8 &&
         call.tile("d").type.pad != call.tile("a").type.pad;
}

bool takesExtractsByScalar(const LibraryCall &call) {
  return takesFirstByScalar(call) && (!call.find("d1") || takesSecondByScalar(call));
}

bool takesFirstByScalar(const LibraryCall &call) { return isScalarPart(call, "d", "col"); }
bool takesSecondByScalar(const LibraryCall &call) { return isScalarPart(call, "d1", "col1"); }

bool takesWidensBytes(const LibraryCall &call) {
  return isWidenedPart(call, "d", "col") || isWidenedPart(call, "d1", "col1");
}

bool takesInsertsByScalar(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  return isWithinVec(call) && isSingleElement(a) &&
         (!call.profile.isA5() || a.type.layout == Layout::ND);
}

bool takesRepacksRowScales(const LibraryCall &call) {
  const TileType &d = call.tile("d").type;
  return d.layout == Layout::ZZ && bitsOf(d.element) == 8 &&
         call.instruction.word<Attribute::ScaleAxis>() != ScaleGroups::Rows;
}

} // namespace ptovm
