// What a poll or a returning atomic gains: the order of the writes whose bytes it really read.
//
// A scalar write's clock travels with its bytes, through caches and posted writes into GM. There
// the clocks of one word pile up, which is exact unless its writers race.
#pragma once

#include "interp/check/memory/line_log.h"

#include <map>

namespace ptovm {

class WriteOrigins {
public:
  /// `release` is what a reader of the write gains.
  void write(const event::ScalarAccess &access, Stamp issue, const Knowledge &release);
  void fill(CoreId core, GmAddress line);
  void remove(const event::LineRemoved &removal);
  void land(CoreId core, IssueId write);

  /// `relier` is the clock of a reader that takes the value as it comes. It gains nothing from a
  /// word that only it has written, or from a plain store that it knows to have been issued.
  Knowledge read(const event::ScalarAccess &access, const Clock *relier) const;
  /// For a DMA read of GM.
  Knowledge read(Buffer buffer, const Region &region) const;
  int64_t heldBytes() const;
  void describe(Canon &canon) const;

private:
  struct Tag {
    LineMask bytes = 0;
    std::optional<CoreId> soleWriter;
    std::optional<Stamp> store; ///< The issue of the latest write, unless that was atomic.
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
