// What a core holds on one path through its code, whatever its arguments, block and data are.
#pragma once

#include "interp/state/address.h"
#include "tools/trim/proof/demand.h"

#include <llvm/ADT/Hashing.h>

#include <set>

namespace ptovm::trim {

inline constexpr ByteRange wholeBuffer{0, INT64_MAX};

class KnownValues {
public:
  enum class Kind : uint8_t { Register, TileBegin, TileEnd, PrivateWord, LostObject };
  /// A register; a tile and its slot; or a private object and its word.
  using Key = std::tuple<Kind, size_t, int64_t>;
  /// The values that each has had at one place of the code.
  using History = std::map<Key, std::set<uint64_t>>;

  KnownValues(const Module &module, const AddressReach &reach) : module_(&module), reach_(&reach) {}

  std::optional<int64_t> of(const Value &value) const;
  /// Bytes that hold the whole tile.
  ByteRange bytesOf(const TileRef &tile) const;
  void assign(RegisterId reg, std::optional<int64_t> value);

  /// `isResultWanted` is false if nothing that matters is computed from the result. Returns false
  /// if no right program gets past the instruction with these values.
  bool execute(const Instruction &instruction, bool isResultWanted);
  /// Keeps only what is demanded, and forgets whatever has had more than `mostValues`.
  void reduce(const Demand::Needs &demanded, History &history, size_t mostValues);
  llvm::hash_code hash() const;

private:
  struct Cell {
    uint64_t bits = 0;
    uint64_t unknown = 0; ///< A mask of bits.

    bool operator==(const Cell &) const = default;
  };
  static constexpr Cell unknownCell{0, UINT64_MAX};

  Cell initialCell(const Key &key) const;
  Cell cellAt(const Key &key) const;
  void put(const Key &key, Cell cell);
  /// One, or all if the slot is not known.
  std::pair<int64_t, int64_t> slotsOf(const TileRef &tile) const;
  std::optional<int64_t> addressOf(const Instruction &access) const;
  std::optional<int64_t> compute(const Instruction &instruction) const;
  std::optional<int64_t> load(const Instruction &instruction) const;
  void store(const Instruction &instruction);
  ByteRange bytesBoundBy(const Instruction &instruction, const TileRef &tile) const;
  void bind(const TileRef &tile, ByteRange bytes);

  const Module *module_;
  const AddressReach *reach_;
  std::map<Key, Cell> cells_; ///< Those that differ from their `initialCell`.
};

} // namespace ptovm::trim
