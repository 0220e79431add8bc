#include "assembler/pto/syntax/attribute_words.h"

#include "assembler/pto/syntax/error.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

namespace ptovm::ir {
namespace {

struct WordList {
  llvm::StringLiteral names;
  llvm::StringLiteral words; ///< Empty where the op's lowering reads them all.
};

/// By the name after `#pto`.
constexpr WordList enumerations[] = {
    {"cmp wait_cmp", "eq ne lt le gt ge"},
    {"round_mode", "NONE RINT ROUND FLOOR CEIL TRUNC ODD CAST_RINT"},
    {"saturation_mode", "ON OFF"},
    {"div_precision exp_precision log_precision recip_precision rem_precision rsqrt_precision "
     "sqrt_precision fmod_precision pow_precision",
     "default high_precision"},
    {"st_phase acc_phase", "unspecified partial final"},
    {"atomic_type", "atomic_none atomic_add"},
    {"load_cache_policy", "default l2_bypass"},
    {"notify_op", "atomic_add set"},
    {"reduce_op", "sum max min"},
    {"relu_pre_mode", "no_relu normal_relu scalar_relu vector_relu pwl"},
    {"gather_oob", "undefined clamp wrap zero"},
    {"scatter_oob", "undefined skip clamp wrap"},
    {"coalesce", "row elem"},
    {"scatter_atomic_op", "none add max min"},
    {"scatter_conflict", "default last"},
    {"print_format", "width8_precision4 width8_precision2 width10_precision6"},
    {"quant_type", "INT8_SYM INT8_ASYM MXFP8 MXFP4_E2M1"},
    {"quant_scale_alg", "ocp nv"},
    {"mx_group_axis", "axis0 axis1"},
    {"vec_store_mode", "nd nz"},
    {"layout", "nd dn nz mx_a_zz mx_b_nn"},
    {"kernel_kind", "vector cube"},
    {"sync_all_mode", "hard soft"},
    {"sync_core_type", "aiv_only aic_only mix"},
    {"fence_scope", "local_memory gm all"},
    {"padmode", "PadNull PadFirstElem PadValue"},
    {"pad_value", padKindWords},
    {"acc_to_vec_mode", "single_mode_vec0 single_mode_vec1 dual_mode_split_m dual_mode_split_n"},
    {"mask_pattern", "P0101 P1010 P0001 P0010 P0100 P1000 P1111"},
    {"tinsert_mode", "split2 split4"},
    {"blayout", "row_major col_major"},
    {"slayout", "none_box row_major col_major"},
    {"compact_mode", compactionWords},
    {"address_space", "zero gm mat left right acc vec bias scaling"},
    {"pipe event pipe_event_type sync_op_type acc_push_epilogue tile_buf_config signedness "
     "func_core_type module_core_type vector_function",
     ""},
};

/// By the attribute's own name, for those that hold a string or may leave out their `#pto`.
constexpr WordList namedChoices[] = {
    {"pto.backend", "emitc vpto"},
    {"pto.auto_sync_tail_hint", "default barrier-all barrier_all mte3-to-s-event0 mte3_to_s_event0 "
                                "setwait-mte3-to-s-event0 setwait_mte3_to_s_event0"},
    {"precisionType", "default high_precision"},
    {"tinsertMode", "split2 split4"},
    {"storeMode", "nd nz"},
    {"padValue", padKindWords},
};

void checkEnumeration(const Attr &attribute) {
  llvm::StringRef rest = attribute.text;
  if (!rest.consume_front("#pto.") && !rest.consume_front("#pto<"))
    return;
  const llvm::StringRef name = rest.ltrim().take_while(isIdentifierCharacter);
  for (const WordList &list : enumerations)
    if (findWord(list.names, name)) {
      if (!list.words.empty())
        attribute.choice(list.words);
      return;
    }
  throw Error(attribute.text, formatText("unknown attribute '#pto.{}'", name));
}

} // namespace

void checkAttributeWords(const Op &op) {
  for (const Attr &attribute : op.attributes) {
    checkEnumeration(attribute);
    for (const WordList &list : namedChoices)
      if (attribute.name == list.names)
        attribute.choice(list.words);
    if (attribute.name == "mode" && op.name == "pto.tfillpad")
      throw Error(attribute.name, "pto.tfillpad has no 'mode'",
                  "its form follows from the shapes and addresses of its tiles");
    if (attribute.name == "pto.multi_buffer_addrs")
      throw Error(attribute.name, "only the vendor's planner may write 'pto.multi_buffer_addrs'",
                  "give the address of the first slot with `addr`");
  }
}

} // namespace ptovm::ir
