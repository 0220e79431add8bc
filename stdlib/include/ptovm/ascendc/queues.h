// Queues and plain buffers.
#pragma once

#include "local_tensor.h"

namespace ptovm_asc {

/// Where the data of a `TQue` at this position comes from, and where it goes.
constexpr TPosition sourceOf(TPosition position) {
  switch (hardwareOf(position)) {
  case Hardware::UB:
    return position == TPosition::VECIN ? TPosition::GM : position;
  case Hardware::L1:
    return TPosition::GM;
  case Hardware::L0C:
    return position;
  default:
    return TPosition::A1;
  }
}

constexpr TPosition destinationOf(TPosition position) {
  return position == TPosition::VECOUT || position == TPosition::CO1 ? TPosition::GM : position;
}

/// The pipe that fills a queue's buffers, and the one that uses them.
constexpr PipePair pipesBetween(TPosition source, TPosition destination) {
  const Hardware from = hardwareOf(source), to = hardwareOf(destination);
  if (from == Hardware::GM)
    return {PIPE_MTE2, to == Hardware::UB ? PIPE_V : to == Hardware::L1 ? PIPE_MTE1 : PIPE_M};
  if (from == Hardware::UB)
    return {to == Hardware::GM ? PIPE_V : PIPE_MTE2, PIPE_MTE3};
  if (from == Hardware::L1)
    return {PIPE_MTE1, to == Hardware::FIXBUF ? PIPE_FIX : PIPE_M};
  return {PIPE_M, PIPE_FIX};
}

template <TPosition Source, TPosition Destination>
inline constexpr HardEvent forwardEvent =
    eventBetween(pipesBetween(Source, Destination).from, pipesBetween(Source, Destination).to);

} // namespace ptovm_asc

namespace AscendC {

/// With a depth of 0 the caller keeps the tensors, and each buffer has its two event ids for good.
template <TPosition Source, TPosition Destination, int32_t Depth, auto Options = 0>
class TQueBind {
  static_assert(Destination != TPosition::TSCM, "a queue to TSCM belongs to the high-level Matmul "
                                                "class, which ptovm does not run");
  static constexpr HardEvent forward = ptovm_asc::forwardEvent<Source, Destination>;
  static constexpr HardEvent back =
      ptovm_asc::eventBetween(ptovm_asc::pipesOf<forward>.to, ptovm_asc::pipesOf<forward>.from);

public:
  static constexpr TPosition position =
      ptovm_asc::hardwareOf(Destination) == Hardware::GM ? Source : Destination;

  template <typename T>
  PTOVM_INLINE LocalTensor<T> AllocTensor() {
    using namespace ptovm_asc;
    insist(count_ != 0, about("the queue @ has no buffers; give it some with InitBuffer first"));
    for (long tried = 1; rowOf(first_ + cursor_).state != TBufState::FREE; ++tried) {
      require("require.deadlock.stop", tried < count_,
              about("the queue @ has run dry: AllocTensor would wait for ever, since none of its "
                    "{} buffers is free; call FreeTensor first, or give InitBuffer more buffers"),
              count_);
      advance();
    }
    const TBufHandle handle = first_ + cursor_;
    advance();
    QueueBuffer &buffer = rowOf(handle);
    buffer.state = TBufState::OCCUPIED;
    if (buffer.returnEvent == back) {
      WaitFlag<back>(buffer.returnId);
      if constexpr (Depth != 0)
        releaseId(back, buffer.returnId);
      buffer.returnEvent = HardEvent::MAX;
    }
    return tensorOf<T>(handle);
  }
  template <typename T>
  PTOVM_INLINE void AllocTensor(LocalTensor<T> &tensor) {
    tensor = AllocTensor<T>();
  }

  template <typename T>
  PTOVM_INLINE bool EnQue(const LocalTensor<T> &tensor) {
    return EnQue<Source, Destination>(tensor);
  }
  template <TPosition From, TPosition To, typename T>
  PTOVM_INLINE bool EnQue(const LocalTensor<T> &tensor) {
    using namespace ptovm_asc;
    constexpr HardEvent event = forwardEvent<From, To>;
    const Place place = tensor.place();
    requireOwn(place);
    place.requireHeld(written);
    QueueBuffer &buffer = rowOf(place.buffer);
    if constexpr (Depth != 0) {
      require("require.flag_misuse.stop", waiting_ < Depth,
              about("the queue @ is full, with a depth of {}; call DeQue first, or make the queue "
                    "deeper"),
              Depth);
      order_ |= static_cast<uint64_t>(place.buffer) << 8 * waiting_++;
      buffer.forwardId = hasEvent<event>() ? reserveId(event) : 0;
    }
    buffer.state = TBufState::ENQUE;
    buffer.producer = pipesOf<event>.from;
    SetFlag<event>(buffer.forwardId);
    return true;
  }

