// Gathers from GM and scatters to it.
#pragma once

#include "toolkit.h"

namespace pto {
enum class GatherExec : uint8_t { Scalar, Simt };
} // namespace pto

namespace ptovm_kit {

/// a5 leaves a single element to the scalar unit, if the tile's type says that there is one.
template <pto::Coalesce Mode, typename Tile>
PTOVM_INLINE Operand indexingUnit() {
  return word("on", "- s",
              !onA2A3 && Mode == pto::Coalesce::Elem && Tile::ValidRow == 1 && Tile::ValidCol == 1);
}

template <pto::Coalesce Mode, pto::GatherOOB BadIndex, typename... Operands>
PTOVM_INLINE void issueGather(const Operands &...operands) {
  issue("mgather", operands..., word("coalesce", "- elem", Mode),
        word("oob", "- clamp wrap zero", BadIndex));
}

} // namespace ptovm_kit

namespace pto {

template <Coalesce Mode = Coalesce::Row, GatherOOB BadIndex = GatherOOB::Undefined, typename Dst,
          typename Table, typename Indices, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent MGATHER(Dst &dst, Table &table, Indices &indices, Events &...events) {
  using namespace ptovm_kit;
  TSYNC(events...);
  if constexpr (Dst::Loc != TileType::Mat)
    issueGather<Mode, BadIndex>(dst, table, indices, indexingUnit<Mode, Dst>());
  else if (__ptovm_on_cube())
    issueGather<Mode, BadIndex>(dst, table, indices);
  return {};
}

/// With `GatherExec::Simt` vector core 0 fills the scratch tensor on the card. Here the cube core
/// does so, once that core has signalled.
template <Coalesce Mode, GatherOOB BadIndex = GatherOOB::Undefined,
          GatherExec Executor = GatherExec::Scalar, typename Dst, typename Table, typename Indices,
          typename Scratch, std::enable_if_t<is_global_data_v<Scratch>, int> = 0>
PTOVM_INLINE RecordEvent MGATHER(Dst &dst, Table &table, Indices &indices, Scratch &scratch) {
  using namespace ptovm_kit;
  constexpr int scratchFilled = 2;
  if (__ptovm_on_cube()) {
    if constexpr (Executor == GatherExec::Simt)
      wait_intra_block(PIPE_MTE2, scratchFilled);
    issueGather<Mode, BadIndex>(dst, table, indices, scratch,
                                switchIf("simt", Executor == GatherExec::Simt));
  } else if (Executor == GatherExec::Simt && get_subblockid() == 0) {
    PtoSetWaitFlag<PIPE_V, PIPE_S>();
    dsb(DSB_DDR);
    set_intra_block(PIPE_S, scratchFilled);
  }
  return {};
}

template <Coalesce Mode = Coalesce::Row, ScatterAtomicOp Atomic = ScatterAtomicOp::None,
          ScatterOOB BadIndex = ScatterOOB::Undefined,
          ScatterConflict Conflict = ScatterConflict::Last, typename Table, typename Src,
          typename Indices, typename... Events>
PTOVM_INLINE RecordEvent MSCATTER(Table &table, Src &src, Indices &indices, Events &...events) {
  using namespace ptovm_kit;
  TSYNC(events...);
  issue("mscatter", table, src, indices, word("coalesce", "- elem", Mode),
        word("atomic", "- add max min", Atomic), word("oob", "- skip clamp wrap", BadIndex),
        word("conflict", "- default", Conflict), indexingUnit<Mode, Src>());
  return {};
}

} // namespace pto
