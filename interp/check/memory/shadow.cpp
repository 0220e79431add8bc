#include "interp/check/memory/shadow.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// An atomic leaves what it meets in place, since other atomics are not ordered after it.
bool replacesEarlier(const Touch &touch) {
  using enum Touch::Route;
  return touch.writes() && (touch.route == Cached || touch.route == Bypass || touch.route == Pipe);
}

/// Judges the current access, with `bytes` in a line, against an earlier one with `theirs`.
bool meetInLine(Judge &judge, const Touch &touch, int64_t line, LineMask bytes,
                const LineCopy *copy, const Touch &earlier, LineMask theirs) {
  const LineMask shared = bytes & theirs;
  const bool sharesLine =
      touch.writes() && earlier.writes() && (touch.isCachedStore() || earlier.isCachedStore());
  if (shared == 0 && !sharesLine)
    return false;
  // A load takes its own bytes from the copy; a store's write-back takes all the others.
  const LineMask exposed = copy ? theirs & ~copy->stored & (touch.writes() ? ~bytes : bytes) : 0;
  const LineCopy *used = exposed != 0 && earlier.writes() ? copy : nullptr;
  if (shared == 0)
    return judge.meet(earlier, firstRunOf(line, theirs), firstRunOf(line, bytes), used);
  const ByteRange common = firstRunOf(line, shared);
  if (!touch.writes() || !used)
    return judge.meet(earlier, common, common, used);
  return judge.meet(earlier, common, common, nullptr) &&
         judge.meet(earlier, firstRunOf(line, exposed), common, used);
}

void meetLineRecords(Judge &judge, const Touch &touch, int64_t line, LineMask bytes,
                     const LineCopy *copy, LineState &state) {
  // Between cores, a signal read matters only for its stale copy, or to a write that takes its
  // place.
  const bool ignoresOthers = !copy && !replacesEarlier(touch);
  const auto meetAll = [&](llvm::SmallVectorImpl<LineRecord> &records) {
    bool emptied = false;
    for (LineRecord *record = records.begin(); record != records.end();) {
      const Touch &earlier = record->touch;
      const bool isIgnored =
          ignoresOthers && earlier.core() != touch.core() &&
          (touch.role == Touch::Role::SignalRead || earlier.role == Touch::Role::SignalRead);
      if (!isIgnored && meetInLine(judge, touch, line, bytes, copy, earlier, record->bytes) &&
          replacesEarlier(touch)) {
        record->bytes &= ~bytes;
        emptied |= record->bytes == 0;
      }
      const llvm::MutableArrayRef rest(record, records.end());
      if (isIgnored || judge.commutesWith(earlier))
        record = passCrowd(rest, touch.core());
      else
        record = judge.racesWithAllLike(earlier) ? passLikes(rest, touch.core()) : record + 1;
    }
    if (emptied)
      llvm::erase_if(records, [](const LineRecord &record) { return record.bytes == 0; });
  };
  meetAll(state.writes);
  if (touch.writes())
    meetAll(state.reads);
}

} // namespace

void Shadow::accessByPipe(const Context &context, const Access &access, const Touch &touch,
                          const Clock &clock, const Knowledge &release) {
  Judge judge(context, openClobbers_, access.buffer, touch, clock);
  BufferLog &log = logOf(access.buffer);
  const Region &region = access.region;
  const auto meet = [&](const RegionRecord &record) {
    bool isComplete = judge.followsPipeAccess(record.touch);
    if (!isComplete) {
      const ByteRange shared = region.firstOverlap(record.region);
      if (shared.empty())
        return Meeting::SpeaksForCrowd;
      isComplete = judge.meet(record.touch, shared, shared, nullptr);
    }
    // The record of the same instruction is about to be updated in place.
    if (isComplete && replacesEarlier(touch) && encloses(region, record.region) &&
        !(record.touch.repeats(touch) && record.region == region))
      return Meeting::Replaced;
    return judge.meetingWith(record.touch);
  };
  log.writes.sweep(region, touch.core(), meet);
  if (touch.writes())
    log.reads.sweep(region, touch.core(), meet);
  log.lines.forEachIn(region, [&](int64_t line, LineState &state, LineMask bytes) {
    meetLineRecords(judge, touch, line, bytes, nullptr, state);
  });
  (touch.writes() ? log.writes : log.reads).add(touch, region, release);
}

