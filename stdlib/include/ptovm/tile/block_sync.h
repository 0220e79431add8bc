// Hand-made signalling between a cube core and its vector cores.
#pragma once

#include "core_sync.h"
#include "fifo_pipe.h"

namespace pto {

inline constexpr int kCvCommSlotBytes = 512, kCvMaxCores = 25;

enum CVCommFftsEvent : uint16_t { CV_COMM_CTRL = 12 };
enum CVSyncMode : uint16_t {
  C_ALL_CORE_SYNC,
  V_ALL_CORE_SYNC = C_ALL_CORE_SYNC,
  V_SUBCORES_SYNC,
  CV_CORE_SYNC
};

PTOVM_INLINE constexpr uint16_t _getFFTSMsg(CVSyncMode mode, uint16_t id, uint16_t count = 1) {
  return getFFTSMsg(mode, id, count);
}

/// A number that the three cores of a block agree on, and that no other running block has. The card
/// uses the physical core. Here all blocks run at once, so it is the block's own number.
template <int SlotBytes = kCvCommSlotBytes, int Cores = kCvMaxCores>
PTOVM_INLINE int TSYNC_CVID(int block, uint8_t *mailboxes) {
  if constexpr (!ptovm_kit::onA2A3)
    return get_block_idx();
  auto *mailbox = reinterpret_cast<uint32_t *>(mailboxes + long{block} * SlotBytes);
  if (__ptovm_on_cube()) {
    ptovm_kit::issue("assert", get_block_idx() < Cores,
                     __ptovm_text("TSYNC_CVID needs a physical core for each block"));
    *mailbox = get_block_idx();
    dcci(mailbox, SINGLE_CACHE_LINE);
    dsb(DSB_DDR);
    ffts_cross_core_sync(PIPE_MTE2, getFFTSMsg(CV_CORE_SYNC, CV_COMM_CTRL));
    return get_block_idx();
  }
  dcci(mailbox, SINGLE_CACHE_LINE);
  wait_flag_dev(CV_COMM_CTRL);
  return *mailbox;
}

enum class SyncOpType : uint8_t { TSTORE_C2GM, TSTORE_V2GM, TMOV_C2UB, TINSERT_V2L1, TLOAD };

/// The two flags of a FIFO, without its slots.
template <SyncOpType Producer, SyncOpType Consumer>
struct TSync_Custom {
  static_assert(Producer != SyncOpType::TLOAD && Consumer == SyncOpType::TLOAD,
                "TSync_Custom leads from a store or a move to TLOAD");

  uint16_t flag_id;

  PTOVM_INLINE void record() const { Flags::set(Flags::producerPipe(), flag_id, true); }
  PTOVM_INLINE void allocate() const { Flags::wait(Flags::producerPipe(), flag_id + 1, true); }
  PTOVM_INLINE void wait() const { Flags::wait(Flags::consumerPipe(), flag_id, true); }
  PTOVM_INLINE void free() const {
    const bool fromMte1 = !ptovm_kit::onA2A3 && __ptovm_on_cube();
    Flags::set(fromMte1 ? PIPE_MTE1 : Flags::consumerPipe(), flag_id + 1, true);
  }

private:
  using Flags = ptovm_kit::FifoFlags<0, false, Producer <= SyncOpType::TSTORE_V2GM>;
};

} // namespace pto
