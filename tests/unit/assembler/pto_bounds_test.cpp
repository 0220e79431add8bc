// PTO IR that reaches outside its views, tiles, slots and halves.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {

TEST_CASE("a forgotten tail is out of bounds, in the IR and in its disassembly") {
  const std::string ir = R"(
!tile = !pto.tile_buf<vec, 1x16xi32>
!matrix = !pto.tensor_view<?x?xi32>
!window = !pto.partition_tensor_view<1x16xi32>

func.func @fill(%out: !pto.ptr<i32>, %cols: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c16 = arith.constant 16 : index
  %five = arith.constant 5 : i32
  %matrix = pto.make_tensor_view %out, shape = [%c2, %cols], strides = [%cols, %c1] : !matrix
  %t = pto.alloc_tile : !tile
  pto.texpands ins(%five : i32) outs(%t : !tile)
  scf.for %row = %c0 to %c2 step %c1 {
    scf.for %col = %c0 to %cols step %c16 {
      %window = pto.partition_view %matrix, offsets = [%row, %col], sizes = [%c1, %c16]
        : !matrix -> !window
      pto.tstore ins(%t : !tile) outs(%window : !window)
    }
  }
  return
}
)";
  for (const std::string &source : {ir, runOnSource("disasm", ir).out}) {
    CHECK(runOnSource("run", source, {"--arg", "cols=32", "--show", "out[63]"}).out ==
          "out[63] = 5\n");
    CHECK(mentions(
        runOnSource("run", source, {"--arg", "cols=40"}).err,
        "elements 32 to 47 of dimension 1 of %matrix, whose extent is 40 [out-of-bounds]"));
  }
}

TEST_CASE("a subview is held to its tile, and a slot to its count") {
  const std::string source = R"(
!whole = !pto.tile_buf<vec, 4x8xi32>
!part = !pto.tile_buf<vec, 2x8xi32>
!slots = !pto.multi_tile_buf<vec, 4x8xi32, count=2>

func.func @fill(%address: i64, %slot: index, %row: index) {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %slots = pto.alloc_multi_tile addr = %address : !slots
  %whole = pto.multi_tile_get %slots[%slot] : !slots -> !whole
  %part = pto.subview %whole[%row, %c0] sizes [2, 8] : !whole -> !part
  pto.texpands ins(%five : i32) outs(%part : !part)
  return
})";
  const auto run = [&](const char *slot, const char *row) {
    return runOnSource("run", source, {"--arg", "address=1024", "--arg", slot, "--arg", row});
  };
  CHECK(run("slot=1", "row=2").status == 0);
  CHECK(mentions(run("slot=1", "row=3").err, "elements 3 to 4 of dimension 0 of %whole"));
  CHECK(mentions(run("slot=2", "row=0").err, "%slots has only 2 slots"));
  CHECK(mentions(run("slot=-1", "row=0").err, "%slots has only 2 slots"));
}

TEST_CASE("a vector core cannot ask for the other core's half of an entry") {
  const std::string source = R"(
!entry = !pto.tile_buf<acc, 16x16xf32, blayout=col_major, slayout=row_major, fractal=1024>
!half = !pto.tile_buf<vec, 8x16xf32>

module attributes {pto.target_arch = "a5"} {
  func.func @produce(%half: i64) attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {
    %local = pto.import_reserved_buffer {name = "slots", peer_func = @consume} -> i32
    %pipe = pto.initialize_l2l_pipe {dir_mask = 1, slot_size = 1024, slot_num = 2, flag_base = 0}
      (%local : i32) -> !pto.pipe
    %entry = pto.alloc_tile : !entry
    pto.tpush(%entry, %pipe : !entry, !pto.pipe) {split = 1}
    return
  }
  func.func @consume(%half: i64) attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
    %local = pto.reserve_buffer {name = "slots", size = 2048, location = #pto.address_space<vec>,
                                 auto = true} -> i32
    %pipe = pto.initialize_l2l_pipe {dir_mask = 1, slot_size = 1024, slot_num = 2, flag_base = 0}
      (%local : i32) -> !pto.pipe
    %tile = pto.declare_tile -> !half
    pto.tpop(%tile, %pipe : !half, !pto.pipe) {split = 1} aiv_subblockid(%half)
    pto.tfree(%pipe : !pto.pipe) {split = 1}
    return
  }
})";
  const CommandResult own = runOnSource("run", source, {"--arg", "half=%sub"});
  CHECK_MESSAGE(own.status == 0, own.err);
  CHECK(mentions(runOnSource("run", source, {"--arg", "half=0"}).err, "aiv_subblockid other than"));
}

} // namespace ptovm::test
