// Gathers from GM and scatters to it, with the flags that the vendor's library has inside them.
#pragma once

#include "toolkit.h"

namespace pto {
enum class GatherExec : uint8_t { Scalar, Simt };
} // namespace pto

namespace ptovm_kit {

template <pipe_t From, pipe_t... To>
PTOVM_INLINE void handOverTo() {
  (pto::PtoSetWaitFlag<From, To>(), ...);
}

template <pipe_t... From>
PTOVM_INLINE void holdScalarFor() {
  (pto::PtoSetWaitFlag<From, PIPE_S>(), ...);
}

/// a5 leaves a single element to the scalar unit, between two flags.
template <pto::Coalesce Mode, typename Tile>
inline constexpr bool isSingleElement =
    Mode == pto::Coalesce::Elem && Tile::ValidRow == 1 && Tile::ValidCol == 1;

/// On a2a3 the scalar unit walks the indices, where the machine uses pipe v. So it waits for v.
template <pto::Coalesce Mode, typename Tile>
PTOVM_INLINE void finishIndexedAccess() {
  if constexpr (onA2A3) {
    holdScalarFor<PIPE_V>();
    handOverTo<PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3>();
  } else if constexpr (isSingleElement<Mode, Tile>) {
    holdScalarFor<PIPE_V>();
    handOverTo<PIPE_S, PIPE_V>();
  }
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
  if constexpr (Dst::Loc == TileType::Mat) {
    // Without a scratch tensor the library gathers rows, whatever the mode.
    if (__ptovm_on_cube()) {
      issueGather<Coalesce::Row, BadIndex>(dst, table, indices);
      handOverTo<PIPE_S, PIPE_MTE2>();
    }
  } else {
    if constexpr (onA2A3 && Mode == Coalesce::Elem)
      holdScalarFor<PIPE_V, PIPE_MTE3, PIPE_MTE2>();
    else if constexpr (onA2A3)
      holdScalarFor<PIPE_V, PIPE_MTE3>();
    else if constexpr (isSingleElement<Mode, Dst>)
      holdScalarFor<PIPE_V>();
    issueGather<Mode, BadIndex>(dst, table, indices);
    finishIndexedAccess<Mode, Dst>();
  }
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
    if constexpr (Executor == GatherExec::Simt) {
      wait_intra_block(PIPE_MTE2, scratchFilled);
    } else {
      dsb(DSB_DDR);
      handOverTo<PIPE_S, PIPE_MTE2>();
    }
    issueGather<Coalesce::Elem, BadIndex>(dst, table, indices, scratch);
  } else if (Executor == GatherExec::Simt && get_subblockid() == 0) {
    holdScalarFor<PIPE_V>();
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
  // On a2a3, rows leave on mte3 and so follow its earlier work.
  if constexpr (onA2A3)
    holdScalarFor<PIPE_V, PIPE_MTE2, PIPE_MTE3>();
  else if constexpr (isSingleElement<Mode, Src>)
    holdScalarFor<PIPE_V>();
  issue("mscatter", table, src, indices, word("coalesce", "- elem", Mode),
        word("atomic", "- add max min", Atomic), word("oob", "- skip clamp wrap", BadIndex),
        word("conflict", "- default", Conflict));
  finishIndexedAccess<Mode, Src>();
  return {};
}

} // namespace pto
