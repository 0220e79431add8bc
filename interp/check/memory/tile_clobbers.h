// Notices two declared tiles that overlap by mistake: one is written, the other's write then lands
// on part of it, and the first is read as if it were whole.
//
// A tile that lies within another is taken for a view of it, so only tiles that straddle an edge of
// each other count. A program that has none pays nothing.
#pragma once

#include "interp/check/memory/address_maps.h"
#include "interp/check/report/reporter.h"

namespace ptovm {

class TileClobbers {
public:
  void complete(const Reporter &reporter, Party party, const Footprint &footprint);
  void describe(Canon &canon) const;

private:
  struct TileWrite {
    Party party;
    TileId tile{};
    ByteRange slot; ///< Where the declaration puts the slot that was written.
    Region region;
  };
  /// The latest write through one slot.
  struct Contents {
    TileWrite write;
    std::optional<TileWrite> clobber;
  };

  void survey(const Module &module);
  static void read(const Reporter &reporter, Party party, const Access &access,
                   llvm::ArrayRef<Contents> contents);
  void write(const Module &module, Party party, const Access &access);

  size_t surveyedTiles_ = 0;
  uint32_t watchedSpaces_ = 0; ///< A bit for each space in which two tiles straddle.
  BufferMap<Shared<std::vector<Contents>>> buffers_;
};

} // namespace ptovm
