#include "tools/cli/run_recording.h"

namespace ptovm {
namespace {

void writeJsonScratchMap(llvm::json::OStream &json, const ScratchMap &map) {
  json.attribute("capacity", map.capacity);
  json.attribute("used", map.used);
  json.attribute("left", map.room());
  json.attributeArray("tiles", [&] {
    for (const ScratchMap::Entry &entry : map.entries)
      json.object([&] {
        json.attribute("name", jsonText(entry.name));
        json.attribute("type", entry.type);
        json.attribute("address", entry.bytes.begin);
        json.attribute("bytes", entry.bytes.size());
        json.attributeArray("aliases", [&] {
          for (const std::string &alias : entry.aliases)
            json.value(jsonText(alias));
        });
      });
  });
}

} // namespace

void RunRecording::declare(OptionList &options) {
  options.text("--trace", "FILE", "Save the run as a Chrome/Perfetto trace, in logical time",
               tracePath_);
  options.text("--timeline", "FILE", "Save the run as an SVG picture, in logical time",
               timelinePath_);
  options.flag("--stats", "Count instructions, bytes and cache hits, and map the scratchpads",
               wantsStatistics_);
}

void RunRecording::checkFiles(OutputGuard guard) const {
  guard.claim("--trace", tracePath_);
  guard.claim("--timeline", timelinePath_);
}

Observer *RunRecording::observer() {
  return wantsTrace() || wantsStatistics_ ? static_cast<Observer *>(this) : nullptr;
}

void RunRecording::observe(const Machine &machine, const Event &event) {
  if (wantsTrace())
    recorder_.observe(machine, event);
  if (wantsStatistics_)
    collector_.observe(machine, event);
}

void RunRecording::saveFiles(const Console &console, OutputBatch &batch, const Machine &machine,
                             const Diagnostics &findings) const {
  if (!wantsTrace())
    return;
  const Trace trace = recorder_.finish(machine, findings);
  if (!tracePath_.empty())
    batch.add(tracePath_, [&](llvm::raw_ostream &out) { out << toChromeTrace(trace, machine); });
  if (!timelinePath_.empty())
    batch.add(timelinePath_, [&](llvm::raw_ostream &out) { out << toTimelineSvg(trace, machine); });
  if (trace.isCut && !console.quiet)
    console.err << "note: the run is long, so only its start was recorded\n";
}

void RunRecording::printStatistics(const Console &console, const Machine &machine) const {
  if (wantsStatistics_)
    console.out << toText(collector_.finish(machine));
}

void RunRecording::writeJsonStatistics(llvm::json::OStream &json, const Machine &machine) const {
  if (!wantsStatistics_)
    return;
  const Statistics statistics = collector_.finish(machine);
  json.attributeObject("stats", [&] {
    json.attributeObject("pipes", [&] {
      for (Pipe pipe : IdRange(Pipe::All))
        json.attributeObject(nameOf(pipe), [&] {
          const Statistics::PipeLoad &load = statistics.pipes[indexOf(pipe)];
          json.attribute("instructions", load.instructions);
          json.attribute("syncs", load.syncs);
          json.attribute("bytes_read", load.bytesRead);
          json.attribute("bytes_written", load.bytesWritten);
        });
    });
    json.attributeObject("bytes_moved", [&] {
      for (const auto &[route, bytes] : statistics.moved)
        json.attribute(route, bytes);
    });
    json.attributeObject("cache", [&] {
      json.attribute("hits", statistics.cache.hits);
      json.attribute("misses", statistics.cache.misses);
      json.attribute("write_backs", statistics.cache.writeBacks);
      json.attribute("evictions", statistics.cache.evictions);
    });
    json.attributeObject("scratchpads", [&] {
      for (const ScratchMap &map : statistics.scratchpads)
        json.attributeObject(nameOf(map.space), [&] { writeJsonScratchMap(json, map); });
    });
  });
}

} // namespace ptovm
