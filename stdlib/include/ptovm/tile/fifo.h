// Pushing tiles into a FIFO and popping them, through a ring in GM or the consumer's own buffer.
#pragma once

#include "core_sync.h"
#include "fifo_pipe.h"

namespace ptovm_kit {

template <typename T>
using IfGlobal = std::enable_if_t<pto::is_global_data_v<T>, int>;

/// One core's part of a row-major entry, in elements.
struct EntryPart {
  long offset, pitch;
};

template <pto::TileSplitAxis Split>
PTOVM_INLINE EntryPart partOfEntry(long rows, long cols, long sub) {
  if (Split == pto::TILE_NO_SPLIT || __ptovm_on_cube())
    return {0, cols};
  // In an odd split, core 1 comes after a part that is one longer than its own.
  constexpr long odd = Split >= pto::TILE_UP_DOWN_ODD;
  if (Split == pto::TILE_UP_DOWN || Split == pto::TILE_UP_DOWN_ODD)
    return {sub * (rows + odd) * cols, cols};
  return {sub * (cols + odd), 2 * cols + odd * (2 * sub - 1)};
}

template <typename Pipe>
PTOVM_INLINE long slotOffset(const FifoCursor &end) {
  return long{end.tileIndex % Pipe::RingFiFo::SLOT_NUM} * Pipe::RingFiFo::SLOT_SIZE +
         end.entryOffset;
}

/// The part of the current slot in GM that pairs with the tile's valid region.
template <typename T, pto::TileSplitAxis Split, typename Pipe, typename Tile>
PTOVM_INLINE Operand ringView(Pipe &pipe, const FifoCursor &end, Tile &tile, long sub) {
  const EntryPart part = partOfEntry<Split>(tile.validRows(), tile.validCols(), sub);
  char *slot = static_cast<char *>(pipe.fifo.GM_SLOT_BUFFER) + slotOffset<Pipe>(end);
  return __ptovm_view(__ptovm_name(&pipe), elementWord<T>, "nd", slot + part.offset * sizeof(T),
                      __ptovm_list(tile.validRows(), tile.validCols()),
                      __ptovm_list(part.pitch, 1L));
}

/// As on the card, a tensor takes no notice of the entry offset.
template <pto::TileSplitAxis Split, typename Pipe, typename Global>
PTOVM_INLINE void bindToSlot(Pipe &pipe, FifoCursor &end, Global &tensor) {
  static_assert(Pipe::inGm, "a GlobalTensor needs a FIFO with its slots in GM");
  static_assert(Split <= pto::TILE_LEFT_RIGHT, "a GlobalTensor cannot take an odd split");
  using T = typename Global::DType;
  char *slot = static_cast<char *>(pipe.fifo.GM_SLOT_BUFFER) + slotOffset<Pipe>(end);
  const EntryPart part =
      partOfEntry<Split>(Global::staticShape[3], Global::staticShape[4], get_subblockid());
  tensor.SetAddr(reinterpret_cast<T *>(slot - end.entryOffset) + part.offset);
  ++end.tileIndex;
}

template <pto::TileSplitAxis Split, typename Pipe>
PTOVM_INLINE void awaitSlot(Pipe &pipe) {
  pipe.prod.wasSplit = Split != pto::TILE_NO_SPLIT;
  if (pipe.prod.isAllocate && Pipe::shouldWaitFree(pipe.prod.tileIndex))
    pipe.prod.template allocate<Split>();
}

template <pto::TileSplitAxis Split, typename Pipe>
PTOVM_INLINE void publishEntry(Pipe &pipe) {
  ++pipe.prod.tileIndex;
  if (pipe.prod.isRecord)
    pipe.prod.template record<Split>();
}

template <pto::TileSplitAxis Split, typename Pipe>
PTOVM_INLINE void releaseSlot(Pipe &pipe) {
  if (pipe.cons.isFree && Pipe::shouldNotifyFree(pipe.cons.tileIndex - 1))
    pipe.cons.template free<Split>();
}

/// Has the machine compare the two ends. An end that moves its entries in pieces is left out.
template <pto::TileSplitAxis Split, typename Pipe, typename Tile, typename... Options>
PTOVM_INLINE void declareEntry(Tile &tile, bool toCube, bool isWhole, const Options &...options) {
  if (isWhole)
    issue("tentry", tile, Pipe::Flags::readyId(toCube), Pipe::RingFiFo::SLOT_SIZE,
          word("split", "- rows cols rows cols", Split),
          switchIf("odd", Split >= pto::TILE_UP_DOWN_ODD), switchIf("ring", Pipe::inGm),
          options...);
}

/// An instruction that takes an accumulator through the fixpipe, as `Config` says.
template <typename Config, typename... Operands>
PTOVM_INLINE void issueFixpipe(const char *mnemonic, const Operands &...operands) {
  using Q = QuantMode_t;
  constexpr Q mode = Config::QuantPre;
  constexpr bool byTable =
      isModeAmong<mode, Q::VREQ8, Q::VDEQF16, Q::VSHIFTS322S16, Q::VQF322B8_PRE, Q::VQF322HIF8_PRE,
                  Q::VQF322F16_PRE, Q::VQF322BF16_PRE, Q::VQF322FP8_PRE, Q::VQF322F32_PRE,
                  Q::VQS322BF16_PRE>;
  constexpr bool byScale = !byTable && !isModeAmong<mode, Q::NoQuant, Q::F322F16, Q::F322BF16>;
  issue(mnemonic, operands..., word("mode", "- quant vquant", byScale + 2 * byTable),
        word("relu", "- +", Config::ReluMode), word("unit", "- - partial final", Config::Phase));
}

template <pto::TileSplitAxis Split, typename Config, typename Pipe, typename Acc>
PTOVM_INLINE void pushAccumulator(Pipe &pipe, Acc &acc) {
  using namespace pto;
  using T = FixpipeConsDType_t<Config::QuantPre, typename Acc::DType>;
  declareEntry<Split, Pipe>(acc, false, pipe.prod.isRecord, typeOption<T>(),
                            word("layout", "nz nd dn", Config::LayoutMode));
  if constexpr (Pipe::inGm) {
    static_assert(Config::LayoutMode == LayoutMode_t::NZ2ND ||
                      (onA2A3 && Config::LayoutMode == LayoutMode_t::NZ2DN),
                  "a slot in GM is row-major");
    issueFixpipe<Config>("tstore", ringView<T, Split>(pipe, pipe.prod, acc, 0), acc,
                         word("add", "- +", Config::AtomicT));
  } else {
    static_assert(Split <= TILE_LEFT_RIGHT, "an odd split needs a FIFO with its slots in GM");
    constexpr int down = Split == TILE_UP_DOWN ? 2 : 1, across = Split == TILE_LEFT_RIGHT ? 2 : 1;
    using Slot =
        Tile<TileType::Vec, T, Acc::Rows / down, Acc::Cols / across,
             Config::LayoutMode == LayoutMode_t::NZ2ND ? BLayout::RowMajor : BLayout::ColMajor,
             DYNAMIC, DYNAMIC,
             Config::LayoutMode == LayoutMode_t::NZ2NZ ? SLayout::RowMajor : SLayout::NoneBox>;
    issueFixpipe<Config>(
        "tmov",
        Slot::handle(&pipe, pipe.fifo.C2V_CONSUMER_BUF + slotOffset<Pipe>(pipe.prod),
                     acc.validRows() / down, acc.validCols() / across),
        accumulatorForRows(acc, acc.validRows(), acc.validCols()),
        word("split", "- rows cols", Split),
        Config::SubBlockId != 0 ? option("sub", Config::SubBlockId) : __ptovm_nothing());
  }
}

template <pto::TileSplitAxis Split, typename Pipe, typename Vec>
PTOVM_INLINE void pushVector(Pipe &pipe, Vec &tile, long sub) {
  using namespace pto;
  using T = typename Vec::DType;
  static_assert(Split <= TILE_LEFT_RIGHT, "a vector core cannot push an odd split");
  declareEntry<Split, Pipe>(tile, true, pipe.prod.isRecord && sub == get_subblockid());
  if constexpr (Pipe::inGm) {
    issue("tstore", ringView<T, Split>(pipe, pipe.prod, tile, sub), tile);
  } else {
    constexpr int down = Split == TILE_UP_DOWN ? 2 : 1, across = Split == TILE_LEFT_RIGHT ? 2 : 1;
    using Slot = Tile<TileType::Mat, T, Vec::Rows * down, Vec::Cols * across, Vec::BFractal,
                      DYNAMIC, DYNAMIC, Vec::SFractal>;
    issue("tinsert",
          Slot::handle(&pipe, pipe.fifo.V2C_CONSUMER_BUF + slotOffset<Pipe>(pipe.prod),
                       tile.validRows() * down, tile.validCols() * across),
          tile, sub * (down - 1) * tile.validRows(), sub * (across - 1) * tile.validCols());
  }
}

/// Where the consumer keeps the current entry.
template <typename Pipe, typename Tile>
PTOVM_INLINE long localSlot(Pipe &pipe) {
  using Ring = typename Pipe::RingFiFo;
  const long first =
      Tile::Loc == pto::TileType::Vec ? pipe.fifo.C2V_CONSUMER_BUF : pipe.fifo.V2C_CONSUMER_BUF;
  if (!Pipe::inGm)
    return first + slotOffset<Pipe>(pipe.cons);
  constexpr long bytes = onA2A3 ? Ring::SLOT_SIZE : Tile::Numel * sizeof(typename Tile::DType);
  return first + pipe.cons.tileIndex % Ring::LOCAL_SLOT_NUM * bytes;
}

} // namespace ptovm_kit

