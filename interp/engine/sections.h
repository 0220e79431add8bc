// Which cores a kernel has, and which of its sections each of them runs.
#pragma once

#include "isa/module/module.h"

#include <algorithm>

namespace ptovm {

inline constexpr std::array allCoreKinds{CoreKind::Vector, CoreKind::Cube, CoreKind::Unified};

inline uint32_t coresPerBlock(const Kernel &kernel, CoreKind kind) {
  if (!kernel.runsOn(kind))
    return 0;
  return kind == CoreKind::Vector && kernel.runsOn(CoreKind::Cube) ? kernel.subs : 1;
}

/// The first that matches the core, or null.
inline const Section *sectionFor(const Kernel &kernel, CoreKind kind, RankId rank, uint32_t block,
                                 uint32_t sub) {
  const auto found = std::ranges::find_if(kernel.sections, [&](const Section &section) {
    return section.kind == kind && section.rank.value_or(rank) == rank &&
           section.block.value_or(block) == block && section.sub.value_or(sub) == sub;
  });
  return found == kernel.sections.end() ? nullptr : &*found;
}

} // namespace ptovm
