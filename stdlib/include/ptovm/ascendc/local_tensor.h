// Tensors in a core's own buffers.
#pragma once

#include "buffer_table.h"

namespace ptovm_asc {

/// The bytes of a `LocalTensor`, whatever its type.
struct Place {
  long address = 0;
  long bytes = 0;
  TPosition position = TPosition::MAX;
  TBufHandle buffer = TBufHandle::None;
  /// The variable that it was cut from, for as long as it has none of its own.
  ptovm_machine::Name origin{};
  Hardware hardware = position == TPosition::MAX ? Hardware::MAX : hardwareOf(position);
  /// How far it lies from the start and from the end of the buffer that it was given.
  long before = 0;
  long room = INT32_MAX;

  PTOVM_INLINE bool liesIn(Hardware other) const { return hardware == other; }
  PTOVM_INLINE Operand about(const char *text) const { return __ptovm_about(origin, text); }
  PTOVM_INLINE Place from(long offset) const {
    return {address + offset, bytes - offset, position,        buffer,
            origin,           hardware,       before + offset, room - offset};
  }
  PTOVM_INLINE Place within(long bufferBytes) const {
    return {address,    ::min(bytes, bufferBytes), position, buffer, origin, hardware, before,
            bufferBytes};
  }

  /// A queue's buffer may be used only by the side that holds it. The producer may go on reading.
  PTOVM_INLINE void requireHeld(pipe_t reader) const {
    const QueueBuffer &row = rowOf(buffer);
    if (buffer == TBufHandle::None || isHeld(row.state))
      return;
    require("require.bad_operand", row.state != TBufState::FREE,
            about("@ is used after FreeTensor, when its queue may give the buffer out again; call "
                  "FreeTensor after the last use"));
    require("require.bad_operand", (row.state != TBufState::ENQUE) | (row.producer == reader),
            about("@ is used after EnQue without DeQue, so nothing has waited for its data; use "
                  "the tensor that DeQue returns"));
  }

  template <Hardware Buffer>
  PTOVM_INLINE void requireUsable(pipe_t reader) const {
    insist(liesIn(Buffer), about(factsOf<Buffer>.misplaced));
    require("require.out_of_bounds", before >= 0,
            about("the access starts {} bytes before the LocalTensor @; a card would use whatever "
                  "lies there"),
            -before);
    requireHeld(reader);
  }

  /// As one row. `reader` is the pipe that reads it, or `PIPE_ALL` for a write.
  template <typename T, Hardware Buffer>
  PTOVM_INLINE Operand row(pipe_t reader) const {
    requireUsable<Buffer>(reader);
    const long count = countOf<T>(bytes > 0 ? bytes : 0);
    return __ptovm_shaped(__ptovm_tile(origin, factsOf<Buffer>.word, elementWord<T>, "nd", 1,
                                       perBlock<T>, 1, perBlock<T>, 512, "null", 0, address, 1,
                                       count),
                          1, count);
  }
};

inline constexpr pipe_t written = PIPE_ALL;

} // namespace ptovm_asc

namespace AscendC {

template <typename T>
class LocalTensor {
public:
  using PrimType = T;

  LocalTensor() = default;
  PTOVM_INLINE LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
      : place_{addr, ptovm_asc::bytesOf<T>(tileSize), pos} {}
  PTOVM_INLINE explicit LocalTensor(const ptovm_asc::Place &place) : place_(place) {}

  PTOVM_INLINE uint64_t GetPhyAddr(long offset = 0) const {
    return place_.address + ptovm_asc::bytesOf<T>(offset);
  }
  PTOVM_INLINE int32_t GetPosition() const { return static_cast<int32_t>(place_.position); }
  PTOVM_INLINE uint32_t GetSize() const {
    return ptovm_asc::elementBits<T> == 4 ? place_.bytes * 2 : place_.bytes / sizeof(T);
  }
  PTOVM_INLINE void SetSize(uint32_t size) { SetBufferLen(ptovm_asc::bytesOf<T>(size)); }
  PTOVM_INLINE void SetBufferLen(uint32_t dataLen) {
    place_.bytes = ::min(long{dataLen}, place_.room);
  }
  PTOVM_INLINE uint32_t GetLength() const { return place_.bytes; }
  PTOVM_INLINE void SetUserTag(int32_t tag) { ptovm_asc::rowOf(place_.buffer).userTag = tag; }
  PTOVM_INLINE int32_t GetUserTag() const { return ptovm_asc::rowOf(place_.buffer).userTag; }

