// What vector instructions report at run time: shapes, indices, divisors and overlap.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm {
namespace {

/// `%skewed` starts one row into `%a`. Every tile holds ones.
constexpr const char *vectorFindingTiles = R"(
.sync auto
.tile %a, vec, f32[4,64], at=0
.tile %skewed, vec, f32[4,64], at=256
.tile %b, vec, f32[4,64]
.tile %d, vec, f32[4,64]
.tile %tmp, vec, f32[4,64]
.tile %column, vec, f32[8,1], layout=dn, valid=[4,1]
.tile %i, vec, i32[4,64]
.tile %j, vec, i32[4,64]
.tile %mask, vec, u8[4,32]
.tile %row, vec, f32[1,256]
.tile %other, vec, f32[1,256]
.tile %small, vec, f32[1,8]
.macro ones t
texpands \t, 1
.endm
ones %a
ones %skewed
ones %b
ones %d
ones %column
ones %i
ones %j
ones %mask
ones %row
ones %other
ones %small
)";

struct VectorFindingCase {
  const char *arch;
  const char *code;
  const char *text; ///< A part of the one finding; null if there must be none.
};

void expectVectorFindings(llvm::ArrayRef<VectorFindingCase> cases, const std::string &finding) {
  for (const auto &[arch, code, text] : cases) {
    const test::CommandResult result =
        test::runPtovm({"run", "-", "--arch", arch}, std::string(vectorFindingTiles) + code + "\n");
    const std::string output = result.out + result.err;
    INFO(std::string(code), " on ", std::string(arch), ": ", output);
    CHECK(result.status == (text ? 1 : 0));
    if (text)
      CHECK((test::mentions(output, finding) && test::mentions(output, text)));
  }
}

TEST_CASE("vector instructions fault on shapes and values that they cannot take") {
  expectVectorFindings(
      {{"a2a3", "tsetvalid %b, 4, 63\n tadd %d, %a, %b", "of %b to be 4x64, but it is 4x63"},
       {"a2a3", "tsetvalid %d, 3, 64\n texp %d, %a", "of %a to be 3x64"},
       {"a2a3", "tsetvalid %d, 0, 64\n texp %d, %a", nullptr},
       {"a2a3", ".shapes loose\n tsetvalid %b, 4, 63\n tadd %d, %a, %b", nullptr},
       {"a2a3", "tdivs %i, %i, 0", "divides by zero at element [0, 0]"},
       {"a5", "tsetval %j[2, 5], 0\n trem %i, %i, %j", "divides by zero at element [2, 5]"},
       {"a2a3", "trems %i, %j, 0", "divides by zero"},
       {"a2a3", "tdivs %d, %a, 0", nullptr},
       {"a2a3", "tshls %i, %i, -1", "negative shift count -1"},
       {"a2a3", "tsetvalid %mask, 3, 32\n tcmp.lt %mask, %a, %b", "of %mask to be 4x32"},
       {"a2a3", "tsetvalid %a, 3, 64\n trowsum %column, %a", "of %column to be 3x1"},
       {"a2a3", "tsetvalid %a, 4, 0\n trowmax %column, %a", "at least 1x1"},
       {"a2a3", "tsetvalid %a, 0, 64\n tcolsum %d, %a", nullptr},
       {"a2a3", "tcolsum %small, %a", "of %small to be 1x64"},
       {"a2a3", "tsetvalid %column, 3, 1\n trowexpandmul %d, %a, %column", "to be 4x1"},
       {"a2a3", "tsetvalid %b, 4, 4\n trowexpandadd %d, %a, %b", "of %b to be 4x8"},
       {"a2a3", "tcolexpandadd %d, %a, %small", "at least 1x64"},
       {"a2a3", "tsetvalid %a, 3, 64\n tsetvalid %b, 4, 8\n tpartmax %d, %a, %b", "needs %a or %b"},
       {"a5", "tsetvalid %a, 3, 64\n tsetvalid %b, 4, 8\n tpartadd %d, %a, %b", "needs %a or %b"},
       {"a2a3", "tsetvalid %d, 3, 64\n tpartadd %d, %a, %b", "of %d to be at least 4x64"},
       {"a2a3", "tscatter.p0101 %d, %a", "of %d to be 4x128"},
       {"a2a3", "tsetvalid %a, 4, 20\n tsort32 %d, %a, %i", "a multiple of 32 valid columns"},
       {"a2a3", "tmrgsort %other, %row, 32", "a multiple of 64, not 32"},
       {"a2a3", "tmrgsort %other, %row, 128", "groups of four blocks of 128"},
       {"a2a3", "tci %i, 0", "of %i to be 1x64"},
       {"a5", "tquant %mask, %a, %mask, %b, %d", "of %mask to be 4x64"}},
      "bad-operand");
}

