// The machine's state in the user's own words, for findings and the REPL.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// `x[3]` or `x[1, 0:16]`, with `@rank` if there are several: the elements that hold these bytes,
/// or the rows around them if they span several.
std::string describeElements(const Machine &machine, Buffer tensor, ByteRange bytes);
std::string describeElements(const Machine &machine, GmAddress address, int64_t bytes);

/// `vector0`, with `@rank` if there are several.
std::string describeCore(const Machine &machine, CoreId id);

/// `mte2 -> v id 0`.
std::string describeFlag(PipeFlag flag);
/// `cross-core flag 3 (mode 2)`.
std::string describeCrossFlag(CrossFlag flag);

struct Blockage {
  Pipe pipe{};
  CodeIndex instruction{};
  std::string reason; ///< Such as "waits for flag mte2 -> v id 0".
  std::string advice; ///< What would end the wait, for a deadlock.
};

/// What the scalar unit and each pipe of a core wait for. Those that can go on are left out.
std::vector<Blockage> describeBlockages(const Machine &machine, CoreId id);

} // namespace ptovm
