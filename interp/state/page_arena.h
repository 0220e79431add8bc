// Host memory for the pages of GM that a program writes.
#pragma once

#include <cstddef>
#include <memory>

namespace ptovm {

/// Most of the time of a simple kernel would go into the host's page faults. So once a program has
/// written many pages, further ones are cut from blocks that the host can map in one step.
class PageArena {
public:
  struct Room {
    std::shared_ptr<std::byte[]> bytes;
    bool isZero = false;
  };

  PageArena() = default;
  /// Snapshots must not cut from one block.
  PageArena(const PageArena & /*other*/) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it takes nothing from the other.
  PageArena &operator=(const PageArena & /*other*/) { return *this; }

  Room allocate(size_t size);

private:
  std::shared_ptr<std::byte[]> block_;
  size_t usedOfBlock_ = 0;
  size_t given_ = 0;
};

} // namespace ptovm
