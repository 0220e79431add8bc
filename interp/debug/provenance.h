// Answers `why`. Nothing is recorded as the program runs: each hop of the answer is a search of the
// past for the last write of one byte, in GM, a scratchpad, a cache line or a posted write.
#pragma once

#include "interp/debug/debugger.h"
#include "interp/debug/last_write.h"

namespace ptovm {

/// From the last write of a value back to where it was computed. A NaN or an infinity is followed
/// on through what was computed from it, to where it was made.
struct Way {
  std::vector<Hop> hops;
  /// Where the value lay before the last hop, if nothing had written it there.
  std::optional<ByteHome> start;
  bool isCut = false; ///< It is too long to follow, or the search was interrupted.
};

/// The way of `value`, which `home` holds just before `limit`.
Way followBack(History history, ByteHome home, Scalar value, EventStamp limit,
               llvm::function_ref<bool()> interrupted);
/// After all that has happened.
EventStamp presentOf(const History &history);
/// Such as `the initial value of x[3]`.
std::string describeUnwritten(const Machine &machine, const ByteHome &home);

struct Provenance {
  /// The way, in words.
  std::vector<std::string> path;
  /// The same for the value that the last write replaced, if the program wrote one to GM.
  std::vector<std::string> overwritten;
  std::optional<Scalar> overwrittenValue;
};

/// For a window, that of its first element.
Provenance traceProvenance(const Debugger &debugger, const Subject &subject);

} // namespace ptovm
