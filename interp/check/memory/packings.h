// Notices a cube buffer that is read with another pitch than it was written with.
#pragma once

#include "interp/check/memory/address_maps.h"
#include "interp/check/report/reporter.h"

namespace ptovm {

class Packings {
public:
  void complete(const Reporter &reporter, Party party, const Footprint &footprint);
  void describe(Canon &canon) const;

private:
  struct Written {
    Party party;
    Packing packing;
  };

  static void compare(const Reporter &reporter, Party party, const Packing &read,
                      const Written &written);

  /// The writes of which no byte has been written again.
  BufferMap<Shared<std::vector<Written>>> buffers_;
};

} // namespace ptovm
