// Which ids of a pipe flag a new set and wait may use.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// The ids that are neither the vendor's nor used inside the program's transfers, lowest first.
std::vector<uint8_t> usableFlagIds(const Module &module, Pipe from, Pipe to);

/// One that is down just before `place`, on every path. An id that the program never names is
/// preferred.
std::optional<uint8_t> freeFlagId(const Module &module, Pipe from, Pipe to, CodeIndex place);

} // namespace ptovm
