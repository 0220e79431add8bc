#include "assembler/pto/lower/push_epilogue.h"

namespace ptovm::ir {
namespace {

constexpr llvm::StringLiteral epilogueModeWords =
    "no_convert f32_f16 f32_bf16 req8_scalar req8_vec deqf16_scalar deqf16_vec qf322b8_pre_scalar "
    "qf322b8_pre_vec qf322f16_pre_scalar qf322bf16_pre_scalar qs322bf16_pre_scalar "
    "qs322bf16_pre_vec qf322hif8_pre_scalar qf322fp8_pre_scalar";

} // namespace

PushEpilogue::PushEpilogue(const Attr &attribute) {
  using enum ElementType;
  constexpr Layout layouts[] = {Layout::ND, Layout::DN, Layout::NZ};
  layout = layouts[attribute.field("layout").choice("nz2nd nz2dn nz2nz")];
  hasRelu = attribute.field("relu").choice("no_relu normal_relu") == 1;
  mode = wordAt(epilogueModeWords, attribute.field("quant").choice(epilogueModeWords));
  scaling = mode.ends_with("_vec")      ? Quantisation::Vector
            : mode.ends_with("_scalar") ? Quantisation::Scalar
                                        : Quantisation::None;
  if (mode == "no_convert")
    return;
  from = mode.contains("f32") ? F32 : I32;
  to = mode.contains("bf16")   ? BF16
       : mode.contains("f16")  ? F16
       : mode.contains("hif8") ? HiF8
       : mode.contains("fp8")  ? E4M3
                               : I8;
  needsA5 = mode.starts_with("qs32") || to == HiF8 || to == E4M3;
}

} // namespace ptovm::ir
