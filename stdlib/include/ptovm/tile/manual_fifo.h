// `TMPipe`, the older FIFO. Its user says at each step whether to wait and whether to signal, and
// its two tile types say how an entry is split.
#pragma once

#include "fifo_pipe.h"
#include "load_store.h"
#include "move.h"

namespace pto {

enum class FIFOType : uint8_t { GM_FIFO, VEC_FIFO, MAT_FIFO, CTRL_FIFO };
enum class VecCubeRatio : uint8_t { V1C1_VEC0, V1C1_VEC1, V2C1_VECS };

template <uint8_t FlagId, FIFOType Kind, uint8_t Depth, uint8_t Period, typename Produced,
          typename Consumed, bool UsesUnitFlag = false, uint8_t LocalDepth = 2,
          VecCubeRatio Ratio = VecCubeRatio::V2C1_VECS>
class TMPipe {
  using Element = typename Consumed::DType;
  static constexpr bool inGm = Kind == FIFOType::GM_FIFO;
  static_assert(inGm || (!ptovm_kit::onA2A3 && Kind != FIFOType::CTRL_FIFO),
                "a TMPipe is a GM_FIFO, or on a5 also a VEC_FIFO or a MAT_FIFO");

public:
  static constexpr bool is_c2v = Produced::Loc == TileType::Acc, is_v2c = !is_c2v;
  using Ends = TPipe<FlagId, (is_c2v ? DIR_C2V : DIR_V2C) + (inGm && !ptovm_kit::onA2A3 ? 4 : 0),
                     Consumed::Numel * sizeof(Element), Depth>;
  using Producer = typename Ends::Producer;
  using Consumer = typename Ends::Consumer;

  struct DataFiFo {
    static constexpr int fifoDepth = Depth, fifoPeriod = Period;

    std::conditional_t<inGm, Element *, uint32_t> fifoBase;
    uint32_t localFiFoBase;
  } fifo;
  Producer prod;
  Consumer cons;

  PTOVM_INLINE explicit TMPipe(decltype(fifo.fifoBase) slots, uint32_t localSlots = 0)
      : fifo{slots, localSlots} {
    cons.free();
  }
  PTOVM_INLINE ~TMPipe() { prod.allocate(); }

  PTOVM_INLINE void fillSlot(Produced &tile) {
    if constexpr (!inGm) {
      fillConsumersSlot(tile);
    } else if constexpr (is_c2v) {
      Strip<Produced, Produced::Cols> slot(slotOf(prod));
      TSTORE<UsesUnitFlag ? STPhase::Final : STPhase::Unspecified>(slot, tile);
    } else {
      moveStrips(tile, prod);
    }
  }

  /// For slots in GM. An entry in the consumer's own buffer is already in place.
  PTOVM_INLINE void loadSlot(Consumed &tile) {
    if constexpr (LocalDepth > 0)
      TASSIGN(tile,
              fifo.localFiFoBase + cons.tileIndex % LocalDepth * Consumed::Numel * sizeof(Element));
    if constexpr (is_c2v) {
      moveStrips(tile, cons);
    } else {
      Strip<Consumed, Consumed::Cols> slot(slotOf(cons));
      TLOAD(tile, slot);
    }
  }

  static constexpr bool loadsEntries = inGm;

private:
  using CubeTile = std::conditional_t<is_c2v, Produced, Consumed>;
  using VectorTile = std::conditional_t<is_c2v, Consumed, Produced>;
  template <typename Like, int Cols>
  using Strip = GlobalTensor<Element, Shape<1, 1, 1, Like::Rows, Cols>, Stride<1, 1, 1, Cols, 1>>;

  /// A slot in GM holds as many of the cube core's tiles as make up a vector core's row.
  static constexpr int strips = VectorTile::Cols / CubeTile::Cols;

  PTOVM_INLINE Element *slotOf(const ptovm_kit::FifoCursor &end) const {
    Element *slot = fifo.fifoBase + end.tileIndex % Depth * strips * CubeTile::Numel;
    return reinterpret_cast<Element *>(reinterpret_cast<char *>(slot) + end.entryOffset);
  }

  PTOVM_INLINE void moveStrips(VectorTile &tile, const ptovm_kit::FifoCursor &end) {
    for (int k = 0; k < strips; ++k) {
      Tile<TileType::Vec, Element, VectorTile::Rows, VectorTile::Cols, BLayout::RowMajor,
           VectorTile::Rows, CubeTile::Cols>
          strip;
      TASSIGN(strip, tile.address() + k * CubeTile::Cols * sizeof(Element));
      Strip<VectorTile, CubeTile::Cols> slot(slotOf(end) + k * CubeTile::Numel);
      if constexpr (is_c2v)
        TLOAD(strip, slot);
      else
        TSTORE(slot, strip);
    }
  }

  PTOVM_INLINE void fillConsumersSlot(Produced &tile) {
    constexpr bool byRows = Produced::Rows != Consumed::Rows;
    constexpr bool byCols = Produced::Cols != Consumed::Cols;
    static_assert(byRows + byCols == (Ratio == VecCubeRatio::V2C1_VECS),
                  "two vector cores share an entry's rows or its columns, and one takes it whole");
    if constexpr (is_c2v) {
      using Slot = Tile<TileType::Vec, Element, Produced::Rows / (1 + byRows),
                        Produced::Cols / (1 + byCols)>;
      Slot slot;
      TASSIGN(slot, fifo.fifoBase + prod.tileIndex % Depth * Slot::Numel * sizeof(Element) +
                        prod.entryOffset);
      TMOV<Slot, Produced,
           byRows   ? AccToVecMode::DualModeSplitM
           : byCols ? AccToVecMode::DualModeSplitN
                    : AccToVecMode::SingleModeVec0>(slot, tile);
    } else {
      Consumed slot;
      TASSIGN(slot, fifo.fifoBase + prod.tileIndex % Depth * Consumed::Numel * sizeof(Element));
      TINSERT(slot, tile, byRows * get_subblockid() * Consumed::Rows / 2,
              byCols * get_subblockid() * Produced::Cols);
    }
  }
};

// Only a2a3 counts the entries. On a5 the caller gives each its number, with `setTileId`.
template <typename Entry, typename Pipe, typename... Events, ptovm_kit::IfTile<Entry> = 0>
PTOVM_INLINE RecordEvent TPUSH(Entry &tile, Pipe &pipe, Events &...events) {
  TSYNC(events...);
  if (pipe.prod.isAllocate)
    pipe.prod.allocate();
  pipe.fillSlot(tile);
  pipe.prod.tileIndex += ptovm_kit::onA2A3;
  if (pipe.prod.isRecord)
    pipe.prod.record();
  return {};
}

template <typename Entry, typename Pipe, typename... Events, ptovm_kit::IfTile<Entry> = 0>
PTOVM_INLINE RecordEvent TPOP(Entry &tile, Pipe &pipe, Events &...events) {
  TSYNC(events...);
  if (pipe.cons.isWait)
    pipe.cons.wait();
  if constexpr (Pipe::loadsEntries) {
    pipe.loadSlot(tile);
    pipe.cons.tileIndex += ptovm_kit::onA2A3;
    if (pipe.cons.isFree)
      pipe.cons.free();
  }
  return {};
}

} // namespace pto
