#include "interp/engine/describe_code.h"
#include "interp/timing/trace.h"
#include "isa/support/format.h"
#include "isa/support/json.h"
#include "isa/support/text.h"

#include <set>

namespace ptovm {
namespace {

/// An ordered object copies its members as it grows, and a trace has many.
Json objectWithRoomFor(size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t &>().reserve(members);
  return object;
}

/// A core is a process and each of its pipes a thread. Both count from 1, since 0 means "idle".
Json chromeEvent(const char *phase, llvm::StringRef name, TraceLane lane, int64_t time) {
  Json event = objectWithRoomFor(8);
  event["ph"] = phase;
  event["name"] = name;
  event["pid"] = indexOf(lane.core) + 1;
  event["tid"] = indexOf(lane.core) * pipeCount + indexOf(lane.pipe) + 1;
  event["ts"] = time;
  return event;
}

class ChromeEventWriter {
public:
  ChromeEventWriter(const Trace &trace, const Machine &machine, llvm::function_ref<void(Json)> add)
      : trace_(trace), machine_(machine), add_(add) {}

  void write() {
    writeLaneNames();
    for (const Slice &slice : trace_.slices)
      writeSlice(slice);
    for (size_t index = 0; index < trace_.arrows.size(); ++index)
      writeArrow(trace_.arrows[index], index + 1);
    for (const FindingMark &mark : trace_.marks)
      writeMark(mark);
    if (trace_.isCut)
      writeNotice("the trace is cut here; the run went on", trace_.duration);
  }

private:
  void writeLaneNames() {
    std::set<TraceLane> lanes;
    for (const Slice &slice : trace_.slices)
      lanes.insert(slice.lane);
    const auto name = [&](llvm::StringRef kind, TraceLane lane, llvm::StringRef value) {
      Json event = chromeEvent("M", kind, lane, 0);
      event["args"]["name"] = value;
      add_(std::move(event));
    };
    for (TraceLane lane : lanes) {
      const Core &core = machine_.core(lane.core);
      if (lane.pipe == Pipe::S)
        name("process_name", lane, formatText("rank {} {}", indexOf(core.rank), core.name()));
      name("thread_name", lane, nameOf(lane.pipe));
    }
  }

  void writeSlice(const Slice &slice) {
    if (slice.kind == Slice::Kind::Join)
      return writeNotice("end of launch", slice.start);
    if (!slice.finished && trace_.isCut)
      return;
    constexpr llvm::StringLiteral categories = "issue scalar work sync";
    // A wait covers the time for which it held its lane.
    const int64_t begin = slice.kind == Slice::Kind::Sync ? slice.ready : slice.start;
    const Module &module = machine_.module();
    const SourceLocation &place = module.sources.locations[module.code[slice.instruction].location];
    Json event = chromeEvent("X", slice.name, slice.lane, begin);
    event["dur"] = slice.end - begin;
    event["cat"] = wordAt(categories, indexOf(slice.kind));
    Json &arguments = event["args"] = objectWithRoomFor(5);
    arguments["file"] = module.sources.files[place.file].path;
    arguments["line"] = place.line;
    arguments["source"] = statementOf(module, slice.instruction);
    if (slice.bytes != 0)
      arguments["bytes"] = slice.bytes;
    if (!slice.finished)
      arguments["finished"] = false;
    add_(std::move(event));
  }

  void writeArrow(const Arrow &arrow, size_t id) {
    for (const auto &[phase, end] : {std::pair("s", arrow.from), std::pair("f", arrow.to)}) {
      Json event =
          chromeEvent(phase, arrow.name, trace_.slices[end].lane, trace_.slices[end].start);
      event["cat"] = "flow";
      event["bp"] = "e";
      event["id"] = id;
      add_(std::move(event));
    }
  }

  void writeMark(const FindingMark &mark) {
    const auto write = [&](TraceLane lane, int64_t time, const char *scope) {
      Json event = chromeEvent("i", infoOf(mark.finding.code).name, lane, time);
      event["cat"] = "finding";
      event["s"] = scope;
      event["args"] = {{"message", mark.finding.message}, {"help", mark.finding.help}};
      add_(std::move(event));
    };
    for (SliceId id : mark.slices)
      write(trace_.slices[id].lane, trace_.slices[id].start, "t");
    if (mark.slices.empty())
      write({}, trace_.duration, "g");
  }

  void writeNotice(llvm::StringRef notice, int64_t time) {
    Json event = chromeEvent("i", notice, {}, time);
    event["s"] = "g";
    add_(std::move(event));
  }

  const Trace &trace_;
  const Machine &machine_;
  llvm::function_ref<void(Json)> add_;
};

} // namespace

void writeChromeTrace(llvm::raw_ostream &out, const Trace &trace, const Machine &machine) {
  {
    JsonObjectStream file(out);
    file.add("otherData",
             {{"time", "logical: from dependencies and sizes, not cycles"}, {"cut", trace.isCut}});
    streamJsonArray(file.begin("traceEvents"), [&](llvm::function_ref<void(Json)> add) {
      ChromeEventWriter(trace, machine, add).write();
    });
  }
  out << '\n';
}

} // namespace ptovm
