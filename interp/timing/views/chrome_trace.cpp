#include "interp/engine/describe_code.h"
#include "interp/timing/views/trace.h"
#include "isa/support/format.h"
#include "isa/support/json.h"

namespace ptovm {
namespace {

/// An ordered object copies its members as it grows, and a trace has many.
Json objectWithRoomFor(size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t &>().reserve(members);
  return object;
}

/// A core is a process and each of its pipes a thread. Both count from 1, since 0 means "idle".
Json chromeEvent(const char *phase, llvm::StringRef name, TimedLane lane, Cycles time) {
  Json event = objectWithRoomFor(8);
  event["ph"] = phase;
  event["name"] = name;
  event["pid"] = indexOf(lane.core) + 1;
  event["tid"] = indexOf(lane.core) * pipeCount + indexOf(lane.pipe) + 1;
  event["ts"] = time;
  return event;
}

llvm::StringRef categoryOf(TimedStep::Kind kind) {
  using enum TimedStep::Kind;
  return kind == Work ? "work" : kind == Sync ? "sync" : kind == Scalar ? "scalar" : "issue";
}

class ChromeEventWriter {
public:
  ChromeEventWriter(const Trace &trace, const Machine &machine, llvm::function_ref<void(Json)> add)
      : trace_(trace), machine_(machine), add_(add) {}

  void write() {
    writeLaneNames();
    for (const Slice &slice : trace_.slices)
      writeSlice(slice);
    if (!trace_.hasSlices)
      writeStretches();
    for (size_t index = 0; index < trace_.arrows.size(); ++index)
      writeArrow(trace_.arrows[index], index + 1);
    for (const FindingMark &mark : trace_.marks)
      writeMark(mark);
    for (const Cycles time : trace_.launches) {
      Json event = chromeEvent("i", "end of launch", {}, time);
      event["s"] = "g";
      add_(std::move(event));
    }
  }

private:
  void writeLaneNames() {
    const auto describe = [&](llvm::StringRef kind, TimedLane lane, const char *key, Json value) {
      Json event = chromeEvent("M", kind, lane, 0);
      event["args"][key] = std::move(value);
      add_(std::move(event));
    };
    for (const auto &[position, shown] : llvm::enumerate(trace_.cores)) {
      const Core &core = machine_.core(shown.id);
      const TimedLane first{shown.id, Pipe::S};
      describe("process_name", first, "name",
               formatText("rank {} {}{}", indexOf(core.rank), core.name(),
                          shown.alike > 0 ? formatText(" and {} like it", shown.alike) : ""));
      describe("process_labels", first, "labels", describeBlockOf(machine_, shown.id));
      describe("process_sort_index", first, "sort_index", position);
    }
    for (const auto &[lane, stretches] : trace_.stretches)
      describe("thread_name", lane, "name", nameOf(lane.pipe));
  }

  /// The part inside the window.
  Json spanEvent(llvm::StringRef category, llvm::StringRef name, LaneSpan span,
                 CodeIndex instruction) const {
    const Module &module = machine_.module();
    const SourceLocation &place = module.sources.locations[module.code[instruction].location];
    Json event = chromeEvent("X", name, span.lane, clip(span.time.from));
    event["dur"] = span.time.overlapWith(trace_.window);
    event["cat"] = category;
    Json &arguments = event["args"] = objectWithRoomFor(6);
    arguments["file"] = module.sources.files[place.file].path;
    arguments["line"] = place.line;
    arguments["source"] = statementOf(module, instruction);
    return event;
  }

  Cycles clip(Cycles time) const { return std::clamp(time, trace_.window.from, trace_.window.to); }
  bool isInside(const Slice &slice) const {
    return trace_.window.overlapWith({slice.start, slice.end}) > 0;
  }

  void writeSlice(const Slice &slice) {
    // The time for which a wait holds its lane is a slice of its own, so that the arrow, which
    // leads to the moment of passing, points forwards.
    if (trace_.window.overlapWith({slice.ready, slice.start}) > 0)
      add_(spanEvent("held", "held", {slice.lane, {slice.ready, slice.start}}, slice.instruction));
    if (slice.finished && !isInside(slice))
      return;
    Json event = spanEvent(categoryOf(slice.kind), slice.name,
                           {slice.lane, {slice.start, slice.end}}, slice.instruction);
    if (slice.bytes != 0)
      event["args"]["bytes"] = slice.bytes;
    if (!slice.finished)
      event["args"]["finished"] = false;
    if (slice.isCritical)
      event["args"]["critical"] = true;
    add_(std::move(event));
  }

  /// Each is a slice as long as the lane was busy in it.
  void writeStretches() {
    std::map<std::pair<TimedLane, Cycles>, Cycles> critical;
    for (const LaneSpan &span : trace_.criticalPath)
      for (Cycles index = (clip(span.time.from) - trace_.window.from) / trace_.stretchLength;;
           ++index) {
        const Cycles cycles =
            trace_.spanOfStretch(static_cast<size_t>(index)).overlapWith(span.time);
        if (cycles == 0)
          break;
        critical[{span.lane, index}] += cycles;
      }
    for (const auto &[lane, stretches] : trace_.stretches)
      for (const auto &[index, stretch] : llvm::enumerate(stretches)) {
        if (stretch.busy == 0)
          continue;
        const TimeSpan time = trace_.spanOfStretch(index);
        Json event = spanEvent("summary",
                               infoOf(machine_.module().code[stretch.instruction].opcode).mnemonic,
                               {lane, {time.to - stretch.busy, time.to}}, stretch.instruction);
        if (2 * critical[{lane, index}] > stretch.busy)
          event["args"]["critical"] = true;
        add_(std::move(event));
      }
  }

  void writeArrow(const Arrow &arrow, size_t id) {
    const Slice &from = trace_.slices[arrow.from];
    const Slice &to = trace_.slices[arrow.to];
    if (!isInside(from) || !isInside(to) || clip(from.start) == clip(to.start))
      return;
    for (const auto &[phase, end] : {std::pair("s", &from), std::pair("f", &to)}) {
      Json event = chromeEvent(phase, arrow.name, end->lane, clip(end->start));
      event["cat"] = "flow";
      event["bp"] = "e";
      event["id"] = id;
      add_(std::move(event));
    }
  }

  void writeMark(const FindingMark &mark) {
    const auto write = [&](TimedLane lane, Cycles time, const char *scope) {
      Json event = chromeEvent("i", infoOf(mark.finding.code).name, lane, clip(time));
      event["cat"] = "finding";
      event["s"] = scope;
      event["args"] = {{"message", mark.finding.message}, {"help", mark.finding.help}};
      add_(std::move(event));
    };
    for (const LaneSpan &spot : mark.spots)
      write(spot.lane, spot.time.from, "t");
    if (mark.spots.empty())
      write({}, trace_.duration, "g");
  }

  const Trace &trace_;
  const Machine &machine_;
  llvm::function_ref<void(Json)> add_;
};

} // namespace

void writeChromeTrace(llvm::raw_ostream &out, const Trace &trace, const Machine &machine) {
  {
    JsonObjectStream file(out);
    file.add("otherData", {{"time", "one microsecond stands for one estimated cycle"},
                           {"card", nameOf(trace.card)},
                           {"cycles", trace.duration},
                           {"summarised", !trace.hasSlices}});
    streamJsonArray(file.begin("traceEvents"), [&](llvm::function_ref<void(Json)> add) {
      ChromeEventWriter(trace, machine, add).write();
    });
  }
  out << '\n';
}

} // namespace ptovm
