// Flags, barriers, fences and cache maintenance.
#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/memory.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

constexpr int64_t allCoresMode = 0;
constexpr int64_t blockMode = 2;
constexpr int64_t oneCoreMode = 4;
constexpr int64_t secondVectorCoreIds = 16;

Pipe pipeNamedBy(const Attr &attribute) {
  if (const std::optional<Pipe> pipe = findPipe(attribute))
    return *pipe;
  throw Error(attribute.text, formatText("'{}' is not a pipe", attribute.word()));
}

/// The op's operand if it has one, and else an attribute such as `<EVENT_ID3>` or `3`.
Value idOf(const Lowering &lowering, const Op &op, llvm::StringRef attribute, size_t position) {
  if (!op.operands.empty())
    return lowering.integer(op.operands[0]);
  llvm::StringRef number = op.get(attribute, position).word();
  number.consume_front("EVENT_ID");
  return integerValue(Attr{attribute, number}.integer());
}

void lowerPipeFlag(Lowering &lowering, const Op &op) {
  const bool namesOps = op.name.ends_with("_event");
  lowering.emit(op.name.starts_with("pto.wait") ? Opcode::WaitFlag : Opcode::SetFlag,
                {pipeNamedBy(op.get(namesOps ? "src_op" : "src_pipe", 0)),
                 pipeNamedBy(op.get(namesOps ? "dst_op" : "dst_pipe", 1)),
                 idOf(lowering, op, "event_id", 2)});
}

void lowerBarrier(Lowering &lowering, const Op &op) {
  const Pipe pipe = pipeNamedBy(op.get(op.name == "pto.barrier" ? "pipe" : "op_type", 0));
  // The scalar unit is in order already.
  if (pipe != Pipe::S)
    lowering.emit(Opcode::PipeBarrier, {pipe});
}

void lowerTileSync(Lowering &lowering, const Op &op) {
  lowering.lookUp(op.operands);
  lowering.emit(Opcode::PipeBarrier, {Pipe::All});
}

void lowerBufferMutex(Lowering &lowering, const Op &op) {
  std::vector<AttributeValue> attributes;
  if (const Attr *mode = op.find("mode", op.operands.empty() ? 2 : 1); mode && mode->integer() != 0)
    attributes.push_back(wordAttribute<Attribute::Mutex>(MutexMode::NonBlocking));
  lowering.emit(op.name.starts_with("pto.get") ? Opcode::GetBuf : Opcode::RlsBuf,
                {pipeNamedBy(op.get("op_type", 0)), idOf(lowering, op, "buf_id", 1)},
                std::move(attributes));
}

void lowerCrossCore(Lowering &lowering, const Op &op) {
  const bool namesOneCore =
      op.name.ends_with("intra_block") && lowering.profile.has(Feature::IntraBlock);
  const int64_t usualMode = namesOneCore                       ? oneCoreMode
                            : op.name.ends_with("cross_block") ? allCoresMode
                                                               : blockMode;
  const Value mode = integerValue(op.integerOr("ffts_mode", usualMode));
  const Pipe pipe = pipeNamedBy(op.get("pipe", 0));
  const Value id = idOf(lowering, op, "event_id", 1);
  // A unified core stands for the cube core and vector core 0, so core 1 has no part in it.
  if (namesOneCore && lowering.core == CoreKind::Unified && constantOf(id) >= secondVectorCoreIds)
    return;
  if (!op.name.contains("wait"))
    lowering.emit(Opcode::SetCrossCore, {pipe, mode, id});
  else if (lowering.profile.has(Feature::IntraBlock) && pipe != Pipe::All)
    lowering.emit(Opcode::WaitCrossCore, {mode, id}, {wordAttribute<Attribute::HeldPipe>(pipe)});
  else
    lowering.emit(Opcode::WaitCrossCore, {mode, id});
}

/// The machine's cross-core flags need no address.
void lowerFlagSetup(Lowering &lowering, const Op &op) { lowering.lookUp(op.operand(0)); }

/// `syncall` meets every core of its kinds, so a smaller count would wait for the wrong thing.
void requireAllCores(Lowering &lowering, Value count, Participants cores) {
  constexpr int64_t coresOfMixedBlock = 3;
  const Value perBlock = cores == Participants::Vector
                             ? Value::ofRegister(registerOf(SpecialRegister::Subs))
                             : integerValue(cores == Participants::Mix ? coresOfMixedBlock : 1);
  const Value all = lowering.arithmetic(
      Opcode::Mul, Value::ofRegister(registerOf(SpecialRegister::Blocks)), perBlock);
  const Value meant = lowering.compute(Opcode::Sel, {count, count, all});
  lowering.require(lowering.compare(Comparison::Eq, meant, all),
                   "the core count of pto.syncall differs from the launch; see --blocks");
}

void lowerSyncAll(Lowering &lowering, const Op &op) {
  const auto cores = static_cast<Participants>(op.get("core_type").choice("aiv_only aic_only mix"));
  std::vector<Operand> operands;
  if (op.get("mode").choice("hard soft") == 1) {
    const View counter =
        makeView(lowering, "counter", lowering.tensor(op.operand(0)), ElementType::I32,
                 {integerValue(1)}, {integerValue(1)}, Layout::ND);
    operands.emplace_back(TensorRef{counter.id});
    if (lowering.lookUp(op.operands.back()).type->kind == Type::Kind::Scalar)
      requireAllCores(lowering, lowering.integer(op.operands.back()), cores);
  }
  lowering.emit(Opcode::SyncAll, std::move(operands), {wordAttribute<Attribute::Cores>(cores)});
}

void lowerCacheInvalidation(Lowering &lowering, const Op &op) {
  if (op.operands.empty())
    lowering.emit(Opcode::DcciEntire, {});
  else
    lowering.emit(Opcode::Dcci, {lowering.tensor(op.operands[0])});
}

void lowerFence(Lowering &lowering, const Op &op) {
  constexpr FenceDomain domains[] = {FenceDomain::Ub, FenceDomain::Ddr, FenceDomain::All};
  const FenceDomain domain = domains[op.get("scope", 0).choice("local_memory gm all")];
  lowering.emit(Opcode::PipeBarrier, {Pipe::All});
  lowering.emit(Opcode::Dsb, {}, {wordAttribute<Attribute::Domain>(domain)});
}

constexpr Handler syncTable[] = {
    {"pto.set_flag pto.wait_flag pto.set_flag_dyn pto.wait_flag_dyn pto.record_event "
     "pto.wait_event",
     lowerPipeFlag},
    {"pto.barrier pto.barrier_sync", lowerBarrier},
    {"pto.tsync", lowerTileSync},
    {"pto.get_buf pto.rls_buf pto.get_buf_dyn pto.rls_buf_dyn", lowerBufferMutex},
    {"pto.sync.set pto.sync.wait pto.set_cross_block pto.wait_cross_block pto.set_intra_block "
     "pto.wait_intra_block",
     lowerCrossCore},
    {"pto.set_ffts", lowerFlagSetup},
    {"pto.syncall", lowerSyncAll},
    {"pto.cmo.cacheinvalid", lowerCacheInvalidation},
    {"pto.fence.barrier_all", lowerFence},
};

} // namespace

llvm::ArrayRef<Handler> syncHandlers() { return syncTable; }

} // namespace ptovm::ir
