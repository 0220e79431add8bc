// Which bytes nothing has written yet. A copy carries the mark along; computing with it is
// reported, and so is leaving it in a result.
#pragma once

#include "interp/check/memory/address_maps.h"
#include "interp/check/report/reporter.h"

#include <map>

namespace ptovm {

class Definedness {
public:
  /// Before the run: the parts of an input that nothing has written, in ascending order.
  void inherit(Buffer tensor, llvm::ArrayRef<ByteRange> unwritten);
  /// Those of a tensor now, for the next program to inherit.
  std::vector<ByteRange> unwrittenPartsOf(const Machine &machine, Buffer tensor) const;
  /// Whether some of a tensor was unwritten when the run began.
  bool beganUnwritten(const Machine &machine, Buffer tensor) const;

  void complete(const Reporter &reporter, Party party, const Footprint &footprint);
  void access(const Reporter &reporter, const event::ScalarAccess &access);
  bool lastAccessWasFirstWrite() const { return lastAccessWasFirstWrite_; }
  int64_t heldBytes() const;
  void describe(Canon &canon) const;
  /// The finding, if a part of GM that the user looks at has such bytes. `use` says how, as "saved"
  /// does.
  std::optional<Diagnostic> checkResult(const Machine &machine, Buffer buffer, const Region &region,
                                        llvm::StringRef use) const;
  /// The same for a whole tensor, of which only the bytes that the run has stored count.
  std::optional<Diagnostic> checkStored(const Machine &machine, Buffer tensor,
                                        llvm::StringRef use) const;

private:
  /// How undefined bytes came to be where they are. Null for those that were always there.
  struct Trail {
    Party party;
    std::optional<Buffer> source; ///< Empty if the instruction left garbage.
    ByteRange sourceBytes;
    std::optional<TileId> sourceTile;
    std::shared_ptr<const Trail> before;
    unsigned depth = 1;
    bool spoils = false; ///< Scratch that no tile names has replaced the program's data.
    bool followsResult = false;
  };
  struct Hole {
    int64_t end = 0;
    std::shared_ptr<const Trail> trail;
  };
  /// By their first bytes.
  using Holes = std::map<int64_t, Hole>;
  struct Mark {
    Buffer buffer;
    ByteRange bytes;
    std::shared_ptr<const Trail> trail;
  };

  /// Null if the buffer has none.
  const Holes *holesOf(const Machine &machine, Buffer buffer);
  static Holes::const_iterator firstHoleIn(const Holes &holes, ByteRange bytes);
  static Holes::const_iterator firstHoleIn(const Holes &holes, const Region &region);
  static void addSites(const Machine &machine, const Trail *trail, Diagnostic &finding);
  static void fill(Holes &holes, ByteRange bytes);
  /// Returns whether any of it was unwritten.
  bool define(const Machine &machine, Buffer buffer, const Region &region);
  void undefine(const Machine &machine, const Mark &mark);
  void require(const Reporter &reporter, Party party, Buffer buffer, const Region &region,
               std::optional<TileId> tile);
  void spoil(const Machine &machine, Party party, const Access &access);
  /// Returns whether the region has such bytes.
  bool reportSpoilt(const Reporter &reporter, Party party, Buffer buffer, const Region &region,
                    std::optional<TileId> tile);
  static void reportStoredOverrun(const Reporter &reporter, Party party, const Mark &mark);
  void carry(const Machine &machine, Party party, const Copy &copy, std::vector<Mark> &marks);

  BufferMap<Shared<Holes>> buffers_; ///< Without an entry, a buffer is as it began.
  std::vector<Buffer> inherited_;
  bool lastAccessWasFirstWrite_ = false;
  bool hasSpoilt_ = false;
};

} // namespace ptovm
