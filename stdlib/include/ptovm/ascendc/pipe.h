// TPipe and pools, which give queues their buffers.
#pragma once

#include "lanes.h"
#include "queues.h"

namespace ptovm_asc {

/// A core has one TPipe at a time, so its state is the core's.
inline long pipeHeads[static_cast<int>(Hardware::MAX)];
inline long usedPipeRows, usedPoolRows;
inline bool pipeIsOpen;

/// The address of `bytes` more of a buffer.
template <Hardware Buffer>
PTOVM_INLINE long takeFromPipe(long bytes) {
  const long address = pipeHeads[static_cast<int>(Buffer)];
  requireRoom<Buffer>(address + bytes);
  pipeHeads[static_cast<int>(Buffer)] = address + bytes;
  return address;
}

template <typename Queue>
PTOVM_INLINE bool giveBuffers(Queue &queue, TBufHandle first, long count, long address,
                              long bytes) {
  queue.InitStartBufHandle(first, count, bytes);
  for (long index = 0; index < count; ++index)
    queue.InitBufHandle(&queue, index, first, address + index * bytes, bytes);
  return true;
}

PTOVM_INLINE void requireRows(long wanted, long most) {
  insist(wanted <= most,
         "InitBuffer makes {} buffers, but at most {} fit here; let queues share "
         "fewer, larger buffers",
         wanted, most);
}

PTOVM_INLINE void requireAllDequeued() {
  for (long row = firstPipeRow; row < firstPipeRow + usedPipeRows; ++row)
    require("require.flag_misuse", queueBuffers[row].state != TBufState::ENQUE,
            "the TPipe ends while a tensor waits in a queue; each EnQue needs a DeQue after it");
}

/// A range of a buffer, and rows of the table for the buffers that are cut from it.
template <long Rows>
class PoolState {
public:
  PTOVM_INLINE PoolState() : first(TBufHandle(firstPipeRow + pipeRows + usedPoolRows)) {
    usedPoolRows += Rows;
    insist(firstPipeRow + pipeRows + usedPoolRows <= tableRows,
           "the pools of this core have more than {} buffers, which is ptovm's limit",
           tableRows - firstPipeRow - pipeRows);
  }
  PTOVM_INLINE ~PoolState() {
    awaitReturns(first, usedRows);
    usedPoolRows -= Rows;
  }
  PoolState(const PoolState &) = delete;

  PTOVM_INLINE bool cover(long address, long size) {
    start = head = address;
    bytes = size;
    usedRows = 0;
    return true;
  }
  template <typename Other>
  PTOVM_INLINE bool share(const Other &other, long size) {
    require("require.out_of_bounds.stop", size <= other.bytes,
            "the pool needs {} bytes, but the one that it shares has {}", size, other.bytes);
    return cover(other.start, size);
  }
  PTOVM_INLINE long take(long size) {
    head += size;
    require("require.out_of_bounds.stop", head - start <= bytes,
            "the buffers need {} bytes of a pool that has {}; give InitBufPool more, or call Reset",
            head - start, bytes);
    return head - size;
  }
  PTOVM_INLINE void reset() {
    awaitReturns(first, usedRows);
    cover(start, bytes);
  }

  TBufHandle first;
  long start = 0, head = 0, bytes = 0, usedRows = 0;
};

} // namespace ptovm_asc

namespace AscendC {

PTOVM_INLINE void InitSocState() {
  set_atomic_none();
  SetMaskNorm();
  ResetMask();
}

template <TPosition Position, uint32_t Rows = 4>
class TBufPool {
public:
  static constexpr TPosition poolPos = Position;

  template <typename Queue>
  PTOVM_INLINE bool InitBuffer(Queue &que, long num, long len) {
    using namespace ptovm_asc;
    static_assert(hardwareOf(Queue::position) == hardwareOf(Position),
                  "the queue and the pool lie in different buffers");
    const long bytes = wholeUnits(len, blockBytes);
    const TBufHandle first = poolState.first + poolState.usedRows;
    requireRows(poolState.usedRows += num, Rows);
    return giveBuffers(que, first, num, poolState.take(num * bytes), bytes);
  }
  template <TPosition Other>
  PTOVM_INLINE bool InitBuffer(TBuf<Other> &buf, long len) {
    return InitBuffer(buf, 1, len);
  }

  template <typename Pool>
  PTOVM_INLINE bool InitBufPool(Pool &bufPool, long len) {
    const long bytes = ptovm_asc::wholeUnits(len, ptovm_asc::blockBytes);
    return bufPool.poolState.cover(poolState.take(bytes), bytes);
  }
  template <typename Pool, typename Shared>
  PTOVM_INLINE bool InitBufPool(Pool &bufPool, long len, Shared &shareBuf) {
    return bufPool.poolState.share(shareBuf.poolState,
                                   ptovm_asc::wholeUnits(len, ptovm_asc::blockBytes));
  }

  PTOVM_INLINE void Reset() { poolState.reset(); }

  ptovm_asc::PoolState<Rows> poolState;
};

} // namespace AscendC

