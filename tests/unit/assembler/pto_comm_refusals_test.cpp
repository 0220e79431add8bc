// What the vendor's assembler refuses of pipes, transfers, gathers and scatters in PTO IR.
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// One change to a file that the vendor accepts, and a part of what is then said about it.
struct Breach {
  const char *from;
  const char *to;
  const char *said;
};

void checkBreaches(const std::string &accepted, Arch arch, llvm::ArrayRef<Breach> breaches) {
  const AssemblyOptions options{.product = Product{arch}};
  CHECK(refusalOf(accepted, options) == "");
  for (const Breach &breach : breaches) {
    std::string source = accepted;
    const llvm::StringRef from = breach.from;
    const llvm::StringRef to = breach.to;
    REQUIRE(mentions(source, from));
    for (size_t at = 0; (at = source.find(from, at)) != std::string::npos; at += to.size())
      source.replace(at, from.size(), to);
    const std::string said = refusalOf(source, options);
    CHECK_MESSAGE(mentions(said, breach.said), std::string(breach.to), " gave ", said);
  }
}

std::string mixedKernel(const std::string &options, const std::string &split) {
  return R"(
!sums = !pto.tile_buf<acc, 16x16xf32, blayout=col_major, slayout=row_major, fractal=1024>
!got = !pto.tile_buf<vec, 16x16xf32>
func.func @k_aic(%ring: !pto.ptr<f32>) attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {
  %zero = arith.constant 0 : i32
  %theirs = pto.import_reserved_buffer {name = "q", peer_func = @k_aiv} -> i32
  pto.aic_initialize_pipe {id = 0, dir_mask = 1, slot_size = 1024)" +
         options + R"(} (gm_slot_buffer = %ring : !pto.ptr<f32>, c2v_consumer_buf = %theirs : i32)
  %sums = pto.alloc_tile : !sums
  pto.tpush_to_aiv(%sums : !sums) {split = )" +
         split + R"(}
  return
}
func.func @k_aiv(%ring: !pto.ptr<f32>) attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
  %c8 = arith.constant 8 : index
  %own = pto.reserve_buffer {name = "q", size = 8192, location = #pto.address_space<vec>, auto = true} -> i32
  pto.aiv_initialize_pipe {dir_mask = 1, slot_size = 1024)" +
         options + R"(} (gm_slot_buffer = %ring : !pto.ptr<f32>, c2v_consumer_buf = %own : i32)
  %t = pto.tpop_from_aic {split = )" +
         split + R"(} -> !got
  pto.tfree_from_aic {id = 0, split = )" +
         split + R"(}
  return
}
)";
}

} // namespace

TEST_CASE("the two ends of a pipe keep the vendor's contract") {
  checkBreaches(
      mixedKernel(", slot_num = 2, local_slot_num = 2", "1"), Arch::A2A3,
      {{"local_slot_num = 2", "local_slot_num = 3", "more local slots than slots"},
       {"local_slot_num = 2", "local_slot_num = 2, nosplit = true", "both split and not split"},
       {"{id = 0, split = 1}", "{id = 0, split = 0}", "both split and not split"},
       {"c2v_consumer_buf = %theirs", "c2v_consumer_buf = %zero", "neither reserved nor imported"},
       {"c2v_consumer_buf = %theirs", "c2v_consumer_buf = %zero", "exactly two ends"},
       {"{id = 0, dir_mask = 1", "{id = 0, dir_mask = 3", "for each of its directions"},
       {"split = 1", "split = 3", "split = 3 of 16 valid rows"},
       {"tpop_from_aic {", "tpop_from_aic(%c8, %c8) {", "does not have v_row=?"},
       {"{id = 0, split = 1}", "{id = 0, split = 1, stPhase = 1}", "the attribute stPhase"},
       {" attributes {pto.kernel_kind = #pto.kernel_kind<cube>}", "", "outside a cube function"}});
  checkBreaches(mixedKernel("", "1"), Arch::A5,
                {{"1024}", "1024, local_slot_num = 2}", "local_slot_num on a5"},
                 {"split = 1", "split = 4", "an odd split"}});
}

TEST_CASE("a pipe's epilogue agrees with its pushes and pops") {
  checkBreaches(
      mixedKernel(", nosplit = true, acc_push_epilogue = #pto.acc_push_epilogue<layout = nz2nd, "
                  "quant = no_convert, relu = no_relu>",
                  "0"),
      Arch::A5,
      {{"nz2nd", "sideways", "error"},
       {"no_convert", "banana", "error"},
       {"no_relu", "maybe", "error"},
       {", nosplit = true", "", "without dir_mask = 1 and nosplit = true"},
       {"nz2nd", "nz2dn", "to pop as nd what is pushed as dn"},
       {"no_convert", "f32_f16", "to pop as f32"},
       {"slot_size = 1024", "slot_size = 512", "larger than its slot"},
       {"no_relu>} (gm_slot_buffer = %ring : !pto.ptr<f32>, c2v_consumer_buf = %own",
        "normal_relu>} (gm_slot_buffer = %ring : !pto.ptr<f32>, c2v_consumer_buf = %own",
        "does not repeat"},
       {"%t = pto.tpop_from_aic {split = 0} -> !got", "", "nothing is popped"}});
}

