// The state and the flags of a FIFO. Kernels read and set its counters and switch its flags off one
// by one, so it lives here rather than in a `.fifo`. It keeps to the same rules.
#pragma once

#include "fifo_types.h"

namespace ptovm_kit {

/// The cross-core flags of a FIFO. "Ready" counts entries, and "free" counts batches of them.
template <int FirstId, bool TwoWay, bool InGm>
struct FifoFlags {
  PTOVM_INLINE static int readyId(bool toCube) { return FirstId + (TwoWay && toCube ? 2 : 0); }
  PTOVM_INLINE static pipe_t producerPipe() { return __ptovm_on_cube() ? PIPE_FIX : PIPE_MTE3; }
  PTOVM_INLINE static pipe_t consumerPipe() {
    return InGm ? PIPE_MTE2 : __ptovm_on_cube() ? PIPE_MTE1 : PIPE_V;
  }

  PTOVM_INLINE static void set(pipe_t pipe, int id, bool isSplit) {
    issue("set_cross_core", pipe, onA2A3 ? wholeBlockMode : oneCoreMode, id);
    if (!onA2A3 && __ptovm_on_cube() && isSplit)
      set_intra_block(pipe, id + secondVectorCore);
  }

  PTOVM_INLINE static void wait(pipe_t pipe, int id, bool isSplit) {
    if constexpr (onA2A3)
      return wait_flag_dev(id);
    wait_intra_block(pipe, id);
    if (__ptovm_on_cube() && isSplit)
      wait_intra_block(pipe, id + secondVectorCore);
  }
};

/// What both ends of a FIFO have.
struct FifoCursor {
  uint32_t tileIndex = 0, subTileIndex = 0;
  int entryOffset = 0;

  PTOVM_INLINE int getTileId() const { return tileIndex; }
  PTOVM_INLINE int getSubTileId() const { return subTileIndex; }
  PTOVM_INLINE void setEntryOffset(int bytes) { entryOffset = bytes; }
  PTOVM_INLINE void setTileId(int tile, int subTile) {
    tileIndex = tile;
    subTileIndex = subTile;
  }

protected:
  PTOVM_INLINE FifoCursor() {}
};

} // namespace ptovm_kit

namespace pto {

template <uint8_t FlagId, uint8_t Directions, uint32_t SlotBytes, uint32_t Slots,
          uint32_t LocalSlots = 2, bool IsNoSplit = false, bool UsesUnitFlag = false>
struct TPipe {
  static constexpr uint8_t DIR_TYPE = Directions & 7;
  static constexpr bool is_c2v = DIR_TYPE % 4 == DIR_C2V, is_v2c = DIR_TYPE % 4 == DIR_V2C;
  static constexpr bool is_both = DIR_TYPE == DIR_BOTH;
  static constexpr bool inGm = ptovm_kit::onA2A3 || DIR_TYPE > DIR_V2C_CTRL;
  static constexpr STPhase phase = UsesUnitFlag ? STPhase::Final : STPhase::Unspecified;
  static constexpr uint32_t SyncPeriod = Slots <= 2 ? Slots : Slots / 2;
  static_assert(is_c2v || is_v2c || is_both,
                "DIR_V2C_CTRL and DIR_BOTH_GM are not supported, as in the vendor's library");
  static_assert(Slots > 0 && LocalSlots > 0, "a FIFO needs a slot");
  static_assert(FlagId + (is_both ? 3 : 1) < 16,
                "a FIFO takes two cross-core ids for each direction, and they must be below 16");

  using RingFiFo = RingFIFO<SlotBytes, Slots, LocalSlots>;
  using Flags = ptovm_kit::FifoFlags<FlagId, is_both, inGm>;

  /// How many batches the consumer frees that none of these entries waits for.
  PTOVM_INLINE static constexpr uint32_t countPendingFreeCredits(uint32_t entries) {
    const uint32_t awaited =
        entries > Slots ? (entries - 1) / SyncPeriod - (Slots - 1) / SyncPeriod : 0;
    return entries / SyncPeriod - awaited;
  }
  PTOVM_INLINE static constexpr bool shouldWaitFree(uint32_t entry) {
    return entry >= Slots && entry % SyncPeriod == 0;
  }
  PTOVM_INLINE static constexpr bool shouldNotifyFree(uint32_t entry) {
    return (entry + 1) % SyncPeriod == 0;
  }
  PTOVM_INLINE static bool producesHere() { return is_both || is_c2v == __ptovm_on_cube(); }
  PTOVM_INLINE static bool consumesHere() { return is_both || is_v2c == __ptovm_on_cube(); }

  struct Producer : ptovm_kit::FifoCursor {
    bool isAllocate = true, isRecord = true;
    bool wasSplit = !IsNoSplit;

    PTOVM_INLINE Producer() {}
    PTOVM_INLINE bool getAllocateStatus() const { return isAllocate; }
    PTOVM_INLINE bool getRecordStatus() const { return isRecord; }
    PTOVM_INLINE void setAllocateStatus(bool on) { isAllocate = on; }
    PTOVM_INLINE void setRecordStatus(bool on) { isRecord = on; }

    PTOVM_INLINE void awaitBatch(bool isSplit) const {
      if (producesHere())
        Flags::wait(Flags::producerPipe(), Flags::readyId(!__ptovm_on_cube()) + 1, isSplit);
    }

    template <TileSplitAxis Split = TILE_UP_DOWN>
    PTOVM_INLINE void allocate() const {
      awaitBatch(Split != TILE_NO_SPLIT);
    }

    template <TileSplitAxis Split = TILE_UP_DOWN>
    PTOVM_INLINE void record() const {
      if (producesHere())
        Flags::set(Flags::producerPipe(), Flags::readyId(!__ptovm_on_cube()),
                   Split != TILE_NO_SPLIT);
    }
  };

  struct Consumer : ptovm_kit::FifoCursor {
    bool isWait = true, isFree = true;

    PTOVM_INLINE Consumer() {}
    PTOVM_INLINE bool getWaitStatus() const { return isWait; }
    PTOVM_INLINE bool getFreeStatus() const { return isFree; }
    PTOVM_INLINE void setWaitStatus(bool on) { isWait = on; }
    PTOVM_INLINE void setFreeStatus(bool on) { isFree = on; }

    template <TileSplitAxis Split = TILE_UP_DOWN>
    PTOVM_INLINE void wait() const {
      if (consumesHere())
        Flags::wait(Flags::consumerPipe(), Flags::readyId(__ptovm_on_cube()),
                    Split != TILE_NO_SPLIT);
    }

    template <TileSplitAxis Split = TILE_UP_DOWN>
    PTOVM_INLINE void free() const {
      if (consumesHere())
        Flags::set(Flags::consumerPipe(), Flags::readyId(__ptovm_on_cube()) + 1,
                   Split != TILE_NO_SPLIT);
    }
  };

  RingFiFo fifo;
  Producer prod;
  Consumer cons;

  PTOVM_INLINE explicit TPipe(void *ring, uint32_t vectorSlots, uint32_t cubeSlots)
      : fifo{ring, vectorSlots, cubeSlots} {
    // The ring to the cube core follows the ring from it.
    if constexpr (is_both && inGm) {
      cons.entryOffset = __ptovm_on_cube() ? Slots * SlotBytes : 0;
      prod.entryOffset = __ptovm_on_cube() ? 0 : Slots * SlotBytes;
    }
  }

  PTOVM_INLINE ~TPipe() {
    for (uint32_t left = countPendingFreeCredits(prod.tileIndex); left > 0; --left)
      prod.awaitBatch(prod.wasSplit);
  }
};

} // namespace pto