  template <typename T>
  PTOVM_INLINE LocalTensor<T> DeQue() {
    return DeQue<Source, Destination, T>();
  }
  template <TPosition From, TPosition To, typename T>
  PTOVM_INLINE LocalTensor<T> DeQue() {
    using namespace ptovm_asc;
    static_assert(Depth != 0, "a queue of depth 0 keeps no tensors: use DeQue(tensor)");
    requireWaiting(waiting_ != 0);
    const TBufHandle handle{static_cast<long>(order_ & 0xFF)};
    order_ >>= 8;
    --waiting_;
    QueueBuffer &buffer = rowOf(handle);
    buffer.state = TBufState::DEQUE;
    WaitFlag<forwardEvent<From, To>>(buffer.forwardId);
    releaseId(forwardEvent<From, To>, buffer.forwardId);
    return tensorOf<T>(handle);
  }
  template <typename T>
  PTOVM_INLINE void DeQue(LocalTensor<T> &tensor) {
    if constexpr (Depth == 0) {
      requireOwn(tensor.place());
      ptovm_asc::QueueBuffer &buffer = ptovm_asc::rowOf(tensor.place().buffer);
      requireWaiting(buffer.state == TBufState::ENQUE);
      buffer.state = TBufState::DEQUE;
      WaitFlag<forward>(buffer.forwardId);
    } else {
      tensor = DeQue<T>();
    }
  }

  template <typename T>
  PTOVM_INLINE void FreeTensor(const LocalTensor<T> &tensor) {
    using namespace ptovm_asc;
    const Place place = tensor.place();
    requireOwn(place);
    QueueBuffer &buffer = rowOf(place.buffer);
    require("require.flag_misuse.stop", buffer.state != TBufState::FREE,
            place.about("FreeTensor frees @ a second time; free each tensor once"));
    require("require.flag_misuse.stop", buffer.state != TBufState::ENQUE,
            place.about("FreeTensor frees @ after EnQue without DeQue, so it is still in its "
                        "queue; free the tensor that DeQue returns"));
    buffer.state = TBufState::FREE;
    if (!hasEvent<back>())
      return;
    if constexpr (Depth != 0)
      buffer.returnId = reserveId(back);
    startReturn(buffer);
  }

  PTOVM_INLINE bool VacantInQue() const { return waiting_ < Depth; }
  PTOVM_INLINE bool HasTensorInQue() const { return waiting_ != 0; }
  PTOVM_INLINE int32_t GetTensorCountInQue() const { return waiting_; }
  PTOVM_INLINE bool HasIdleBuffer() const {
    bool isIdle = false;
    for (long index = 0; index < count_; ++index)
      isIdle |= ptovm_asc::rowOf(first_ + index).state == TBufState::FREE;
    return isIdle;
  }
  template <typename T>
  PTOVM_INLINE TBufState GetState(const LocalTensor<T> &tensor) const {
    return ptovm_asc::rowOf(tensor.place().buffer).state;
  }
  PTOVM_INLINE void FreeAllEvent() { ptovm_asc::awaitReturns(first_, count_); }

  PTOVM_INLINE void InitStartBufHandle(TBufHandle start, uint8_t num, uint32_t len) {
    first_ = start;
    count_ = num;
    cursor_ = waiting_ = order_ = 0;
  }
  template <typename Pool>
  PTOVM_INLINE void InitBufHandle(Pool *pool, uint32_t index, TBufHandle start, uint32_t address,
                                  uint32_t len) {
    using namespace ptovm_asc;
    QueueBuffer &buffer = rowOf(start + index);
    buffer.address = address;
    buffer.bytes = len;
    buffer.state = TBufState::FREE;
    buffer.returnEvent = HardEvent::MAX;
    if (Depth != 0 || !hasEvent<back>())
      return;
    buffer.forwardId = reserveId(forward);
    buffer.returnId = reserveId(back);
    startReturn(buffer);
  }

private:
  PTOVM_INLINE ptovm_asc::Operand about(const char *text) const {
    return __ptovm_about(__ptovm_name(this), text);
  }
  PTOVM_INLINE void advance() { cursor_ = cursor_ + 1 == count_ ? 0 : cursor_ + 1; }

