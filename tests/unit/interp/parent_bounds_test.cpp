// A window may reach past the view or tile that it was cut from, but no access may.
#include "interp/state/random.h"
#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::test {
namespace {

/// Lines that stay inside with `AT` at `inside`, and leave their parent with `AT` at `outside`.
struct Boundary {
  const char *code;
  int inside;
  int outside;
  const char *message;
};

/// `%v` and `%flat` have room all round them, so that only their own extents can stop an access.
constexpr const char *surroundings = R"(
.arch a5
.sync auto
.ranks 2
.global x, i32[4096]
.global y, i32[4,8]
.global half, i32[2,8]
.global run, i32[8]
.tile %t, vec, i32[4,8]
.tile %stage, vec, i32[1,8]
.tile %index, vec, i32[1,8], valid=[1,4]
.tile %indices, vec, i32[4,8]
.tile %whole, vec, i32[8,16]
.tile %behind, vec, i32[8,16]
.tile %part, vec, i32[4,8], at=none, within=[8,16]
.tile %inner, vec, i32[4,8], at=none, within=[8,16]
.tile %packed, vec, i32[4,8], at=none
.core vector, rank=0
    view %v, x, shape=[6,20], offset=1024
    view %flat, x, shape=[40], offset=1024
    texpands %t, 0
    texpands %whole, 0
)";

constexpr const char *pastColumns = "elements 13 to 20 of dimension 1 of %v, whose extent is 20";
constexpr const char *pastRows = "elements 3 to 6 of dimension 0 of %v, whose extent is 6";
constexpr const char *oneRowPast = "element 6 of dimension 0 of %v";