TEST_CASE("transfers and signals take the views that the vendor takes") {
  checkBreaches(R"(
!to = !pto.partition_tensor_view<2x8xf32>
!from = !pto.partition_tensor_view<2x8xf32>
!flat = !pto.partition_tensor_view<1x16xf32>
!signal = !pto.partition_tensor_view<1xi32>
!ping = !pto.tile_buf<vec, 2x8xf32>
!pong = !pto.tile_buf<vec, 2x8xf32>
!scratch = !pto.tile_buf<vec, 1x256xi8>
func.func @k(%to: !to, %from: !from, %x: !flat, %y: !flat, %s: !signal, %space: !pto.ptr<i8>) {
  %one = arith.constant 1 : i32
  %ping = pto.alloc_tile : !ping
  %pong = pto.alloc_tile : !pong
  %w = pto.alloc_tile : !scratch
  pto.comm.tput(%to, %from, buf(%ping, %pong) : !to, !from, !ping, !pong) {atomicType = #pto<atomic_type atomic_none>}
  pto.comm.tbroadcast(%x, recv(%ping), group(%y) : !flat, !ping, !flat) {root = 0 : i32}
  pto.comm.tnotify(%s, %one : !signal, i32) {notifyOp = #pto<notify_op set>}
  %session = pto.comm.build_async_session(%w, %space : !scratch, !pto.ptr<i8>) {sync_id = 7 : i32} -> !pto.async_session
  %e = pto.comm.tput_async(%y, %x, %session : !flat, !flat, !pto.async_session) -> !pto.async_event
  return
}
)",
                Arch::A2A3,
                {{"!to = !pto.partition_tensor_view<2x8", "!to = !pto.partition_tensor_view<?x8",
                  "different shapes"},
                 {"partition_tensor_view<2x8", "tensor_view<?x8", "%to has a dynamic extent"},
                 {"view<2x8", "view<0x8", "an extent of 0"},
                 {"view<1xi32", "view<?xi32", "%s has a dynamic extent"},
                 {"view<1x16", "view<2x8", "not flat"},
                 {"!pong = !pto.tile_buf<vec, 2x8xf32",
                  "!pong = !pto.tile_buf<vec, 2x8xf32, valid=1x8", "%ping and %pong differ"},
                 {"sync_id = 7", "sync_id = 8", "its sync_id is 8"}});
}

TEST_CASE("cross-core flags and mutexes have ids and pipes that the vendor takes") {
  checkBreaches(R"(
func.func @k() attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {
  pto.sync.set <PIPE_FIX>, 15
  pto.set_intra_block <PIPE_MTE1>, 31
  pto.get_buf[<PIPE_MTE2>, 30]
  return
}
)",
                Arch::A5,
                {{", 15", ", 16", "its id is 16"},
                 {", 31", ", 32", "its id is 32"},
                 {", 30", ", 33", "its id is 33"},
                 {", 15", ", 15 {ffts_mode = 4 : i32}", "its ffts_mode is 4"},
                 {"PIPE_MTE1", "PIPE_M", "its pipe is m"}});
  checkBreaches(R"(
func.func @k(%flags: !pto.ptr<i64>) {
  pto.set_ffts %flags : !pto.ptr<i64>
  pto.sync.set <PIPE_MTE3>, 3
  return
}
)",
                Arch::A2A3, {{"pto.set_ffts %flags : !pto.ptr<i64>", "", "no pto.set_ffts"}});
}

TEST_CASE("a gather and a scatter state their mode, and their indices fit it") {
  checkBreaches(R"(
!table = !pto.partition_tensor_view<8x16xf16>
!rows = !pto.tile_buf<vec, 8x16xf16>
!indices = !pto.tile_buf<vec, 1x8xi32>
func.func @k(%table: !table) {
  %rows = pto.alloc_tile : !rows
  %i = pto.alloc_tile : !indices
  pto.mgather ins(%table, %i : !table, !indices) outs(%rows : !rows) {coalesce = #pto<coalesce row>}
  pto.mscatter ins(%rows, %i : !rows, !indices) outs(%table : !table) {scatterAtomicOp = #pto<scatter_atomic_op add>, coalesce = #pto<coalesce row>}
  return
}
)",
                Arch::A2A3,
                {{" {coalesce = #pto<coalesce row>}", "", "mgather: it has no coalesce"},
                 {", coalesce = #pto<coalesce row>", "", "mscatter: it has no coalesce"},
                 {"1x8xi32", "1x16xi32", "1 x 16 valid indices"},
                 {"coalesce row", "coalesce elem", "1 x 8 valid indices"},
                 {"xf16", "xi16", "this pto.mscatter"}});
}

} // namespace ptovm::test
