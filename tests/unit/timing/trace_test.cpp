#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tests/unit/timing/traced_run.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

std::shared_ptr<const Program> compileBuffering(const char *buffers) {
  return compileText(contentsOf(sourcePath("programs/tutorial/buffering.pto")),
                     {.defines = {{"BUFFERS", buffers}}});
}

} // namespace

TEST_CASE("two buffers overlap loads with arithmetic, and one does not, under any schedule") {
  const TracedRun single(compileBuffering("1"));
  const TracedRun twice(compileBuffering("2"));
  CHECK(single.workOn(Pipe::MTE2)[1].start >= single.workOn(Pipe::MTE3)[0].end);
  CHECK(twice.workOn(Pipe::MTE2)[1].start < twice.workOn(Pipe::V)[0].end);
  CHECK(twice.workOn(Pipe::MTE2)[2].start >= twice.workOn(Pipe::MTE3)[0].end);
  CHECK(twice.trace.duration * 3 < single.trace.duration * 2);
  // Three flags in each of six rounds, and one more for each buffer.
  CHECK(single.trace.arrows.size() == 19);
  CHECK(twice.trace.arrows.size() == 20);
  for (const ScheduleSpec &schedule : tracedSchedules)
    CHECK(TracedRun(compileBuffering("2"), schedule).svg() == twice.svg());
}

TEST_CASE(
    "an arrow leads from each notify to its waiter, and from each cross-core set to its wait") {
  for (const char *source : {R"(.ranks 3
                                .global count, i32[1]
                                .core vector, rank=0
                                  twait.ge count[0], 2
                                .core vector
                                  tnotify.add count[0]@0, 1)",
                             R"(.core cube
                                  wait_cross_core 2, 5
                                .core vector
                                  set_cross_core mte3, 2, 5)"})
    for (const ScheduleSpec &schedule : tracedSchedules) {
      const TracedRun run(compileText(source), schedule);
      const Trace &trace = run.trace;
      REQUIRE(trace.arrows.size() == 2);
      CHECK(trace.arrows[0].to == trace.arrows[1].to);
      CHECK(trace.slices[trace.arrows[0].from].lane != trace.slices[trace.arrows[1].from].lane);
      for (const Arrow &arrow : trace.arrows)
        CHECK(trace.slices[arrow.from].end <= trace.slices[arrow.to].start);
    }
}

