// An instruction with its operands, as the vendor's library sees it when it chooses a path.
#pragma once

#include "interp/state/pipe_op.h"
#include "isa/module/module.h"
#include "isa/table/inner_sync.h"

namespace ptovm {

/// What one step of the vector pipe handles, and the unit of its addresses.
inline constexpr int64_t vectorRepeatBytes = 256;
inline constexpr int64_t vectorBlockBytes = 32;
/// Of a2a3's 8-bit counts of repeats, and of blocks from one repeat to the next.
inline constexpr int64_t maxRepeatField = 255;

class LibraryCall {
public:
  LibraryCall(const Profile &profile, const Work &work)
      : profile(profile), instruction(*work.instruction), operands(work.operands) {}

  const Profile &profile;
  const Instruction &instruction;
  const llvm::ArrayRef<OperandValue> operands;

  // Operands, by their name in the instruction's form.
  /// Null unless it is given, and is a tile.
  const TileValue *find(llvm::StringRef name) const;
  const TileValue &tile(llvm::StringRef name) const { return *find(name); }
  int64_t integer(llvm::StringRef name) const;
  llvm::ArrayRef<Scalar> list(llvm::StringRef name) const;

  /// Whether the tiles' types state their valid columns, as the library's shortcuts need.
  bool knowsColumns() const {
    return instruction.word<Attribute::Columns>() != ColumnsKnown::Dynamic;
  }
  bool takes(LibraryPath path) const;
  /// The library's loops do not run at all if the first tile has no valid element.
  bool isEmpty() const;
  /// Null if the library neither synchronises here nor leaves work to the scalar unit.
  const SyncRow *syncRow() const;

private:
  const OperandValue *operandNamed(llvm::StringRef name) const;
};

inline int64_t elementBytesOf(const TileValue &tile) { return bytesOf(tile.type.element); }
inline int64_t validRowBytesOf(const TileValue &tile) {
  return bytesOf(tile.type.element, tile.valid.cols);
}

/// Whether a broadcast of two sources is meant to spread `b` rather than `a`.
bool spreadsSecondSource(const LibraryCall &call);
/// Whether a row reduction has one of the four shapes for which a2a3 has a sequence of its own.
bool hasTunedReduction(const LibraryCall &call);
/// A transpose moves this many rows of its source at a time.
int64_t transposedRowsOf(const TileValue &source);
/// Whether a2a3's `textract` converts this part to f16 and back, having no other way to copy it.
bool isWidenedPart(const LibraryCall &call, llvm::StringRef part, llvm::StringRef column);

#define PATH(id, phrase) bool takes##id(const LibraryCall &call);
#include "isa/table/library_paths.def"

} // namespace ptovm