namespace pto {

template <typename Pipe, typename Entry, TileSplitAxis Split, typename... Events>
PTOVM_INLINE RecordEvent TPUSH(Pipe &pipe, Entry &tile, int32_t subBlock, Events &...events) {
  static_assert(Entry::Loc == TileType::Acc || Entry::Loc == TileType::Vec,
                "TPUSH takes an Acc or a Vec tile");
  using Plain = FixpipeParams<LayoutMode_t::NZ2ND, QuantMode_t::NoQuant, ReluPreMode::NoRelu,
                              Pipe::inGm ? Pipe::phase : STPhase::Unspecified>;
  TSYNC(events...);
  if (!Pipe::producesHere())
    return {};
  ptovm_kit::awaitSlot<Split>(pipe);
  if constexpr (Entry::Loc == TileType::Acc)
    ptovm_kit::pushAccumulator<Split, Plain>(pipe, tile);
  else
    ptovm_kit::pushVector<Split>(pipe, tile, subBlock);
  ptovm_kit::publishEntry<Split>(pipe);
  return {};
}

/// For a tensor it only signals: the caller has filled the slot that `TALLOC` gave.
template <typename Pipe, typename Entry, TileSplitAxis Split, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPUSH(Pipe &pipe, Entry &entry, Events &...events) {
  TSYNC(events...);
  if constexpr (is_global_data_v<Entry>)
    pipe.prod.template record<Split>();
  else
    TPUSH<Pipe, Entry, Split>(pipe, entry, get_subblockid());
  return {};
}

template <typename Pipe, typename Acc, typename Config, typename... Events>
PTOVM_INLINE RecordEvent TPUSH(Pipe &pipe, Acc &acc, Events &...events) {
  static_assert(Acc::Loc == TileType::Acc, "only an Acc tile goes through the fixpipe");
  TSYNC(events...);
  if (!__ptovm_on_cube())
    return {};
  ptovm_kit::awaitSlot<TILE_NO_SPLIT>(pipe);
  ptovm_kit::pushAccumulator<TILE_NO_SPLIT, Config>(pipe, acc);
  ptovm_kit::publishEntry<TILE_NO_SPLIT>(pipe);
  return {};
}

template <typename Pipe, typename Global, TileSplitAxis Split, typename... Events>
PTOVM_INLINE RecordEvent TALLOC(Pipe &pipe, Global &tensor, Events &...events) {
  TSYNC(events...);
  ptovm_kit::awaitSlot<Split>(pipe);
  ptovm_kit::bindToSlot<Split>(pipe, pipe.prod, tensor);
  return {};
}

template <typename Pipe, typename Entry, TileSplitAxis Split, typename... Events>
PTOVM_INLINE RecordEvent TPOP(Pipe &pipe, Entry &tile, int32_t subBlock, Events &...events) {
  using namespace ptovm_kit;
  static_assert(Entry::Loc == TileType::Vec || Entry::Loc == TileType::Mat,
                "TPOP takes a Vec or a Mat tile");
  TSYNC(events...);
  if (pipe.cons.isWait)
    pipe.cons.template wait<Split>();
  TASSIGN(tile, localSlot<Pipe, Entry>(pipe));
  declareEntry<Split, Pipe>(tile, Entry::Loc == TileType::Mat,
                            pipe.cons.isWait &&
                                (__ptovm_on_cube() || subBlock == get_subblockid()));
  if constexpr (Pipe::inGm)
    issue("tload", tile, ringView<typename Entry::DType, Split>(pipe, pipe.cons, tile, subBlock));
  ++pipe.cons.tileIndex;
  if constexpr (Pipe::inGm)
    releaseSlot<Split>(pipe);
  return {};
}

template <typename Pipe, typename Entry, TileSplitAxis Split, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOP(Pipe &pipe, Entry &entry, Events &...events) {
  TSYNC(events...);
  if constexpr (is_global_data_v<Entry>) {
    pipe.cons.template wait<Split>();
    ptovm_kit::bindToSlot<Split>(pipe, pipe.cons, entry);
  } else {
    TPOP<Pipe, Entry, Split>(pipe, entry, get_subblockid());
  }
  return {};
}

/// On a2a3 it does nothing, since `TPOP` has freed the slot.
template <typename Pipe, TileSplitAxis Split, typename... Events>
PTOVM_INLINE RecordEvent TFREE(Pipe &pipe, Events &...events) {
  TSYNC(events...);
  if constexpr (!ptovm_kit::onA2A3)
    ptovm_kit::releaseSlot<Split>(pipe);
  return {};
}

template <typename Pipe, typename Global, TileSplitAxis Split, ptovm_kit::IfGlobal<Global> = 0,
          typename... Events>
PTOVM_INLINE RecordEvent TFREE(Pipe &pipe, Global &, Events &...events) {
  TSYNC(events...);
  ptovm_kit::releaseSlot<Split>(pipe);
  return {};
}

/// On a5 it signals whether or not a batch is complete.
template <typename Pipe, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFREE(Pipe &pipe, Events &...events) {
  TSYNC(events...);
  if (!ptovm_kit::onA2A3 && pipe.cons.isFree)
    pipe.cons.free();
  return {};
}

} // namespace pto