TEST_CASE("a finding is marked on both ends, in the rounds that met") {
  const TracedRun run(compileText(R"(.global x, f32[4,64] = 1
                                     .global y, f32[4,64]
                                     .tile %t, vec, f32[1,64], count=2
                                     .for %i, 0, 4
                                       pipe_barrier mte2
                                       rem %b, %i, 2
                                       tload %t[%b], x[%i, 0]
                                       set_flag mte2, mte3, %i
                                       wait_flag mte2, mte3, %i
                                       tstore y[%i, 0], %t[%b]
                                     .endfor)"));
  REQUIRE(run.trace.marks.size() == 1);
  std::vector<int64_t> starts;
  for (SliceId id : run.trace.marks[0].slices)
    starts.push_back(run.trace.slices[id].start);
  // The third load overwrites what the first store reads; the second store has the other slot.
  CHECK(starts == std::vector{run.workOn(Pipe::MTE2)[2].start, run.workOn(Pipe::MTE3)[0].start});
  CHECK(mentions(run.svg(), "pipe-race at line 7 and line 10: "));
  CHECK(llvm::StringRef(run.svg()).count(R"(class="marked")") == 2);
}

TEST_CASE("a deadlock is marked on the wait that never ends") {
  const TracedRun run(compileText("wait_flag v, mte3, 2\npipe_barrier all"));
  REQUIRE(run.trace.marks.size() == 1);
  REQUIRE(!run.trace.marks[0].slices.empty());
  const Slice &wait = run.trace.slices[run.trace.marks[0].slices[0]];
  CHECK(wait.lane.pipe == Pipe::MTE3);
  CHECK(!wait.finished);
}

TEST_CASE("a long run is cut, and says so") {
  const TracedRun whole(compileBuffering("2"));
  const TracedRun cut(compileBuffering("2"), {}, 40);
  CHECK(cut.trace.slices.size() < 44);
  CHECK(mentions(cut.svg(), "Cut: "));
  CHECK(mentions(toChromeTrace(cut.trace, cut.simulation.machine()), R"("cut":true)"));
  CHECK(whole.svg().find("Cut: ") == std::string::npos);
}

TEST_CASE("users' text stays text in a timeline and in a trace") {
  const ScratchFolder folder;
  const std::string path = folder.write("<a&b>\xFF.pto", "assert 0, \"</svg><script>&\\\"\"\n");
  REQUIRE(runPtovm({"run", path, "--timeline", "t.svg", "--trace", "t.json"}, {}, folder.path())
              .status == 1);
  const std::string svg = folder.read("t.svg");
  CHECK(mentions(svg, "&lt;a&amp;b&gt;"));
  CHECK(mentions(svg, "&lt;/svg&gt;&lt;script&gt;&amp;"));
  CHECK(llvm::json::isUTF8(svg));
  CHECK(parseJsonObject(folder.read("t.json")).getArray("traceEvents") != nullptr);
}

TEST_CASE("each flow of a Chrome trace starts and ends inside a slice of its thread") {
  const TracedRun run(compileBuffering("2"));
  const llvm::json::Object root =
      parseJsonObject(toChromeTrace(run.trace, run.simulation.machine()));
  const llvm::json::Array &events = *root.getArray("traceEvents");
  size_t ends = 0;
  for (const llvm::json::Value &value : events) {
    const llvm::json::Object &flow = *value.getAsObject();
    if (flow.getString("cat") != "flow")
      continue;
    ++ends;
    CHECK(llvm::count_if(events, [&](const llvm::json::Value &other) {
            const llvm::json::Object &slice = *other.getAsObject();
            const int64_t since = *flow.getInteger("ts") - *slice.getInteger("ts");
            return slice.getString("cat") == "sync" &&
                   slice.getInteger("tid") == flow.getInteger("tid") && since >= 0 &&
                   since < *slice.getInteger("dur");
          }) == 1);
  }
  CHECK(ends == 40);
}

TEST_CASE("--stats counts instructions, bytes, cache hits and scratchpad") {
  const llvm::json::Object report =
      runPtovm({"run", "-", "--stats", "--json", "--sync", "auto"}, R"(
      .global x, f32[4,64]
      .global n, i32[32]
      .tile %t, vec, f32[4,64], at=0
      .tile %half, vec, f32[2,64], at=768
      tload %t, x
      tadd %t, %t, %t
      tstore x, %t
      ldgm %a, n[0]
      ldgm %a, n[15]
      stgm n[16], %a)")
          .json();
  const auto at = [&](std::initializer_list<llvm::StringRef> path, llvm::StringRef key) {
    const llvm::json::Object *object = report.getObject("stats");
    for (llvm::StringRef step : path)
      object = object ? object->getObject(step) : nullptr;
    return object ? object->getInteger(key).value_or(-1) : -1;
  };
  CHECK(at({"pipes", "s"}, "instructions") == 3);
  CHECK(at({"pipes", "v"}, "instructions") == 1);
  CHECK(at({"pipes", "v"}, "bytes_written") == 4 * 64 * 4);
  CHECK(at({"bytes_moved"}, "gm -> vec") == 4 * 64 * 4);
  CHECK(at({"bytes_moved"}, "vec -> gm") == 4 * 64 * 4);
  CHECK(at({"cache"}, "hits") == 1);
  CHECK(at({"cache"}, "misses") == 2);
  CHECK(at({"cache"}, "write_backs") == 1);
  CHECK(at({"scratchpads", "vec"}, "used") == 768 + 512);
  CHECK(at({"scratchpads", "vec"}, "left") == 192 * 1024 - 768 - 512);
}

} // namespace ptovm::test
