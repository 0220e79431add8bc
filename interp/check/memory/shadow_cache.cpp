// The part of `Shadow` that follows lines into and out of the caches.
#include "interp/check/memory/shadow.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

bool isDirtyStoreOf(const LineRecord &record, CoreId core) {
  return record.touch.isCachedStore() && record.touch.core() == core && record.touch.cleaned == 0;
}

} // namespace

LineState *Shadow::findLine(GmAddress line) {
  const auto log = logs_.find(Buffer(line));
  return log == logs_.end() ? nullptr : log->second.edit().lines.find(line.offset());
}

LineCopy *Shadow::findCopy(CoreId core, GmAddress line) {
  LineState *state = findLine(line);
  return state ? state->findCopy(core) : nullptr;
}

void Shadow::fill(Origin origin, GmAddress line, std::shared_ptr<const Clock> since) {
  logOf(Buffer(line))
      .lines.at(line.offset())
      .addCopy({origin.core, origin.instruction, std::move(since), 0, false, {}});
  caches_[origin.core].edit().lines.insert(line);
}

std::vector<GmAddress> Shadow::cachedLinesOf(CoreId core) const {
  std::vector<GmAddress> lines(caches_[core]->lines.begin(), caches_[core]->lines.end());
  llvm::sort(lines);
  return lines;
}

void Shadow::clean(const Reporter &reporter, const event::CacheCommand &command,
                   const Clock &clock) {
  if (command.line) {
    if (caches_[clock.core]->lines.contains(*command.line))
      cleanLine(reporter, command, *command.line, clock);
    return;
  }
  for (const GmAddress line : cachedLinesOf(clock.core))
    cleanLine(reporter, command, line, clock);
  // An emptied table keeps its buckets, which every later `dcci.entire` would walk.
  if (caches_[clock.core]->lines.getMemorySize() > 0)
    caches_[clock.core].edit().lines = {};
}

void Shadow::cleanLine(const Reporter &reporter, const event::CacheCommand &command, GmAddress line,
                       const Clock &clock) {
  const CoreId core = clock.core;
  LineState &state = *findLine(line);
  state.copies.erase(state.findCopy(core));
  for (LineRecord &record : state.writes) {
    if (!isDirtyStoreOf(record, core))
      continue;
    if (command.discards)
      reporter.reportLostStore(record.touch, Buffer(line), firstRunOf(line.offset(), record.bytes),
                               command.origin);
    record.touch.cleaned = clock.own.epoch();
    record.touch.cleanedBy = command.origin.instruction;
  }

  CoreCache &cache = caches_[core].edit();
  cache.lines.erase(line);
  std::erase_if(cache.seenUncleaned, [&](const Hazard &hazard) {
    if (hazard.buffer.address(hazard.earlierBytes.begin).line() != line)
      return false;
    if (clock.knows(hazard.later.stamp))
      reporter.report(hazard);
    return true;
  });
  std::erase_if(openClobbers_, [&](const Judge::OpenClobber &open) {
    const bool isThisLine = open.core == core && open.line == line;
    if (isThisLine && !command.discards)
      reporter.findings.edit(open.finding)
          .sites.push_back(siteOf(reporter.machine, {core, Pipe::S, command.origin.instruction},
                                  command.atExit ? "the flush at exit writes back all 64 bytes"
                                                 : "writes back all 64 bytes"));
    return isThisLine;
  });
}

llvm::SmallVector<Count, 4> Shadow::pendingStores(GmAddress line, const Clock &clock) {
  llvm::SmallVector<Count, 4> epochs;
  for (const LineRecord &record : findLine(line)->writes)
    if (record.touch.isCachedStore() && record.touch.core() == clock.core &&
        gapBefore(record.touch, clock) != Gap::None)
      epochs.push_back(record.touch.stamp.count);
  return epochs;
}

void Shadow::forEachUncleanedStore(const Touch &read, GmAddress address,
                                   llvm::function_ref<void(const Hazard &)> visit) {
  const LineState *state = findLine(address.line());
  if (!state)
    return;
  const ByteRange range = bytesAt(address, read.type);
  for (const LineRecord &record : state->writes) {
    const Touch &store = record.touch;
    if (store.isCachedStore() && store.cleaned == 0 &&
        (record.bytes & maskOf(address.line().offset(), range)) != 0 &&
        (store.core() != read.core() || read.route != Touch::Route::Cached))
      visit({Code::UnflushedWrite, Gap::Clean, store, read, Buffer(address), range, range, 0, {}});
  }
}

void Shadow::relyOnStores(const Touch &read, GmAddress address, const Clock &clock) {
  forEachUncleanedStore(read, address, [&](const Hazard &hazard) {
    const Touch &store = hazard.earlier;
    const auto isNoted = [&](const Hazard &other) {
      return other.earlier.stamp == store.stamp && other.later.core() == read.core();
    };
    if (clock.knows({store.core(), Lane::Flushed, store.stamp.count}) &&
        llvm::none_of(caches_[store.core()]->seenUncleaned, isNoted))
      caches_[store.core()].edit().seenUncleaned.push_back(hazard);
  });
}

void Shadow::reportAwaitedStores(const Reporter &reporter, const Touch &read, GmAddress address) {
  forEachUncleanedStore(read, address, [&](const Hazard &hazard) { reporter.report(hazard); });
}

void Shadow::reportDirtyLines(const Reporter &reporter) {
  for (const CoreId core : IdRange(caches_.nextId()))
    for (const GmAddress line : cachedLinesOf(core))
      for (const LineRecord &record : findLine(line)->writes)
        if (isDirtyStoreOf(record, core))
          reporter.reportLostStore(record.touch, Buffer(line),
                                   firstRunOf(line.offset(), record.bytes), std::nullopt);
}

} // namespace ptovm
