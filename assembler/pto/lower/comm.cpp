// Transfers, signals and collectives between ranks.
#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/tile_attributes.h"
#include "assembler/pto/lower/tile_ops.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

Opcode commOpcodeOf(const Op &op) { return llvm::cantFail(findMnemonic(op.shortName())).opcode; }

std::vector<Operand> operandsOf(const Lowering &lowering, llvm::ArrayRef<Use> uses) {
  std::vector<Operand> operands;
  for (const Use &use : uses)
    operands.push_back(operandFor(lowering, use));
  return operands;
}

/// The op's own attributes, and whether its staging tiles' types fix their valid columns.
std::vector<AttributeValue> commAttributesOf(const Lowering &lowering, const Op &op) {
  std::vector<AttributeValue> attributes = translateAttributes(op, commOpcodeOf(op));
  if (signatureOf(commOpcodeOf(op)).accepts(Attribute::Columns) &&
      llvm::any_of(lowering.lookUp(op.operands), [](const Binding &operand) {
        return operand.type->kind == Type::Kind::Tile && operand.type->valid.cols != dynamicExtent;
      }))
    attributes.push_back(wordAttribute<Attribute::Columns>(ColumnsKnown::Static));
  return attributes;
}

void lowerPlainComm(Lowering &lowering, const Op &op) {
  const Opcode opcode = commOpcodeOf(op);
  std::vector<Operand> operands = operandsOf(lowering, op.operands);
  std::vector<AttributeValue> attributes = commAttributesOf(lowering, op);
  if (opcode == Opcode::TTest)
    lowering.defineResult(
        op, {&boolType, lowering.compute(opcode, std::move(operands), std::move(attributes))});
  else
    lowering.emit(opcode, std::move(operands), std::move(attributes));
}

/// The instruction takes the group's first member first, and the others last.
void lowerCollective(Lowering &lowering, const Op &op) {
  const Uses group = op.operandsIn("group");
  if (group.empty())
    lowering.fail(formatText("{} needs a group(...) of views", op.name));
  Uses ordered{group[0]};
  for (const Use &use : op.operands)
    if (use.clause != "group")
      ordered.push_back(use);
  ordered.append(group.begin() + 1, group.end());
  const Opcode opcode = commOpcodeOf(op);
  std::vector<AttributeValue> attributes = commAttributesOf(lowering, op);
  attributes.push_back({Attribute::Root, integerValue(op.get("root").integer())});
  lowering.emit(opcode, operandsOf(lowering, ordered), std::move(attributes));
}

/// A core has one DMA engine, so a session is only its flag and its scratch tile.
void lowerSession(Lowering &lowering, const Op &op) {
  static const Type sessionType{.kind = Type::Kind::Opaque};
  lowering.lookUp(op.operands);
  Binding session{.type = &sessionType, .sessionFlag = op.integerOr("sync_id", 0)};
  if (!op.operands.empty())
    if (const auto *tile = std::get_if<TileId>(&lowering.lookUp(op.operand(0)).content))
      session.sessionScratch = *tile;
  lowering.defineResult(op, session);
}

/// The last operand is the session.
void lowerAsyncStart(Lowering &lowering, const Op &op) {
  op.operand(1);
  const Binding session = lowering.lookUp(op.operands.back());
  const Opcode opcode = commOpcodeOf(op);
  std::vector<AttributeValue> attributes;
  if (signatureOf(opcode).accepts(Attribute::Session))
    attributes.push_back({Attribute::Session, integerValue(session.sessionFlag)});
  auto operands = operandsOf(lowering, llvm::ArrayRef(op.operands).drop_back());
  if (session.sessionScratch)
    operands.emplace_back(TileRef{*session.sessionScratch});
  const Value event = lowering.compute(opcode, std::move(operands), std::move(attributes));
  lowering.defineResult(op, {&indexType, event});
}

/// The event, and the session's scratch tile if that is known.
std::vector<Operand> eventOperandsOf(Lowering &lowering, const Op &op) {
  std::vector<Operand> operands{lowering.integer(op.operand(0))};
  if (const std::optional<TileId> scratch = lowering.lookUp(op.operands.back()).sessionScratch)
    operands.emplace_back(TileRef{*scratch});
  return operands;
}

void lowerAsyncWait(Lowering &lowering, const Op &op) {
  lowering.emit(Opcode::TWaitAsync, eventOperandsOf(lowering, op));
  lowering.defineResult(op, {&boolType, integerValue(1)});
}

void lowerAsyncTest(Lowering &lowering, const Op &op) {
  lowering.defineResult(
      op, {&boolType, lowering.compute(Opcode::TTestAsync, eventOperandsOf(lowering, op))});
}

// Older files have the asynchronous ops without `comm.`.
constexpr Handler commTable[] = {
    {"pto.comm.tput pto.comm.tget pto.comm.tnotify pto.comm.twait pto.comm.ttest", lowerPlainComm},
    {"pto.comm.tbroadcast pto.comm.treduce pto.comm.tgather pto.comm.tscatter", lowerCollective},
    {"pto.comm.build_async_session pto.build_async_session pto.make_prefetch_async_context "
     "pto.get_prefetch_async_session",
     lowerSession},
    {"pto.comm.tput_async pto.comm.tget_async pto.tput_async pto.tget_async pto.tprefetch_async",
     lowerAsyncStart},
    {"pto.comm.wait_async_event pto.wait_async_event", lowerAsyncWait},
    {"pto.comm.test_async_event pto.test_async_event", lowerAsyncTest},
};

} // namespace

llvm::ArrayRef<Handler> commHandlers() { return commTable; }

} // namespace ptovm::ir
