// What each product has: buffer sizes, queue depths and optional instructions.
#pragma once

#include "isa/numeric/element_type.h"
#include "isa/table/hardware.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <string>

namespace ptovm {

/// The vendor's architecture numbers, which bytecode stores.
enum class Arch : uint16_t {
  A2A3 = 2201,
  A5 = 3510,
  Atlas200I = 3002,
  Atlas310P = 2002,
  Atlas910 = 1001,
  KirinX90 = 3003,
  Kirin9030 = 3113,
};

enum class Feature : uint8_t {
  Base, ///< Every profile has it.
  Dcci,
  DcciTarget,
  Dci, ///< Also `dcci.atomic`.
  Preload,
  Dsb,
  Bypass,
  BypassWindow, ///< A bypass store lands only when `address mod 128 < 32`.
  StoreAtomic,
  ReturningAtomic,
  BufferMutex,
  CrossCore,
  IntraBlock, ///< Cross-core mode 4, and waits that hold only the pipe they name.
  SyncAll,
  Fixpipe,
  Comm,
  OrderedVector, ///< The hardware orders the vector pipe.
  CubeMte3,
  A5Tiles, ///< a5's tile instructions, routes and numerics, which Kirin shares.
};

/// Sets of the vendor's tile libraries. The coupled profiles are taken to have a2a3's.
enum class Libraries : uint8_t {
  A2A3 = 1,
  A5Only = 2,
  Kirin = 4,
  A5 = A5Only | Kirin, ///< Kirin's library is a5's, but for a few instructions.
  Every = A2A3 | A5,
};

constexpr Libraries operator|(Libraries left, Libraries right) {
  return static_cast<Libraries>(indexOf(left) | indexOf(right));
}

struct Profile {
  Arch arch;
  llvm::StringLiteral name;
  llvm::StringLiteral product;
  std::array<int64_t, spaceCount> capacities; ///< Zero for a buffer that is absent.
  int64_t reservedVecBytes;                   ///< At the end of UB; default placement avoids it.
  int64_t cubeCacheBytes;
  int64_t vectorCacheBytes;
  uint8_t flagIds;
  uint32_t features;
  uint32_t coupledCores = 0; ///< The physical cores of a profile without cards, if published.

  bool has(Feature feature) const { return (features >> indexOf(feature) & 1) != 0; }
  bool isA5() const { return has(Feature::A5Tiles); }
  bool isKirin() const { return library() == Libraries::Kirin; }
  Libraries library() const;
  bool follows(Libraries any) const { return (indexOf(library()) & indexOf(any)) != 0; }
  bool hasPipe(CoreKind kind, Pipe pipe) const;
  int64_t capacity(Space space) const { return capacities[indexOf(space)]; }
  size_t cacheLines(CoreKind kind) const;
  size_t queueDepth(CoreKind kind, Pipe pipe) const;
  /// The types that a tensor or a tile may have.
  TypeSet storageTypes() const;
};

llvm::ArrayRef<Profile> allProfiles();
const Profile &profileOf(Arch arch);
std::string profileNames(llvm::StringRef separator);

/// The alignment of a tile's address in its buffer.
int64_t alignmentOf(Space space);

/// The end of a message that names the profiles which have something; empty if none has it.
std::string adviseProfiles(llvm::function_ref<bool(const Profile &)> hasIt);

} // namespace ptovm
