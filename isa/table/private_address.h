// What a pointer to private memory holds, and how `ld` and `st` tell the spaces apart.
#pragma once

#include "isa/support/ids.h"

namespace ptovm {

inline constexpr int64_t maxPrivateBytes = int64_t{1} << 23;
inline constexpr size_t maxPrivates = 32000;

/// No power of two, so that an index with one wrong bit does not reach another object.
inline constexpr int64_t privateSpacing = 2 * maxPrivateBytes + 0x10000;

/// Each object has a wide range to itself, so a stray address does not hit a neighbour.
constexpr int64_t privateAddress(PrivateId id) {
  return (int64_t{1} << 32) + static_cast<int64_t>(indexOf(id)) * privateSpacing;
}

enum class AddressSpace : uint8_t { Ub, Private, Gm };

/// The space that the address lies in or has strayed from. A negative one has strayed from UB.
constexpr AddressSpace spaceOfAddress(int64_t address) {
  if (address < privateAddress({}) - privateSpacing / 2)
    return AddressSpace::Ub;
  return address < int64_t{1} << 39 ? AddressSpace::Private : AddressSpace::Gm;
}

/// For an address in `AddressSpace::Private`. The module may have no such object.
constexpr PrivateId nearestPrivate(int64_t address) {
  return static_cast<PrivateId>((address - privateAddress({}) + privateSpacing / 2) /
                                privateSpacing);
}

static_assert(spaceOfAddress(privateAddress(PrivateId{maxPrivates})) == AddressSpace::Private);

} // namespace ptovm
