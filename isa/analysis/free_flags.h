// Which ids of a pipe flag a new set and wait may use.
#pragma once

#include "isa/module/module.h"

#include <map>
#include <memory>

namespace ptovm {

/// The ids that are neither the vendor's nor used inside the program's instructions, lowest first.
std::vector<uint8_t> usableFlagIds(const Module &module, Pipe from, Pipe to);
/// Those of them that the program never names. None if a register holds an id.
std::vector<uint8_t> unnamedFlagIds(const Module &module, Pipe from, Pipe to);

/// Follows the flags between two pipes only once, however many places are asked about. It serves
/// one module, which may grow.
class FreeFlags {
public:
  /// One that is down just before `place`, on every path. An id that the program never names is
  /// preferred.
  std::optional<uint8_t> idAt(const Module &module, Pipe from, Pipe to, CodeIndex place);

private:
  /// For each instruction, a bit for each id that is down before it.
  using IdsDown = IdVector<CodeIndex, unsigned>;

  struct Known {
    size_t codeSize = 0;
    std::vector<uint8_t> usable;
    std::vector<uint8_t> unnamed;
    std::shared_ptr<const IdsDown> down; ///< Only if no id is unnamed.
  };

  std::map<std::pair<Pipe, Pipe>, Known> known_;
};

} // namespace ptovm
