// Synchronisation between cores.
#pragma once

#include "arithmetic.h"
#include "copy_pad.h"
#include "pipe.h"
#include "scalar.h"

namespace ptovm_asc {

/// Each core has a block of its own in a workspace.
inline constexpr long wordsPerCore = perBlock<int32_t>;

/// Loads the workspace again and again, until its first word has this value.
PTOVM_INLINE void awaitWord(const GlobalTensor<int32_t> &word, const LocalTensor<int32_t> &room,
                            int32_t wanted) {
  do {
    issue("load_bursts.flag", bytesIn<Hardware::UB>(room.place(), written), startOf(word), 1,
          blockBytes, 0, 0);
    handOver<HardEvent::MTE2_S>();
  } while (room.GetValue(0) != wanted);
}

PTOVM_INLINE void postWord(const GlobalTensor<int32_t> &word, const LocalTensor<int32_t> &room,
                           int32_t value) {
  Duplicate(room, value, wordsPerCore);
  handOver<HardEvent::V_MTE3>();
  DataCopy(word, room, wordsPerCore);
}

PTOVM_INLINE void signalTurn(const GlobalTensor<int32_t> &word, const LocalTensor<int32_t> &room) {
  pipe_barrier(PIPE_ALL);
  postWord(word, room, 1);
  pipe_barrier(PIPE_ALL);
}

template <bool IsAivOnly>
PTOVM_INLINE void flipMailbox(const GlobalTensor<int32_t> &workspace,
                              const LocalTensor<int32_t> &room, long block, long event,
                              bool isSet) {
  if (!__ptovm_on_vector())
    return;
  const long cores = GetBlockNum() * (IsAivOnly ? 1 : 2);
  const GlobalTensor<int32_t> mailbox = workspace[(cores * event + block) * wordsPerCore];
  pipe_barrier(PIPE_ALL);
  awaitWord(mailbox, room, !isSet);
  postWord(mailbox, room, isSet);
  pipe_barrier(PIPE_ALL);
}

} // namespace ptovm_asc

namespace AscendC {

template <uint8_t Mode, pipe_t Pipe>
PTOVM_INLINE void CrossCoreSetFlag(uint16_t flagId) {
  ptovm_asc::issue("set_cross_core", Pipe, Mode, flagId);
}

template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
PTOVM_INLINE void CrossCoreWaitFlag(uint16_t flagId) {
  if constexpr (!ptovm_asc::onA5)
    wait_flag_dev(flagId);
  else if constexpr (Mode == ptovm_asc::oneCoreMode)
    wait_intra_block(Pipe, flagId);
  else
    wait_flag_dev(Pipe, flagId);
}

template <bool IsAivOnly = true>
PTOVM_INLINE void SyncAll() {
  __ptovm_ascendc();
  if constexpr (!IsAivOnly)
    ptovm_asc::issue("syncall.mix");
  else if (__ptovm_on_vector())
    ptovm_asc::issue("syncall.vector");
  else
    ptovm_asc::issue("syncall.cube");
}

template <bool IsAivOnly = true>
PTOVM_INLINE void SyncAll(const GlobalTensor<int32_t> &gmWorkspace,
                          const LocalTensor<int32_t> &ubWorkspace, int32_t usedCores = 0) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  const long cores =
      usedCores != 0 ? usedCores : GetBlockNum() * (IsAivOnly ? 1 : GetSubBlockNum());
  // The library reads every core's count into the workspace.
  pipe_barrier(PIPE_ALL);
  issue("fill_bursts", out(ubWorkspace), 1, 1, cores * blockBytes, 0);
  issue(
      "syncall.vector",
      __ptovm_view(__ptovm_name(&gmWorkspace), "i32", "nd", startOf(gmWorkspace), list(1), list(1)),
      option("count", cores));
}

template <bool IsAivOnly = true>
PTOVM_INLINE void IBSet(const GlobalTensor<int32_t> &gmWorkspace,
                        const LocalTensor<int32_t> &ubWorkspace, int32_t blockIdx,
                        int32_t eventID) {
  ptovm_asc::flipMailbox<IsAivOnly>(gmWorkspace, ubWorkspace, blockIdx, eventID, true);
}

template <bool IsAivOnly = true>
PTOVM_INLINE void IBWait(const GlobalTensor<int32_t> &gmWorkspace,
                         const LocalTensor<int32_t> &ubWorkspace, int32_t blockIdx,
                         int32_t eventID) {
  ptovm_asc::flipMailbox<IsAivOnly>(gmWorkspace, ubWorkspace, blockIdx, eventID, false);
}

/// The blocks take turns, in a ring. The word of each is 1 from its signal until the next takes it.
PTOVM_INLINE void InitDetermineComputeWorkspace(const GlobalTensor<int32_t> &gmWorkspace,
                                                const LocalTensor<int32_t> &ubWorkspace) {
  using namespace ptovm_asc;
  if (__ptovm_on_vector() && GetBlockIdx() == 0)
    signalTurn(gmWorkspace[(GetBlockNum() - 1) * wordsPerCore], ubWorkspace);
}

PTOVM_INLINE void WaitPreBlock(const GlobalTensor<int32_t> &gmWorkspace,
                               const LocalTensor<int32_t> &ubWorkspace) {
  const long before = (GetBlockIdx() + GetBlockNum() - 1) % GetBlockNum();
  ptovm_asc::flipMailbox<true>(gmWorkspace, ubWorkspace, before, 0, false);
}

PTOVM_INLINE void NotifyNextBlock(const GlobalTensor<int32_t> &gmWorkspace,
                                  const LocalTensor<int32_t> &ubWorkspace) {
  if (__ptovm_on_vector())
    ptovm_asc::signalTurn(gmWorkspace[GetBlockIdx() * ptovm_asc::wordsPerCore], ubWorkspace);
}

// These overlap the kernels of a fused launch. Here one kernel ends before the next starts.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX>
PTOVM_INLINE void SetNextTaskStart() {}
PTOVM_INLINE void WaitPreTaskEnd() {}

/// It fills the free rest of UB, and stores that as often as it takes.
template <typename T>
PTOVM_INLINE void InitOutput(const GlobalTensor<T> &dst, uint32_t size,
                             ptovm_asc::Plain<T> value = 0) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  LocalTensor<T> room;
  PopStackBuffer<T, TPosition::VECCALC>(room);
  const long most = ::min(long{room.GetSize()}, MAX_REPEAT_TIMES * perBlock<T>);
  requireRoom<Hardware::UB>(room.GetPhyAddr() + blockBytes);
  Duplicate(room, value, most);
  handOver<HardEvent::V_MTE3>();
  for (long done = 0; done < size; done += most)
    DataCopyPad(dst[done], room,
                DataCopyExtParams(1, bytesOf<T>(::min(most, size - done)), 0, 0, 0));
}

} // namespace AscendC