void Shadow::accessByScalar(const Context &context, GmAddress address, Touch touch,
                            const Clock &clock) {
  const Buffer buffer(address);
  BufferLog &log = logOf(buffer);
  const int64_t line = address.line().offset();
  const ByteRange range = bytesAt(address, touch.type);
  const LineMask bytes = maskOf(line, range);
  LineState &state = log.lines.at(line);
  LineCopy *copy = touch.route == Touch::Route::Cached ? state.findCopy(touch.core()) : nullptr;
  if (copy)
    touch.filledBy = copy->filledBy;

  Judge judge(context, openClobbers_, buffer, touch, clock);
  meetLineRecords(judge, touch, line, bytes, copy, state);
  if (!log.writes.empty() || !log.reads.empty()) {
    const Region own = Region::of(range);
    const auto meet = [&](const RegionRecord &record) {
      if (judge.followsPipeAccess(record.touch) &&
          (!copy || !record.touch.writes() || copy->holds(record.touch)))
        return replacesEarlier(touch) && encloses(own, record.region) ? Meeting::Replaced
                                                                      : Meeting::Kept;
      const LineMask theirs = touch.isCachedStore() && record.touch.writes()
                                  ? maskOf(line, record.region)
                                  : maskOf(line, own.firstOverlap(record.region));
      if (theirs != 0)
        meetInLine(judge, touch, line, bytes, copy, record.touch, theirs);
      return theirs == 0 ? Meeting::SpeaksForCrowd : judge.meetingWith(record.touch);
    };
    log.writes.sweep(touch.isCachedStore() ? Region::of({line, line + cacheLineBytes}) : own,
                     touch.core(), meet);
    if (touch.writes())
      log.reads.sweep(own, touch.core(), meet);
  }
  if (copy && touch.writes())
    copy->stored |= bytes;
  state.add(touch, bytes);
}

Knowledge Shadow::releasesIn(Buffer buffer, const Region &region) {
  Knowledge gain;
  logOf(buffer).writes.sweep(region, CoreId{}, [&](const RegionRecord &record) {
    if (!region.firstOverlap(record.region).empty())
      gain.join(record.release);
    return Meeting::Kept;
  });
  return gain;
}

void Shadow::settle() {
  // A copy that outlives the launch can still be older than any write to GM.
  const bool keepsLines =
      llvm::any_of(caches_, [](const Shared<CoreCache> &cache) { return !cache->lines.empty(); });
  for (auto log = logs_.begin(); log != logs_.end(); ++log) {
    if (keepsLines && !log->second->lines.empty())
      log->second.edit().reads = {};
    else
      logs_.erase(log);
  }
}

int64_t Shadow::heldBytes() const {
  int64_t bytes = 0;
  for (const auto &[buffer, log] : logs_)
    bytes += log->reads.heldBytes() + log->writes.heldBytes() + log->lines.heldBytes();
  return bytes;
}

void Shadow::describe(Canon &canon) const {
  for (const auto &[buffer, log] : logs_) {
    log->reads.describe(canon, buffer);
    log->writes.describe(canon, buffer);
    log->lines.describe(canon, buffer);
  }
  for (const Shared<CoreCache> &cache : caches_) {
    for (const Hazard &hazard : cache->seenUncleaned) {
      canon.unordered([&] {
        canon.add('e', hazard.earlier.core(), hazard.earlier.instruction, hazard.buffer,
                  hazard.earlierBytes);
        hazard.later.describe(canon);
      });
    }
  }
}

} // namespace ptovm
