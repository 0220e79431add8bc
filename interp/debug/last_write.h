// One step back along the way of a value: a search of the past for the last write of one byte.
#pragma once

#include "interp/check/clock/party.h"
#include "interp/debug/history.h"
#include "interp/debug/subject.h"

namespace ptovm {

struct MemoryByte {
  Buffer buffer;
  int64_t offset = 0;

  bool operator==(const MemoryByte &) const = default;
};
struct CachedByte {
  CoreId core{};
  GmAddress address;
};
struct PostedByte {
  CoreId core{};
  IssueId id{};
  GmAddress address;
};
struct PrivateByte {
  CoreId core{};
  int64_t address = 0;
};
/// A scalar operand of queued work, which was read from its register at issue.
struct QueuedScalar {
  CoreRegister from;
  IssueId id{};
};
using ByteHome =
    std::variant<MemoryByte, CachedByte, PostedByte, PrivateByte, QueuedScalar, CoreRegister>;

/// Orders everything in a run. A move's events follow its register instructions, and the result of
/// a load follows its events.
struct EventStamp {
  uint64_t move = 0;
  uint64_t order = 0;

  static constexpr uint64_t firstEvent = turnQuantum;
  static constexpr uint64_t afterEvents = UINT64_MAX;
  auto operator<=>(const EventStamp &) const = default;
};

struct Hop {
  EventStamp stamp;
  std::string text; ///< Empty if there is nothing to tell.
  /// Of a computed value, only if that is a NaN or an infinity and so was an operand.
  std::optional<ByteHome> source;
  std::optional<Scalar> value; ///< What the element of GM held afterwards.
  /// The instruction that stored or computed it. A landing or a line fill has none.
  std::optional<Party> writer;
  bool isComputed = false;
  /// If it made a NaN or an infinity of better operands: which, and of which.
  std::string making;
  uint64_t times = 1; ///< That this instruction has passed such a value on in place.
};

/// `sought` is the value at the end of the way.
std::optional<Hop> findLastWrite(const History &history, const ByteHome &home, EventStamp limit,
                                 Scalar sought, llvm::function_ref<bool()> interrupted);

} // namespace ptovm
