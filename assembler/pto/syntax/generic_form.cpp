#include "assembler/pto/syntax/generic_form.h"

#include "assembler/pto/syntax/error.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringSwitch.h>

#include <algorithm>

namespace ptovm::ir {
namespace {

/// The clause of each operand segment; `-` for none. Empty for an op that writes only its last.
llvm::StringRef segmentClauses(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Cases("alloc_tile", "alloc_multi_tile", "addr valid_row valid_col")
      .Case("make_tensor_view", "- shape strides")
      .Case("partition_view", "- offsets sizes")
      .Cases("subview", "subset", "- - valid valid")
      .Cases("aic_initialize_pipe", "aiv_initialize_pipe",
             "gm_slot_buffer gm_slot_tensor c2v_consumer_buf v2c_consumer_buf")
      .Case("tpop_from_aic", "- - aiv_subblockid")
      .Cases("comm.tbroadcast", "comm.tgather", "comm.tscatter", "- recv recv group")
      .Case("comm.treduce", "- - recv recv group")
      .Cases("tload", "tstore", "tmov", "trsqrt", "tscatter", "ins outs ins ins ins ins")
      .Case("tgather", "ins outs outs ins ins ins")
      .Cases("textract", "tinsert", "ins ins ins outs ins ins")
      .Cases("mgather", "tpow", "tpows", "ins ins outs ins")
      .Cases("tpartargmax", "tpartargmin", "ins ins ins ins outs outs")
      .Case("tquant.mx", "ins outs outs outs outs outs")
      .Case("tmrgsort", "ins ins outs ins outs")
      .Case("tsetval", "outs ins ins")
      .Cases("tgetval", "tprint", "tsync", "ins")
      .Default("");
}

/// How many operands each segment has: one, unless the op says otherwise.
std::vector<size_t> segmentSizes(const Op &op) {
  const Attr *written = op.find("operandSegmentSizes");
  if (!written)
    return std::vector<size_t>(op.operands.size(), 1);
  std::vector<size_t> sizes;
  size_t total = 0;
  for (const int64_t size : written->integers()) {
    sizes.push_back(std::min(static_cast<size_t>(size), op.operands.size() + 1));
    total += sizes.back();
  }
  if (total != op.operands.size())
    throw Error(written->text, formatText("these sizes do not add up to the {} operands of {}",
                                          op.operands.size(), op.name));
  return sizes;
}

void moveOperandsToSuccessors(Op &op) {
  if (op.successors.size() == 1) {
    op.successors[0].arguments = std::exchange(op.operands, {});
    return;
  }
  const std::vector<size_t> sizes = segmentSizes(op);
  for (size_t index = op.successors.size(); index > 0; --index) {
    const auto first =
        op.operands.end() - static_cast<ptrdiff_t>(index < sizes.size() ? sizes[index] : 0);
    op.successors[index - 1].arguments.assign(first, op.operands.end());
    op.operands.erase(first, op.operands.end());
  }
}

} // namespace

void regroupOperands(Op &op) {
  if (!op.successors.empty()) {
    moveOperandsToSuccessors(op);
    return;
  }
  const llvm::StringRef clauses = segmentClauses(op.shortName());
  if (clauses.empty()) {
    if (op.name.starts_with("pto.") && !op.operands.empty())
      op.operands.back().clause = "outs";
    return;
  }
  size_t next = 0;
  const std::vector<size_t> sizes = segmentSizes(op);
  for (size_t segment = 0; segment < sizes.size(); ++segment)
    for (size_t index = 0; index < sizes[segment]; ++index)
      op.operands[next++].clause = wordAt(clauses, segment).ltrim('-');
}

} // namespace ptovm::ir
