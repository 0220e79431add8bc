// One core's data cache, and the writes that it has posted towards GM.
#pragma once

#include "interp/state/address.h"
#include "interp/state/hasher.h"
#include "isa/numeric/scalar.h"

#include <llvm/ADT/DenseMap.h>

#include <array>

namespace ptovm {

using LineBytes = std::array<std::byte, cacheLineBytes>;

struct CacheLine {
  GmAddress address;
  LineBytes bytes{};
  bool dirty = false;
};

class DataCache {
public:
  const CacheLine *find(GmAddress line) const;
  CacheLine *find(GmAddress line);
  CacheLine &insert(const CacheLine &line);
  void erase(GmAddress line);

  /// In no particular order.
  llvm::ArrayRef<CacheLine> lines() const { return lines_; }
  std::vector<GmAddress> sortedAddresses() const;
  /// The line to replace in a full cache. The hardware's policy is not published.
  GmAddress chooseVictim();

  void hash(Hasher &hasher) const;

private:
  std::vector<CacheLine> lines_;
  llvm::DenseMap<int64_t, uint32_t> positions_;
  size_t hand_ = 0;
};

struct PostedWrite {
  enum class Kind : uint8_t { WriteBack, Store, Addend };
  Kind kind = Kind::Store;
  IssueId id{};
  CodeIndex instruction{}; ///< The one that posted it, or at which the core stood.
  GmAddress address;
  Scalar value;      ///< Of a store or an addend.
  LineBytes bytes{}; ///< Of a write-back.
  uint64_t age = 0;  ///< Its place among all that any core has issued.

  int64_t size() const { return kind == Kind::WriteBack ? cacheLineBytes : bytesOf(value.type); }
};

inline constexpr size_t maxPostedWrites = 64;

} // namespace ptovm