constexpr Boundary boundaries[] = {
    {"view %w, %v[0:+4, AT:+8] \n tstore %w, %t", 12, 13, pastColumns},
    {"view %w, %v[0:+4, AT:+8] \n tstore.add %w, %t", 12, 13, pastColumns},
    {"view %w, %v[AT:+4, 0:+8] \n tload %t, %w", 2, 3, pastRows},
    {"view %w, %v[1:+4, AT:+8] \n tload %t, %w", 0, -1, "elements -1 to 6 of dimension 1 of %v"},
    {"view %w, %v[AT:+4, 0:+8] \n tprint %w", 2, 3, pastRows},
    // The valid region decides, and not the window.
    {"view %w, %v[3:+4, 13:+8] \n tsetvalid %t, 3, AT \n tstore %w[0, 0], %t", 7, 8, pastColumns},
    {"view %w, %v[9000:+4, 0:+8] \n tsetvalid %t, AT, 8 \n tstore %w[0, 0], %t", 0, 1, "9000"},
    // A window of a window is held to both.
    {"view %u, %v[0:+4, 10:+64] \n view %w, %u[:, AT:+8] \n tstore %w, %t", 2, 3, pastColumns},
    {"view %u, %v[0:+4, 0:+10] \n view %w, %u[:, AT:+8] \n tstore %w, %t", 2, 3, "1 of %u"},
    {"view %u, %v[AT:+4, 0:+8] \n view %w, %u \n tstore %w, %t", 2, 3, pastRows},
    {"view %w, %flat[AT], shape=[4,8] \n tstore %w, %t", 8, 9, "bytes 36 to 163 of %flat"},
    {"view %u, %flat[20:+99] \n view %w, %u, shape=[AT] \n stgm %w[AT - 1], 1", 20, 21, "of %u"},
    // One that is moved is no longer where it was cut.
    {"view %w, %v[3:+4, 0:+8] \n view %w, %w, offset=AT \n tstore %w, %t", -20, 0, pastRows},
    {"view %w, %v[3:+4, 0:+8] \n addr %p, y \n .if AT \n tassign %w, %p \n .endif \n"
     "ldgm %r, %w[3 - 3 * AT, 0] \n addr %p, x \n tassign %w, %p \n tstore %w, %t",
     1, 0, oneRowPast},
    {"view %w, %v[3:+4, 0:+8] \n ldgm %r, %w[AT, 0]", 2, 3, oneRowPast},
    {"view %w, %v[3:+4, 0:+8] \n stgm %w[AT, 0], 1", 2, 3, oneRowPast},
    {"view %w, %v[3:+4, 0:+8] \n ldgm.bypass %r, %w[AT, 0]", 2, 3, oneRowPast},
    {"view %w, %v[3:+4, 0:+8] \n stgm.bypass %w[AT, 0], 1", 2, 3, oneRowPast},
    {"view %w, %v[3:+4, 0:+8] \n atomic.add %r, %w[AT, 0], 1", 2, 3, oneRowPast},
    {"view %w, %v[AT:+4, 0:+8] \n addr %p, %w[3, 0] \n dcci %w", 5, 6, oneRowPast},
    {"view %w, %v[3:+4, 0:+8] \n tnotify.add %w[AT, 0]@1, 1", 2, 3, oneRowPast},
    {"view %w, %v[AT:+4, 0:+8] \n twait.eq %w, 0", 2, 3, pastRows},
    {"view %w, %v[AT:+4, 0:+8] \n ttest.eq %r, %w, 0", 2, 3, pastRows},
    {"view %w, %flat[AT:+1] \n syncall %w", 39, 40, "element 40 of dimension 0 of %flat"},
    {"view %w, %v[0:+4, AT:+8] \n tput %w@1, y, %stage", 12, 13, pastColumns},
    {"view %w, %v[AT:+4, 0:+8] \n tget y, %w@1, %stage", 2, 3, pastRows},
    {"view %w, %v[AT:+4, 0:+8] \n tbroadcast %w, y, %stage", 2, 3, pastRows},
    {"view %w, %v[AT:+4, 0:+8] \n treduce y, %w, %t, %indices", 2, 3, pastRows},
    // Only the part that the blocks or the source fill counts.
    {"view %w, %v[AT:+9, 0:+8] \n comm.tgather half, %w, %stage", 2, 3, "5 to 6 of dimension 0"},
    {"view %w, %v[AT:+9, 0:+8] \n comm.tscatter half, %w, %stage", 2, 3, "5 to 6 of dimension 0"},
    {"view %w, %flat[AT:+64] \n tput_async %e, %w@1, run \n twait_async %e", 32, 33, "33 to 40"},
    {"view %w, %v[AT:+2, :] \n view %u, %v[0:+2, :] \n tget_async %e, %u, %w@1 \n twait_async %e",
     4, 5, "5 to 6 of dimension 0"},
    // Only the rows and elements that the indices name count.
    {"view %u, x, shape=[6,8] \n view %w, %u[3:+8, :] \n texpands %index, AT \n"
     "mgather %t, %w, %index",
     2, 3, "element 6 of dimension 0 of %u"},
    {"view %w, %v[1:+1, 16:+8] \n texpands %indices, AT \n mscatter.elem %w, %t, %indices", 3, 4,
     "element 20 of dimension 1 of %v"},
    // Columns of boxes, rows of boxes, and the rows and columns of a box.
    {"view %u, x, shape=[2,3,16,8], layout=nz \n view %w, %u[AT:+2, 0:+2, :, :] \n"
     ".tile %boxes, vec, i32[32,16], layout=nz \n tload %boxes, %w",
     0, 1, "elements 1 to 2 of dimension 0 of %u"},
    {"view %u, x, shape=[2,3,16,8], layout=nz \n view %w, %u[:, 2:+2, :, :] \n"
     ".tile %boxes, vec, i32[32,16], layout=nz \n tsetvalid %boxes, AT, 16 \n tload %boxes, %w",
     16, 32, "elements 2 to 3 of dimension 1 of %u"},
    {"view %u, x, shape=[10,6], layout=dn \n view %w, %u[AT:+8, 0:+4] \n"
     ".tile %columns, vec, i32[8,4], layout=dn \n tload %columns, %w",
     2, 3, "elements 3 to 10 of dimension 0 of %u"},
    {"view.i4 %u, x, shape=[4,100] \n view %w, %u[0:+1, 37:+128] \n"
     ".tile %nibbles, vec, i4[1,64] \n tsetvalid %nibbles, 1, AT \n tload %nibbles, %w[0, 0]",
     63, 64, "elements 37 to 100 of dimension 1 of %u"},
    // Windows on tiles.
    {"tsubview %part, %whole, AT, 8 \n texpands %part, 1", 4, 5, "5 to 8 of dimension 0 of %whole"},
    {"tsubview %part, %whole, 0, AT \n tstore y, %part", 8, 16, "16 to 23 of dimension 1"},
    {"tsubview %part, %whole, 6, 0 \n tsetvalid %part, AT, 8 \n tadds %part, %part, 1", 2, 3,
     "6 to 8 of dimension 0 of %whole"},
    {"tsubview %part, %whole, 6, 0 \n tgetval %r, %part[AT, 0]", 1, 2, "element 8 of dimension 0"},
    {"tsubview %part, %whole, AT, 0 \n talias %inner, %part \n texpands %inner, 1", 4, 5, "%whole"},
    {"tsubview %part, %whole, 6, 0 \n tsubview %inner, %part, AT, 0 \n tsetval %inner[0, 0], 1", 1,
     2, "element 8 of dimension 0 of %whole"},
    {"tsubview %packed, %whole, 6, AT \n texpands %packed, 1", 0, 8, "bytes 416 to 543 of %whole"},
    {"tsubview %part, %whole, 6, 0 \n .if AT \n tassign %part, 0 \n .endif \n texpands %part, 1", 1,
     0, "of dimension 0 of %whole"},
};

struct Slice {
  int64_t start = 0;
  int64_t length = 0;
};

/// A view of random shape, random windows of windows on it, and a store to a corner of the last.
class RandomCuts {
public:
  explicit RandomCuts(uint64_t seed) : random_(seed), rank_(1 + random_.below(5)) {
    std::vector<std::string> extents;
    extents.reserve(rank_);
    for (size_t axis = 0; axis < rank_; ++axis)
      extents.push_back(std::to_string(levels_.front().emplace_back(0, between(1, 4)).length));
    source_ += formatText("view %v0, x, shape=[{}], offset=50000\n", llvm::join(extents, ","));
    for (int64_t depth = between(1, 3); depth > 0; --depth)
      cut();
    store();
  }

