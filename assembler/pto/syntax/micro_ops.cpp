#include "assembler/pto/syntax/micro_ops.h"

#include "assembler/pto/syntax/error.h"
#include "isa/support/format.h"
#include "isa/support/words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::ir {
namespace {

constexpr llvm::StringLiteral microTypes = "vreg mask align";

constexpr llvm::StringLiteral microOps =
    "section.simt strict_vecscope load store ldg stg ld_dev st_dev tensor_view_addr mem_bar dsb "
    "dcci get_ctrl set_ctrl get_vms4_sr set_fpc set_quant_pre set_relu_alpha set_fix_clip_relu "
    "set_channel_para set_mov_pad_val set_mte2_nz_para set_pad_val_outtol1 set_store_atomic_cfg "
    "store_vfsimt_info sbitset0 sbitset1 get_veccoreid prmt mulhi mul_i32toi64 sqrt absf exp log "
    "sin cos ceil floor rint round fmin fmax pow fma convert syncthreads keep resume raw_fill_l1 "
    "create_cbuf_matrix init_align uvld mad ppack punpack pbitcast pnot psel pand por pxor plds "
    "pldi psti psts pstu chistv2 dhistv2 persistent";

/// How the names of whole families start. Those of vector registers start with `v`.
constexpr llvm::StringLiteral microFamilies =
    "ub. mte_ simt_ copy_ load_cbuf_ mad_ atomic_ set_atomic_ set_loop vote_ shuffle_ redux_ "
    "threadfence get_tid_ get_block_dim_ get_block_idx_ get_grid_dim_ get_lane get_clock spr pset_ "
    "pge_ plt pintlv_ pdintlv_";

/// `name` is without `pto.`, and `after` is the rest of its line.
bool isMicroName(char sigil, llvm::StringRef name, llvm::StringRef after) {
  if (sigil == '!')
    return findWord(microTypes, name) || name.starts_with("vmi.");
  const bool isAttribute = sigil == '#' || after.ltrim().starts_with("=");
  return !isAttribute && (name.starts_with("v") || findWord(microOps, name) ||
                          llvm::any_of(llvm::split(microFamilies, ' '), [&](llvm::StringRef start) {
                            return name.starts_with(start);
                          }));
}

} // namespace

void refuseMicroOps(llvm::StringRef text) {
  const auto isNameCharacter = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; };
  for (const llvm::StringRef whole : llvm::split(text, '\n')) {
    const llvm::StringRef line = whole.split("//").first;
    for (size_t at = line.find("pto."); at != llvm::StringRef::npos;) {
      const char sigil = at == 0 ? ' ' : line[at - 1];
      const llvm::StringRef name = line.substr(at).take_while(isNameCharacter);
      const size_t end = at + name.size();
      if (!isNameCharacter(sigil) && isMicroName(sigil, name.drop_front(4), line.substr(end))) {
        const llvm::StringRef mark = line.slice(sigil == '!' ? at - 1 : at, end);
        throw Error(
            mark,
            formatText("'{}' belongs to the micro-op level of PTO IR, which ptovm does not run",
                       mark),
            "give ptovm the tile-level file that this one was lowered from");
      }
      at = line.find("pto.", end);
    }
  }
}

} // namespace ptovm::ir