  PTOVM_INLINE void requireOwn(const ptovm_asc::Place &place) const {
    ptovm_asc::insist(place.buffer != TBufHandle::None,
                      place.about("@ does not come from a queue; get it with AllocTensor"));
    // Another queue of the same kind sets the same flags, so a card does not mind that.
    ptovm_asc::insist(
        place.position == position,
        place.about("@ comes from a queue of another kind than this one, so the flags "
                    "would order the wrong pipes; use the queue that gave it out"));
  }
  PTOVM_INLINE void requireWaiting(bool isWaiting) const {
    ptovm_asc::require("require.flag_misuse.stop", isWaiting,
                       about("the queue @ has run dry: DeQue finds no tensor in it; each DeQue "
                             "needs an EnQue before it"));
  }

  PTOVM_INLINE static void startReturn(ptovm_asc::QueueBuffer &buffer) {
    SetFlag<back>(buffer.returnId);
    buffer.returnEvent = back;
  }

  template <typename T>
  PTOVM_INLINE static LocalTensor<T> tensorOf(TBufHandle handle) {
    const ptovm_asc::QueueBuffer &buffer = ptovm_asc::rowOf(handle);
    const long bytes = buffer.bytes;
    return LocalTensor<T>(
        {buffer.address, bytes, position, handle, {}, ptovm_asc::hardwareOf(position), 0, bytes});
  }

  TBufHandle first_ = TBufHandle::None;
  long count_ = 0;
  long cursor_ = 0;
  long waiting_ = 0;
  /// A byte for each tensor that waits. Each holds one of 8 event ids, so they fit.
  uint64_t order_ = 0;
};

template <TPosition Position, int32_t Depth, auto Options = 0>
class TQue : public TQueBind<ptovm_asc::sourceOf(Position), ptovm_asc::destinationOf(Position),
                             Depth, Options> {};

template <TPosition Position = TPosition::VECCALC>
class TBuf {
public:
  static constexpr TPosition position = Position;

  template <typename T>
  PTOVM_INLINE LocalTensor<T> Get() const {
    return part<T>(0, bytes_);
  }
  template <typename T>
  PTOVM_INLINE LocalTensor<T> Get(uint32_t len) const {
    return part<T>(0, ptovm_asc::bytesOf<T>(len));
  }
  template <typename T>
  PTOVM_INLINE LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const {
    return part<T>(bufOffset, ptovm_asc::bytesOf<T>(size));
  }

  // A TBuf can stand in for a queue, but sets no flags.
  template <typename T>
  PTOVM_INLINE LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <typename T>
  PTOVM_INLINE void EnQue(const LocalTensor<T> &tensor) const {}
  template <typename T>
  PTOVM_INLINE LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <typename T>
  PTOVM_INLINE void FreeTensor(const LocalTensor<T> &tensor) const {}

  PTOVM_INLINE void InitStartBufHandle(TBufHandle start, uint8_t num, uint32_t len) {
    ptovm_asc::rowOf(start).state = TBufState::OCCUPIED;
    ptovm_asc::rowOf(start).returnEvent = HardEvent::MAX;
  }
  template <typename Pool>
  PTOVM_INLINE void InitBufHandle(Pool *pool, uint32_t index, TBufHandle start, uint32_t address,
                                  uint32_t len) {
    address_ = address;
    bytes_ = len;
  }

private:
  /// A length beyond the buffer is harmless until it is used.
  template <typename T>
  PTOVM_INLINE LocalTensor<T> part(long offset, long bytes) const {
    const ptovm_machine::Name name = __ptovm_name(this);
    ptovm_asc::insist(address_ >= 0, __ptovm_about(name, "the TBuf @ has no buffer; give it one "
                                                         "with InitBuffer first"));
    const ptovm_asc::Place place{address_ + offset, bytes, Position, TBufHandle::None, name};
    return LocalTensor<T>(place.within(bytes_ - offset));
  }

  long address_ = -1;
  long bytes_ = 0;
};

} // namespace AscendC
