// The configuration registers of the fixpipe and of timg2col.
#include "interp/engine/issue/cube.h"

#include "interp/engine/issue/binding.h"
#include "interp/semantics/execution.h"
#include "interp/semantics/img2col.h"
#include "isa/module/cube_operands.h"
#include "isa/module/operands.h"
#include "isa/numeric/quant_word.h"

namespace ptovm {
namespace {

int64_t boundAddressOf(const Issue &issue, const TileValue &tile) {
  requirePlaced(issue.module, tile, alignmentOf(tile.type.space));
  return tile.address;
}

void latchQuantTable(const Issue &issue, const TileValue &table) {
  issue.latch(Latch::QuantTable) = boundAddressOf(issue, table) + 1;
}

ScalarList optionValues(const Issue &issue, Attribute attribute) {
  const Operand *operand = issue.instruction.find(attribute);
  if (!operand)
    return {};
  const OperandValue value = issue.operands.value(*operand, issue.instruction);
  if (const auto *scalar = std::get_if<Scalar>(&value))
    return {*scalar};
  return std::get<ScalarList>(value);
}

void latchFeatureMap(const Issue &issue, FmatrixMode mode) {
  issue.latch(latchFor(mode, Latch::FmatrixA)) =
      FeatureMap::of(optionValues(issue, Attribute::Shape), optionValues(issue, Attribute::Margins))
          .toLatch();
}

void latchMarginValue(const Issue &issue, FmatrixMode mode, const TileValue &conv) {
  issue.latch(latchFor(mode, Latch::Img2colPaddingA)) =
      marginValue(conv.type, optionValues(issue, Attribute::PadValue)).integer();
}

/// Empty in an automatic mode, where the instructions that set latches do nothing.
std::optional<FmatrixMode> manualModeOf(const Issue &issue) {
  const FmatrixMode mode =
      issue.instruction.word<Attribute::Fmatrix>().value_or(FmatrixMode::ManualA);
  return isManual(mode) ? std::optional(mode) : std::nullopt;
}

void latchBoxStride(const Issue &issue, FmatrixMode mode) {
  const std::optional<int64_t> stride = issue.option(Attribute::BoxStride);
  if (stride && (*stride < 0 || *stride > UINT16_MAX))
    throw Fault(Code::BadOperand,
                formatText("dstride= is from 0 to {}, not {}", UINT16_MAX, *stride));
  issue.latch(latchFor(mode, Latch::Img2colStrideA)) = stride ? *stride + 1 : 0;
}

} // namespace

void chooseDestinationCore(const Issue &issue, Work &work) {
  const Core &core = issue.core;
  auto *target = work.operands.size() < 2 ? nullptr : std::get_if<TileValue>(work.operands.data());
  if (!target || hasSpace(core.kind, target->type.space) || !issue.profile.isA5() ||
      !issue.is<TileRef>(1))
    return;
  const bool toVector = target->type.space == Space::Vec;
  const Space source = issue.tile(1).type.space;
  if (toVector ? source != Space::Acc && source != Space::Mat : source != Space::Vec)
    return;
  const CoreKind kind = toVector ? CoreKind::Vector : CoreKind::Cube;
  const Machine &machine = issue.transition.machine;
  const int64_t sub = issue.option(Attribute::ToSub).value_or(0);
  if (!machine.kernel().runsOn(kind))
    throw Fault(Code::BadOperand,
                formatText("this kernel has no {} core to move the tile to", nameOf(kind)),
                formatText("add a .core {} section", nameOf(kind)));
  requireZeroOrOne("sub=", sub);
  const uint32_t subs = machine.kernel().subs;
  if (sub >= subs)
    throw Fault(Code::BadOperand, "each block of this kernel has only one vector core");
  const uint32_t block = core.placement.block;
  target->owner =
      machine
          .findCore(core.rank, kind, toVector ? subs * block + static_cast<uint32_t>(sub) : block)
          ->id;
}

void configureForWork(const Issue &issue, const Work &work) {
  const Instruction &instruction = issue.instruction;
  if (instruction.opcode == Opcode::TImg2col) {
    const FmatrixMode mode = instruction.word<Attribute::Fmatrix>().value_or(FmatrixMode::AutoA);
    if (isManual(mode))
      return;
    latchFeatureMap(issue, mode);
    latchMarginValue(issue, mode, issue.tile(1));
    issue.latch(latchFor(mode, Latch::Img2colRepeatA)) = 1;
    latchBoxStride(issue, mode);
  } else if (infoOf(instruction.opcode).pipe == Pipe::FIX && quantOperandsOf(instruction).table) {
    latchQuantTable(issue, std::get<TileValue>(work.operands[*quantOperandsOf(instruction).table]));
    if (instruction.opcode == Opcode::TStoreFp && !issue.profile.isA5())
      issue.enqueue({.kind = PipeOp::Kind::Barrier, .pipe = Pipe::FIX});
  }
}

void issueSetFpc(Issue &issue) {
  const std::optional<size_t> table = findOperand(issue.instruction, "quant");
  issue.latch(Latch::QuantTable) = 0;
  if (table && issue.tile(*table).type.space == Space::Scaling)
    latchQuantTable(issue, issue.tile(*table));
  if (issue.instruction.has(Attribute::ClearUnits))
    issue.enqueue({.kind = PipeOp::Kind::ClearUnitFlags, .pipe = Pipe::FIX});
}

void issueSetQuantVector(Issue &issue) { latchQuantTable(issue, issue.tile(0)); }

void issueSetQuantScalar(Issue &issue) {
  const auto scale = static_cast<float>(coerce(issue.scalar(0), ElementType::F32).toDouble());
  const bool isSigned = issue.instruction.word<Attribute::Type>() == ElementType::I8;
  issue.latch(Latch::QuantScalar) = static_cast<int64_t>(QuantWord::of(scale, isSigned).bits);
}

void issueTGetScaleAddr(Issue &issue) {
  bindTile(issue, 0, boundAddressOf(issue, issue.tile(1)) / 16);
}

void issueSetFmatrix(Issue &issue) {
  if (const std::optional<FmatrixMode> mode = manualModeOf(issue))
    latchFeatureMap(issue, *mode);
}

void issueSetImg2colRpt(Issue &issue) {
  const ScalarList repeat = optionValues(issue, Attribute::Repeat);
  if (!repeat.empty())
    requireZeroOrOne("the mode of repeat=", repeat[2].integer());
  if (const std::optional<FmatrixMode> mode = manualModeOf(issue)) {
    issue.latch(latchFor(*mode, Latch::Img2colRepeatA)) = repeat.empty() ? 1 : repeat[1].integer();
    latchBoxStride(issue, *mode);
  }
}

void issueSetImg2colPadding(Issue &issue) {
  if (const std::optional<FmatrixMode> mode = manualModeOf(issue))
    latchMarginValue(issue, *mode, issue.tile(0));
}

void issueSetHf32Mode(Issue &issue) {
  if (issue.integer(0) != 0)
    throw Fault(Code::BadOperand,
                "HF32 is not modelled: how it rounds is not published for every product",
                "mode 0 keeps all the bits of f32");
}

void issueSetTf32Mode(Issue &issue) {
  const int64_t mode = issue.integer(0);
  if (mode < 0 || mode > 2)
    throw Fault(Code::BadOperand, formatText("the mode of settf32mode is 0, 1 or 2, not {}", mode));
  issue.latch(Latch::Tf32Mode) = mode;
}

} // namespace ptovm
