// Hash tables with buffers and addresses as their keys.
#pragma once

#include "interp/state/address.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <bit>

namespace ptovm {

/// Files a key as the 64-bit number that it wraps.
template <typename Key>
struct WrappedKeyInfo {
  using Number = llvm::DenseMapInfo<uint64_t>;

  static Key getEmptyKey() { return std::bit_cast<Key>(Number::getEmptyKey()); }
  static Key getTombstoneKey() { return std::bit_cast<Key>(Number::getTombstoneKey()); }
  static unsigned getHashValue(Key key) {
    return Number::getHashValue(std::bit_cast<uint64_t>(key));
  }
  static bool isEqual(Key a, Key b) { return a == b; }
};

template <typename Value>
using BufferMap = llvm::DenseMap<Buffer, Value, WrappedKeyInfo<Buffer>>;
using AddressSet = llvm::DenseSet<GmAddress, WrappedKeyInfo<GmAddress>>;

} // namespace ptovm
