#include "interp/state/fault.h"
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

TEST_CASE("two buffers overlap loads with arithmetic, and one does not") {
  const TracedRun single(compileBuffering("1"));
  const TracedRun twice(compileBuffering("2"));
  CHECK(single.workOn(Pipe::MTE2)[1].start >= single.workOn(Pipe::MTE3)[0].end);
  CHECK(twice.workOn(Pipe::MTE2)[1].start < twice.workOn(Pipe::V)[0].end);
  CHECK(twice.workOn(Pipe::MTE2)[2].start >= twice.workOn(Pipe::MTE3)[0].end);
  CHECK(twice.trace.duration * 3 < single.trace.duration * 2);
  // Three flags in each of six rounds, and one more for each buffer.
  CHECK(single.trace.arrows.size() == 19);
  CHECK(twice.trace.arrows.size() == 20);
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
                                  set_cross_core mte3, 2, 5)"}) {
    const TracedRun run(compileText(source));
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
  for (const LaneSpan &spot : run.trace.marks[0].spots)
    starts.push_back(spot.time.from);
  // The third load overwrites what the first store reads; the second store has the other slot.
  CHECK(starts == std::vector{run.workOn(Pipe::MTE2)[2].start, run.workOn(Pipe::MTE3)[0].start});
  CHECK(mentions(run.svg(), "pipe-race at line 7 and line 10: "));
  CHECK(llvm::StringRef(run.svg()).count(R"(class="marked")") == 2);
}

TEST_CASE("a deadlock is marked on the wait that never ends") {
  const TracedRun run(compileText("wait_flag v, mte3, 2\npipe_barrier all"));
  REQUIRE(run.trace.marks.size() == 1);
  REQUIRE(!run.trace.marks[0].spots.empty());
  CHECK(run.trace.marks[0].spots[0].lane.pipe == Pipe::MTE3);
  CHECK(mentions(run.svg(), "never finished"));
}

TEST_CASE("a run with too many steps is summarised over its whole length") {
  const TracedRun whole(compileBuffering("2"));
  const TracedRun summary(compileBuffering("2"), {.mostSlices = 40});
  CHECK(summary.trace.slices.empty());
  Cycles busy = 0;
  for (const LaneStretch &stretch : summary.trace.stretches.at({CoreId{}, Pipe::MTE3}))
    busy += stretch.busy;
  for (const Slice &store : whole.workOn(Pipe::MTE3))
    busy -= store.end - store.start;
  CHECK(busy == 0);
  CHECK(mentions(summary.svg(), R"(class="sum mte3")"));
  CHECK(mentions(summary.chromeTrace(), R"("summarised":true)"));
  CHECK(whole.svg().find(R"(class="sum )") == std::string::npos);
}

TEST_CASE("a window holds only its own steps") {
  const Slice third = TracedRun(compileBuffering("1")).workOn(Pipe::MTE2)[2];
  const TracedRun run(compileBuffering("1"), {.window = {third.start + 5, third.end - 5}});
  REQUIRE(run.workOn(Pipe::MTE2).size() == 1);
  CHECK(run.workOn(Pipe::MTE2)[0].end == third.end);
  CHECK(run.workOn(Pipe::MTE2)[0].isCritical);
  CHECK(run.workOn(Pipe::V).empty());
}

TEST_CASE("cores that behave alike are shown once, unless they are asked for") {
  const auto program = compileText(R"(.blocks 12
                                      .tile %t, vec, f32[8,64]
                                        texpands %t, 1
                                        bne %block, 5, done
                                        pipe_barrier v
                                        texp %t, %t
                                      done:)");
  const TracedRun run(program);
  REQUIRE(run.trace.cores.size() == 2);
  CHECK(run.trace.cores[0].alike == 10);
  CHECK(run.trace.cores[1].id == CoreId{5});
  const Machine &machine = run.simulation.machine();
  CHECK(TracedRun(program, {parseCoreList("all", machine)}).trace.cores.size() == 12);
  CHECK(parseCoreList("vector7, 2-3@0", machine) == std::vector{CoreId{2}, CoreId{3}, CoreId{7}});
  CHECK_THROWS_AS(parseCoreList("cube0", machine), Fault);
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

TEST_CASE("each flow of a Chrome trace leads from the start of a slice to that of a later one") {
  const TracedRun run(compileBuffering("2"));
  const llvm::json::Object root = parseJsonObject(run.chromeTrace());
  const llvm::json::Array &events = *root.getArray("traceEvents");
  size_t ends = 0;
  std::map<int64_t, int64_t> senders;
  for (const llvm::json::Value &value : events) {
    const llvm::json::Object &flow = *value.getAsObject();
    if (flow.getString("cat") != "flow")
      continue;
    ++ends;
    // Perfetto points a flow from the slice that starts first.
    const auto [sender, isNew] = senders.emplace(*flow.getInteger("id"), *flow.getInteger("ts"));
    CHECK((isNew ? flow.getString("ph") == "s" : sender->second < *flow.getInteger("ts")));
    CHECK(llvm::count_if(events, [&](const llvm::json::Value &other) {
            const llvm::json::Object &slice = *other.getAsObject();
            const int64_t since = *flow.getInteger("ts") - *slice.getInteger("ts");
            return slice.getString("cat") == "sync" &&
                   slice.getInteger("tid") == flow.getInteger("tid") && since == 0;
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