TEST_CASE("vector instructions fault on indices and results outside their tiles") {
  expectVectorFindings(
      {{"a2a3", "tsetval %i[1, 2], 256\n tgather %d, %a, %i", "%i[1, 2] is 256"},
       {"a2a3", "tsetval %i[1, 2], 255\n tgather %d, %a, %i", nullptr},
       {"a2a3", "tsetval %i[0, 0], -1\n tscatter %d, %a, %i", "%i[0, 0] is -1"},
       {"a2a3", "texpands %i, 1024\n tgatherb %d, %a, %i", "is 1024"},
       {"a2a3", "tgather.p0101 %small, %a", "needs room for 1x128"},
       {"a2a3", "tsort32 %d, %a, %i", "needs room for 4x64"},
       {"a2a3", "tmrgsort %row, %n, %small, %row, %other", "needs a tmp of 2048 bytes"},
       {"a5", "tcolsum.binary %d, %a, %small", "needs a tmp of 512 bytes"},
       {"a5", "tsetvalid %a, 4, 20\n tsort32 %d, %a, %i, %small", "needs a tmp of 128 bytes"}},
      "out-of-bounds");
  expectVectorFindings({{"a2a3", "tgatherb %d, %a, %i", "multiples of 32"}}, "misaligned");
}

TEST_CASE("vector instructions report the overlap that they do not allow") {
  expectVectorFindings(
      {{"a2a3", "tadd %a, %a, %a", nullptr},
       {"a2a3", "tadd %d, %a, %skewed", nullptr},
       {"a5", "tadd %skewed, %a, %b", "only on exactly the same elements"},
       {"a2a3", "tsetvalid %a, 1, 64\n tsetvalid %skewed, 1, 64\n texp %skewed, %a", nullptr},
       {"a2a3", "trecip %a, %a", "cannot work in place on a2a3"},
       {"a5", "trecip %a, %a", nullptr},
       {"a2a3", "tdivs %a, 2, %a", "cannot work in place on a2a3"},
       {"a5", "tcvt %skewed, %a", "only from the same address"},
       {"a5", "tgather %a, %a, %i", "cannot work in place"},
       {"a2a3", "trowsum %column, %b, %b", nullptr},
       {"a2a3", "txor %j, %i, %i, %i", "overwrites it as a tmp"},
       {"a5", "txor %j, %i, %i, %i", nullptr},
       {"a2a3", "tpartargmax %d, %a, %b, %i, %j, %j", nullptr},
       {"a2a3", "tassign %i, 0\n tpartargmax %a, %d, %b, %i, %j, %j", "writes both"},
       {"a2a3", "tassign %row, 0\n tcolexpand %a, %row", nullptr},
       {"a2a3", "tassign %row, 0\n tcolexpandadd %a, %b, %row", "exactly the same elements"},
       {"a2a3", ".tile %top, vec, f32[4,64], at=188416\n trowexpandmul %top, %a, %column",
        "reserved end of vec"},
       {"a2a3", ".tile %top, vec, f32[4,64], at=188416\n trowexpandmul %top, %a, %column, %tmp",
        nullptr}},
      "tile-overlap");
}

} // namespace
} // namespace ptovm
