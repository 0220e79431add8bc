#include "interp/engine/describe_code.h"
#include "interp/timing/trace.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

namespace ptovm {
namespace {

/// A core is a process and each of its pipes a thread. Both count from 1, since 0 means "idle".
class ChromeTraceWriter {
public:
  ChromeTraceWriter(const Trace &trace, const Machine &machine, llvm::raw_ostream &stream)
      : trace_(trace), machine_(machine), json_(stream) {}

  void write() {
    json_.object([&] {
      json_.attributeObject("otherData", [&] {
        text("time", "logical: from dependencies and sizes, not cycles");
        json_.attribute("cut", trace_.isCut);
      });
      json_.attributeArray("traceEvents", [&] {
        writeLaneNames();
        for (const Slice &slice : trace_.slices)
          writeSlice(slice);
        for (size_t index = 0; index < trace_.arrows.size(); ++index)
          writeArrow(trace_.arrows[index], index + 1);
        for (const FindingMark &mark : trace_.marks)
          writeMark(mark);
        if (trace_.isCut)
          writeNotice("the trace is cut here; the run went on", trace_.duration);
      });
    });
  }

private:
  void text(llvm::StringRef key, llvm::StringRef value) {
    json_.attribute(key, validText(value.str()));
  }

  void event(llvm::StringRef phase, llvm::StringRef name, TraceLane lane, int64_t time,
             llvm::function_ref<void()> rest) {
    json_.object([&] {
      text("ph", phase);
      text("name", name);
      json_.attribute("pid", indexOf(lane.core) + 1);
      json_.attribute("tid", indexOf(lane.core) * pipeCount + indexOf(lane.pipe) + 1);
      json_.attribute("ts", time);
      rest();
    });
  }

  void writeLaneNames() {
    std::set<TraceLane> lanes;
    for (const Slice &slice : trace_.slices)
      lanes.insert(slice.lane);
    const auto name = [&](llvm::StringRef kind, TraceLane lane, llvm::StringRef value) {
      event("M", kind, lane, 0,
            [&] { json_.attributeObject("args", [&] { text("name", value); }); });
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
    event("X", slice.name, slice.lane, begin, [&] {
      json_.attribute("dur", slice.end - begin);
      text("cat", wordAt(categories, indexOf(slice.kind)));
      json_.attributeObject("args", [&] {
        const SourceLocation &place =
            module.sources.locations[module.code[slice.instruction].location];
        text("file", module.sources.files[place.file].path);
        json_.attribute("line", place.line);
        text("source", statementOf(module, slice.instruction));
        if (slice.bytes != 0)
          json_.attribute("bytes", slice.bytes);
        if (!slice.finished)
          json_.attribute("finished", false);
      });
    });
  }

  void writeArrow(const Arrow &arrow, size_t id) {
    for (const auto &[phase, end] : {std::pair("s", arrow.from), std::pair("f", arrow.to)})
      event(phase, arrow.name, trace_.slices[end].lane, trace_.slices[end].start, [&] {
        text("cat", "flow");
        text("bp", "e");
        json_.attribute("id", id);
      });
  }

  void writeMark(const FindingMark &mark) {
    const llvm::StringRef code = infoOf(mark.finding.code).name;
    const auto write = [&](TraceLane lane, int64_t time, llvm::StringRef scope) {
      event("i", code, lane, time, [&] {
        text("cat", "finding");
        text("s", scope);
        json_.attributeObject("args", [&] {
          text("message", mark.finding.message);
          text("help", mark.finding.help);
        });
      });
    };
    for (SliceId id : mark.slices)
      write(trace_.slices[id].lane, trace_.slices[id].start, "t");
    if (mark.slices.empty())
      write({}, trace_.duration, "g");
  }

  void writeNotice(llvm::StringRef notice, int64_t time) {
    event("i", notice, {}, time, [&] { text("s", "g"); });
  }

  const Trace &trace_;
  const Machine &machine_;
  llvm::json::OStream json_;
};

} // namespace

std::string toChromeTrace(const Trace &trace, const Machine &machine) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  ChromeTraceWriter(trace, machine, stream).write();
  return text + "\n";
}

} // namespace ptovm