  const std::string &source() const { return source_; }

  /// Follows each stored index up through every window to the first view.
  bool leavesAParent() const {
    for (size_t axis = 0; axis < rank_; ++axis)
      for (int64_t step = 0; step < stored_[axis].length; ++step) {
        int64_t index = stored_[axis].start + step;
        for (const std::vector<Slice> &level : llvm::reverse(levels_)) {
          if (index < 0 || index >= level[axis].length)
            return true;
          index += level[axis].start;
        }
      }
    return false;
  }

private:
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_.below(static_cast<uint64_t>(high - low + 1)));
  }

  void cut() {
    std::vector<Slice> level;
    std::vector<std::string> slices;
    for (const Slice &parent : levels_.back()) {
      Slice slice{between(0, parent.length - 1)};
      slice.length = between(1, parent.length - slice.start);
      if (random_.below(2 * rank_) == 0)
        slice = {between(-1, 3), between(1, 4)};
      level.push_back(slice);
      slices.push_back(formatText("{}:+{}", slice.start, slice.length));
    }
    source_ += formatText("view %v{}, %v{}[{}]\n", levels_.size(), levels_.size() - 1,
                          llvm::join(slices, ", "));
    levels_.push_back(level);
  }

  /// Either all of the window, or as much as the tile holds from one of its elements.
  void store() {
    const bool isWhole = random_.below(2) == 0;
    std::vector<std::string> origin;
    std::vector<size_t> wideAxes;
    for (const auto &[axis, slice] : llvm::enumerate(levels_.back())) {
      stored_.push_back(isWhole ? Slice{0, slice.length} : Slice{between(0, slice.length - 1), 1});
      origin.push_back(std::to_string(stored_.back().start));
      if (slice.length > 1)
        wideAxes.push_back(axis);
    }
    if (!isWhole && wideAxes.size() > 1 && wideAxes.back() + 1 == rank_)
      for (const size_t axis : llvm::ArrayRef(wideAxes).take_back(2))
        stored_[axis].length = between(1, levels_.back()[axis].length - stored_[axis].start);
    int64_t rows = 1;
    for (const Slice &slice : llvm::ArrayRef(stored_).drop_back())
      rows *= slice.length;
    source_ += formatText("tsetvalid %t, {}, {}\ntexpands %t, 1\ntstore %v{}{}, %t\n", rows,
                          stored_.back().length, levels_.size() - 1,
                          isWhole ? "" : "[" + llvm::join(origin, ", ") + "]");
  }

  Random random_;
  size_t rank_;
  std::vector<std::vector<Slice>> levels_{1};
  std::vector<Slice> stored_;
  std::string source_ = ".sync auto\n.global x, i32[100000]\n.tile %t, vec, i32[256,8]\n";
};

} // namespace

TEST_CASE("each kind of access is held to what its operand was cut from") {
  for (const Boundary &boundary : boundaries) {
    const auto runAt = [&](int at) {
      return runOnSource("run", formatText(".equ AT = {}{}{}\n", at, surroundings, boundary.code));
    };
    INFO(std::string(boundary.code));
    const CommandResult inside = runAt(boundary.inside);
    CHECK_MESSAGE(inside.status == 0, inside.err);
    const CommandResult outside = runAt(boundary.outside);
    CHECK(mentions(outside.err, "[out-of-bounds]"));
    CHECK(mentions(outside.err, boundary.message));
  }
}

TEST_CASE("a store through random windows fails just if an element leaves one of them") {
  constexpr uint64_t programs = 600;
  uint64_t faulty = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const RandomCuts cuts(seed);
    INFO(cuts.source());
    faulty += cuts.leavesAParent() ? 1U : 0U;
    CHECK(errorCodesOf(runText(cuts.source()).findings()) ==
          (cuts.leavesAParent() ? "out-of-bounds" : ""));
  }
  CHECK(faulty > programs / 4);
  CHECK(faulty < programs * 3 / 4);
}

TEST_CASE("a tensor does not grow for a window past its view") {
  for (const char *access :
       {"tstore %w, %t", "tload %t, %w", "stgm %w[0], 1", "tsetvalid %t, 0, 8 \n tstore %w, %t",
        "view %none, %v[99:+0] \n tsetvalid %t, 0, 8 \n tstore %none, %t",
        "view %other, %v[16], shape=[8] \n tstore %other, %t"}) {
    INFO(std::string(access));
    const Simulation simulation = runText(formatText(R"(
.global y, i32[0], grow=on
.tile %t, vec, i32[1,8]
    view %v, y, shape=[16]
    view %w, %v[24:+8]
{})",
                                                     access));
    CHECK(elementsOf(simulation, "y").size() == 16);
  }
}

} // namespace ptovm::test
