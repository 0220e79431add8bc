// The types of PTO IR, in all their spellings.
#pragma once

#include "isa/module/tile_type.h"

#include <llvm/ADT/StringMap.h>

#include <deque>
#include <vector>

namespace ptovm::ir {

/// An extent written `?`.
inline constexpr int64_t dynamicExtent = -1;

struct Type {
  enum class Kind : uint8_t {
    Scalar,
    Pointer,
    View, ///< A tensor view, a partition of one, or a memref.
    Tile,
    MultiTile,
    Array, ///< A local array, an array of event ids, or a vector.
    Struct,
    Opaque, ///< A pipe, a session or a context.
  };
  Kind kind = Kind::Scalar;
  ElementType element = ElementType::I64;
  bool isBool = false;        ///< `i1`, held as 0 or 1.
  std::vector<int64_t> shape; ///< Of a 4-bit type, counts pairs.
  std::optional<Space> space; ///< Empty for GM.
  Extent valid;
  Layout layout = Layout::ND;
  int64_t fractalBytes = 512;
  PadKind pad = PadKind::Null;
  Compaction compaction = Compaction::Null;
  uint32_t count = 1;
  std::vector<Type> members;
  // How it was spelled, which matters only to the vendor's assembler.
  bool isIndex = false;
  bool isPair = false;      ///< Two packed floats, held as their bits.
  bool isPlainE4M3 = false; ///< `f8E4M3`, which is run as `f8E4M3FN`.
  bool isWholeView = false; ///< A `tensor_view`.
  bool isMemref = false;

  bool operator==(const Type &) const = default;
};

/// How a tile orders its boxes (`blayout`) and the elements of one (`slayout`).
struct BoxOrder {
  bool boxesByColumn = false;
  size_t inside = 0; ///< Not boxed, by rows, by columns.

  Layout layout() const {
    constexpr Layout layouts[2][3] = {{Layout::ND, Layout::ZZ, Layout::ZN},
                                      {Layout::DN, Layout::NZ, Layout::NN}};
    return layouts[boxesByColumn ? 1 : 0][inside];
  }
};

/// Parses each spelling once: a kernel repeats a few long types hundreds of times.
class TypeTable {
public:
  /// `text` is one whole type inside the source. Throws an `Error`.
  const Type &get(llvm::StringRef text);
  /// `type` comes from `get`.
  void defineAlias(llvm::StringRef name, const Type &type) { bySpelling_[name] = &type; }

private:
  std::deque<Type> types_;
  llvm::StringMap<const Type *> bySpelling_;
  size_t copiedMembers_ = 0; ///< Out of aliases, into the types that name them.
};

/// Such as `i8` or `index`.
std::optional<Type> findScalarType(llvm::StringRef name);

/// Whether a bare word starts a type, as `index` and `memref<...>` do.
bool isBuiltinType(llvm::StringRef word);

/// Also knows the micro-op level's names, such as `ub` and `l0a`.
std::optional<Space> findSpace(llvm::StringRef name);

} // namespace ptovm::ir