  PTOVM_INLINE LocalTensor operator[](long offset) const {
    return LocalTensor(place().from(ptovm_asc::bytesOf<T>(offset)));
  }
  template <typename U>
  PTOVM_INLINE LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(place());
  }

  PTOVM_INLINE T GetValue(long index) const {
    using namespace ptovm_asc;
    if constexpr (isOneOf<T, int4b_t>) {
      return T(ReinterpretCast<uint8_t>().GetValue(index / 2) >> index % 2 * 4);
    } else if constexpr (std::is_class_v<T>) {
      return __builtin_bit_cast(T, ReinterpretCast<uint8_t>().GetValue(index));
    } else {
      if (isForOtherCore())
        return T{};
      const Operand value = __ptovm_out();
      issue("tgetval", value, cell(index, PIPE_S));
      return valueOf<T>(value);
    }
  }
  template <typename S>
  PTOVM_INLINE void SetValue(long index, S value) const {
    using namespace ptovm_asc;
    if constexpr (isOneOf<T, int4b_t>) {
      const LocalTensor<uint8_t> pairs = ReinterpretCast<uint8_t>();
      const int shift = index % 2 * 4;
      pairs.SetValue(index / 2,
                     (pairs.GetValue(index / 2) & 0xF0 >> shift) | T(value).storage << shift);
    } else if (!isForOtherCore()) {
      issue("tsetval", cell(index, written), static_cast<T>(value));
    }
  }
  PTOVM_INLINE T &operator()(long index) const {
    requireElement(index);
    ptovm_asc::issue("scalar_use.write", place().template row<uint8_t, Hardware::UB>(PIPE_S));
    return reinterpret_cast<T *>(place_.address)[index];
  }

  /// Assigning `a + b`, say, computes it for every element of this tensor.
  template <typename Expression, typename = typename Expression::IsTensorExpression>
  PTOVM_INLINE void operator=(const Expression &expression) {
    expression.storeIn(*this);
  }

  PTOVM_INLINE ptovm_asc::Place place() const {
    ptovm_asc::Place named = place_;
    const ptovm_machine::Name own = __ptovm_name(this);
    named.origin = own != ptovm_machine::Name{} ? own : place_.origin;
    return named;
  }

private:
  PTOVM_INLINE bool isForOtherCore() const {
    if (__ptovm_on_vector())
      return false;
    ptovm_asc::insist(place_.liesIn(Hardware::UB),
                      place().about("the scalar unit reaches only UB, and @ does not lie there"));
    return true;
  }
  PTOVM_INLINE void requireElement(long index) const {
    ptovm_asc::require("require.out_of_bounds.stop",
                       (index >= 0) & (ptovm_asc::bytesOf<T>(index) < place_.bytes),
                       place().about("element {} is past the end of the LocalTensor @, which has "
                                     "{}; a card would use whatever lies after it"),
                       index, GetSize());
  }
  PTOVM_INLINE ptovm_asc::Operand cell(long index, pipe_t reader) const {
    const ptovm_asc::Operand all = place().template row<T, Hardware::UB>(reader);
    requireElement(index);
    return __ptovm_cell(all, 0, index);
  }

  ptovm_asc::Place place_;
};

template <Hardware Buffer = Hardware::UB>
class LocalMemAllocator {
public:
  PTOVM_INLINE uint32_t GetCurAddr() const { return head_; }

  template <TPosition Position, typename T>
  PTOVM_INLINE LocalTensor<T> Alloc(uint32_t tileSize) {
    static_assert(ptovm_asc::hardwareOf(Position) == Buffer,
                  "this position does not lie in the allocator's buffer");
    const LocalTensor<T> tensor(Position, head_, tileSize);
    head_ += ptovm_asc::bytesOf<T>(tileSize);
    ptovm_asc::requireRoom<Buffer>(head_);
    return tensor;
  }
  template <TPosition Position, typename T, uint32_t TileSize>
  PTOVM_INLINE LocalTensor<T> Alloc() {
    return Alloc<Position, T>(TileSize);
  }
  template <typename T, uint32_t TileSize>
  PTOVM_INLINE LocalTensor<T> Alloc() {
    return Alloc<T>(TileSize);
  }
  template <typename T>
  PTOVM_INLINE LocalTensor<T> Alloc(uint32_t tileSize) {
    return Alloc<ptovm_asc::factsOf<Buffer>.usualPosition, T>(tileSize);
  }

private:
  long head_ = 0;
};

} // namespace AscendC
