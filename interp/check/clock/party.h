#pragma once

#include "interp/state/address.h"
#include "isa/table/hardware.h"

namespace ptovm {

/// One execution of an instruction, as a finding shows it.
struct Party {
  CoreId core{};
  Pipe pipe = Pipe::S;
  CodeIndex instruction{};
};

} // namespace ptovm
