// Which registers choose the slot that a tile operand lies in.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

class SlotRegisters {
public:
  explicit SlotRegisters(const Module &module);

  /// Each of them alone decides where the instruction's tile lies. The nearest comes first, as
  /// `slot` does before `i` after `slot = i % 2`.
  std::vector<RegisterId> of(CodeIndex instruction, TileId tile) const;

private:
  std::optional<RegisterId> placerOf(CodeIndex instruction, TileId tile) const;

  struct Definition {
    size_t count = 0;
    std::vector<RegisterId> inputs; ///< Of the last one.
    /// It has one value for the whole run of a core.
    bool isFixed = true;
  };

  const Module &module_;
  IdVector<RegisterId, Definition> definitions_;
};

} // namespace ptovm