/// Makes a class of the kernel's a pool.
#define EXTERN_IMPL_BUFPOOL(Class, Position, Rows)                                                 \
public:                                                                                            \
  static constexpr AscendC::TPosition poolPos = Position;                                          \
  PTOVM_INLINE void Init() { poolState.cover(poolState.start, poolState.bytes); }                  \
  PTOVM_INLINE void Reset() { poolState.reset(); }                                                 \
  PTOVM_INLINE AscendC::TBufHandle GetBufHandle(uint8_t index) { return poolState.first + index; } \
  PTOVM_INLINE uint32_t GetCurAddr() { return poolState.head; }                                    \
  PTOVM_INLINE void SetCurAddr(uint32_t address) { poolState.take(address - poolState.head); }     \
  PTOVM_INLINE uint8_t GetCurBufSize() { return poolState.usedRows; }                              \
  PTOVM_INLINE void SetCurBufSize(uint8_t count) {                                                 \
    ptovm_asc::requireRows(poolState.usedRows = count, Rows);                                      \
  }                                                                                                \
  ptovm_asc::PoolState<Rows> poolState

namespace AscendC {

class TPipe {
public:
  PTOVM_INLINE TPipe() {
    ptovm_asc::expect(!ptovm_asc::pipeIsOpen | (ptovm_asc::usedPipeRows == 0),
                      "another TPipe still has buffers, and this one would give the same bytes out "
                      "again; pass that TPipe here, or call its Destroy first");
    Init();
  }
  PTOVM_INLINE ~TPipe() { Destroy(); }
  TPipe(const TPipe &) = delete;

  PTOVM_INLINE void Init() {
    forgetBuffers();
    InitSocState();
    for (long id = 0; __ptovm_on_cube() && !ptovm_asc::pipeIsOpen && id < cubeIds; ++id)
      SetFlag<HardEvent::M_MTE1>(id);
    ptovm_asc::pipeIsOpen = true;
  }
  PTOVM_INLINE void Reset() {
    ptovm_asc::awaitReturns(TBufHandle{ptovm_asc::firstPipeRow}, ptovm_asc::usedPipeRows);
    Init();
  }
  PTOVM_INLINE void DestroyWithoutPipeAll() {
    if (!ptovm_asc::pipeIsOpen)
      return;
    ptovm_asc::awaitReturns(TBufHandle{ptovm_asc::firstPipeRow}, ptovm_asc::usedPipeRows);
    ptovm_asc::requireAllDequeued();
    for (long id = 0; __ptovm_on_cube() && id < cubeIds; ++id)
      WaitFlag<HardEvent::M_MTE1>(id);
    ptovm_asc::pipeIsOpen = false;
  }
  PTOVM_INLINE void Destroy() {
    if (!ptovm_asc::pipeIsOpen)
      return;
    DestroyWithoutPipeAll();
    PipeBarrier<PIPE_ALL>();
  }

  template <typename Queue>
  PTOVM_INLINE bool InitBuffer(Queue &que, long num, long len) {
    using namespace ptovm_asc;
    const long bytes = wholeUnits(len, blockBytes);
    const TBufHandle first{firstPipeRow + usedPipeRows};
    insist((num > 0) & (len >= 0), "InitBuffer cannot make {} buffers of {} bytes", num, len);
    requireRows(usedPipeRows += num, pipeRows);
    return giveBuffers(que, first, num, takeFromPipe<hardwareOf(Queue::position)>(num * bytes),
                       bytes);
  }
  template <TPosition Position>
  PTOVM_INLINE bool InitBuffer(TBuf<Position> &buf, long len) {
    return InitBuffer(buf, 1, len);
  }

  template <typename Pool>
  PTOVM_INLINE bool InitBufPool(Pool &bufPool, long len) {
    using namespace ptovm_asc;
    const long bytes = wholeUnits(len, blockBytes);
    return bufPool.poolState.cover(takeFromPipe<hardwareOf(Pool::poolPos)>(bytes), bytes);
  }
  template <typename Pool, typename Shared>
  PTOVM_INLINE bool InitBufPool(Pool &bufPool, long len, Shared &shareBuf) {
    return bufPool.poolState.share(shareBuf.poolState,
                                   ptovm_asc::wholeUnits(len, ptovm_asc::blockBytes));
  }

  template <HardEvent Event>
  PTOVM_INLINE TEventID AllocEventID() {
    return ptovm_asc::reserveId(Event);
  }
  template <HardEvent Event>
  PTOVM_INLINE void ReleaseEventID(TEventID id) {
    ptovm_asc::releaseId(Event, id);
  }
  template <HardEvent Event>
  PTOVM_INLINE TEventID FetchEventID() {
    return ptovm_asc::lowestFreeId(Event);
  }
  PTOVM_INLINE TEventID FetchEventID(HardEvent evt) { return ptovm_asc::lowestFreeId(evt); }

private:
  /// The ids from m to mte1 that a cube core keeps set for the high-level Matmul.
  static constexpr long cubeIds = 3;

  PTOVM_INLINE static void forgetBuffers() {
    using namespace ptovm_asc;
    usedPipeRows = 0;
    for (long &head : pipeHeads)
      head = 0;
    for (long &ids : reservedEvents)
      ids = 0;
    if (__ptovm_on_cube())
      reservedEvents[static_cast<int>(HardEvent::M_MTE1)] = (1 << cubeIds) - 1;
  }
};

/// The rest of the buffer, after all that TPipe has given out.
template <typename T, TPosition Position>
PTOVM_INLINE bool PopStackBuffer(LocalTensor<T> &popLocal) {
  using namespace ptovm_asc;
  constexpr Hardware buffer = hardwareOf(Position);
  const long address = takeFromPipe<buffer>(0);
  popLocal = LocalTensor<T>({address, factsOf<buffer>.bytes - address, Position});
  return true;
}

} // namespace AscendC

/// A TPipe holds nothing, so any address will do.
PTOVM_INLINE AscendC::TPipe *GetTPipePtr() {
  return reinterpret_cast<AscendC::TPipe *>(&ptovm_asc::pipeIsOpen);
}
