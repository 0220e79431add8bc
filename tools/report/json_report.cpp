#include "tools/report/json_report.h"

#include "isa/support/words.h"

#include <llvm/ADT/StringSet.h>

#include <cmath>

namespace ptovm {
namespace {

Json jsonOfPlace(const SourceLocation &place, const SourceMap &sources) {
  return {{"file", sources.files[place.file].path}, {"line", place.line}, {"column", place.column}};
}

void addUnlessEmpty(Json &object, const char *key, const std::string &text) {
  if (!text.empty())
    object[key] = text;
}

Json jsonOfSite(const Site &site, const SourceMap &sources) {
  const SourceLocation &place = sources.locations[site.location];
  Json json = jsonOfPlace(place, sources);
  if (site.actor) {
    json["rank"] = indexOf(site.actor->rank);
    json["core"] = site.actor->core;
    json["pipe"] = site.actor->pipe;
  }
  addUnlessEmpty(json, "label", site.label);
  addUnlessEmpty(json, "origin", place.origin);
  for (const SourceLocation *inner = &place; inner->parent;
       inner = &sources.locations[*inner->parent])
    addUnlessEmpty(
        json["from"].emplace_back(jsonOfPlace(sources.locations[*inner->parent], sources)), "macro",
        inner->macro);
  return json;
}

Json jsonOfFinding(const Diagnostic &finding, const Diagnostics &all, const SourceMap &sources) {
  Json json{{"code", infoOf(finding.code).name.str()},
            {"severity", finding.severity == Severity::Error ? "error" : "warning"},
            {"message", finding.message},
            {"help", finding.help},
            {"count", finding.count}};
  if (finding.expected)
    json["expected"] = true;
  if (const std::optional<size_t> cause = causeOf(finding, all))
    json["cause"] = *cause;
  addUnlessEmpty(json, "replay", finding.replay);
  addUnlessEmpty(json, "reproduce", finding.reproduce);
  Json &sites = json["sites"] = Json::array();
  for (const Site &site : finding.sites)
    sites.push_back(jsonOfSite(site, sources));
  return json;
}

Json jsonOfElement(Scalar value) {
  if (isInteger(value.type))
    return isUnsigned(value.type) ? Json(value.bits) : Json(value.integer());
  const double exact = value.toDouble();
  return std::isfinite(exact) ? Json(exact) : Json(toString(value));
}

Json jsonOfScratchMap(const ScratchMap &map) {
  Json tiles = Json::array();
  for (const ScratchMap::Entry &entry : map.entries)
    tiles.push_back({{"name", entry.name},
                     {"type", entry.type},
                     {"address", entry.bytes.begin},
                     {"bytes", entry.bytes.size()},
                     {"aliases", entry.aliases},
                     {"more_aliases", entry.moreAliases}});
  return {{"capacity", map.capacity},
          {"used", map.used},
          {"left", map.room()},
          {"cut", map.isCut},
          {"tiles", std::move(tiles)}};
}

Json jsonOfStatistics(const Statistics &statistics) {
  Json json;
  for (const Pipe pipe : IdRange(Pipe::All)) {
    const Statistics::PipeLoad &load = statistics.pipes[indexOf(pipe)];
    json["pipes"][nameOf(pipe).str()] = {{"instructions", load.instructions},
                                         {"syncs", load.syncs},
                                         {"bytes_read", load.bytesRead},
                                         {"bytes_written", load.bytesWritten}};
  }
  json["bytes_moved"] = statistics.moved;
  json["cache"] = {{"hits", statistics.cache.hits},
                   {"misses", statistics.cache.misses},
                   {"write_backs", statistics.cache.writeBacks},
                   {"evictions", statistics.cache.evictions}};
  json["scratchpads"] = jsonOfScratchpads(statistics.scratchpads);
  return json;
}

double roundedTo(double value, double steps) { return std::round(value * steps) / steps; }

Json jsonOfLine(LocationId location, const SourceMap &sources) {
  const SourceLocation &place = sources.locations[location];
  return {{"file", sources.files[place.file].path}, {"line", place.line}};
}

void addJsonOfTime(JsonObjectStream &report, const TimeReport &time, const SourceMap &sources) {
  const Estimate &estimate = time.estimate;
  report.add("card", nameOf(estimate.card));
  report.add("cycles", estimate.cycles);
  report.add("microseconds", roundedTo(estimate.microseconds(), 1e3));
  report.add("bottleneck", nameOf(estimate.bottleneck()));
  report.add("verdict", time.verdict());
  Json tips = Json::array();
  for (const Tip &tip : time.tips) {
    tips.push_back({{"cause", tip.cause}, {"try", tip.remedy}});
    if (tip.location)
      tips.back().update(jsonOfLine(*tip.location, sources));
  }
  report.add("advice", tips);
  report.add("notes", time.caveats);
  Json pipes = Json::object();
  for (Pipe pipe : IdRange(Pipe::All))
    if (const PipeShare &share = estimate.pipes[indexOf(pipe)]; share.cores > 0)
      pipes[nameOf(pipe).str()] = {{"busy_cycles", share.meanBusy()},
                                   {"ratio", roundedTo(share.ratio(), 1e6)},
                                   {"critical_cycles", share.critical}};
  report.add("pipes", pipes);
  streamJsonArray(report.begin("lines"), [&](llvm::function_ref<void(Json)> add) {
    for (const LineTime &line : time.lines) {
      Json entry = jsonOfLine(line.location, sources);
      entry.update({{"count", line.count},
                    {"cycles", line.cycles},
                    {"critical_cycles", line.critical},
                    {"pipe", nameOf(line.pipe)}});
      add(std::move(entry));
    }
  });
}

} // namespace

void writeJsonReport(const Console &console, Verdict verdict, const Diagnostics &findings,
                     const SourceMap &sources,
                     llvm::function_ref<void(JsonObjectStream &)> members) {
  {
    JsonObjectStream report(console.out);
    report.add("status", wordAt("ok error invalid limit", indexOf(verdict)));
    if (members)
      members(report);
    streamJsonArray(report.begin("findings"), [&](auto add) {
      for (const Diagnostic &finding : findings)
        add(jsonOfFinding(finding, findings, sources));
    });
  }
  console.out << '\n';
}

Json jsonOfScratchpads(llvm::ArrayRef<ScratchMap> maps) {
  Json scratchpads = Json::object();
  for (const ScratchMap &map : maps)
    scratchpads[nameOf(map.space).str()] = jsonOfScratchMap(map);
  return scratchpads;
}

Json jsonOfAssumptions(const RunAssumptions &assumed) {
  Json list = Json::array();
  for (const RunAssumption &assumption : assumed)
    list.push_back({{"kind", nameOf(assumption.kind)}, {"message", assumption.message}});
  return list;
}

void addJsonMemory(JsonObjectStream &object, llvm::ArrayRef<ShownValues> memory) {
  llvm::StringSet<> written;
  JsonObjectStream operands(object.begin("memory"));
  for (const ShownValues &shown : memory)
    if (written.insert(shown.operand).second)
      streamJsonArray(operands.begin(shown.operand), [&](auto add) {
        for (const Scalar value : shown.values)
          add(jsonOfElement(value));
      });
}

void addJsonOfRun(JsonObjectStream &report, const Machine &machine, const RunAssumptions &assumed,
                  llvm::ArrayRef<ShownValues> memory, llvm::StringRef output,
                  const Recorded &recorded) {
  report.add("instructions", machine.instructionCount());
  report.add("assumed", jsonOfAssumptions(assumed));
  addJsonMemory(report, memory);
  report.add("output", output);
  if (recorded.statistics)
    report.add("stats", jsonOfStatistics(*recorded.statistics));
  if (recorded.time)
    addJsonOfTime(report, *recorded.time, machine.module().sources);
}

} // namespace ptovm
