// What a poll or a returning atomic gains: the order of the writes whose bytes it really read.
//
// A scalar write's clock travels with its bytes, through caches and posted writes into GM. There
// the clocks of one word pile up, which is exact unless its writers race.
#pragma once

#include "interp/check/line_log.h"

#include <map>

namespace ptovm {

class FlagOrigins {
public:
  /// `release` is what a reader of the write gains.
  void write(const event::ScalarAccess &access, const Knowledge &release);
  void fill(CoreId core, GmAddress line);
  void remove(const event::LineRemoved &removal);
  void land(CoreId core, IssueId write);

  /// With `skipsOwn`, a word that only the reader has written gives nothing.
  Knowledge read(const event::ScalarAccess &access, bool skipsOwn) const;
  /// For a DMA read of GM.
  Knowledge read(Buffer buffer, const Region &region) const;
  void describe(Canon &canon) const;

private:
  struct Tag {
    LineMask bytes = 0;
    std::optional<CoreId> soleWriter;
    Knowledge release;
  };
  using Tags = llvm::SmallVector<Tag, 1>;
  using CoreLine = std::pair<CoreId, GmAddress>;
  struct InFlight {
    GmAddress line;
    Tags tags;
  };
  struct State {
    std::map<GmAddress, Tags> memory;
    std::map<CoreLine, Tags> filled; ///< As GM was when the cache copied the line.
    std::map<CoreLine, Tags> dirty;
    std::map<std::pair<CoreId, IssueId>, InFlight> posted;
  };

  static void deposit(Tags &tags, const Tag &tag);

  Shared<State> state_;
};

} // namespace ptovm
