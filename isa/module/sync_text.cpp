#include "isa/module/sync_text.h"

#include "isa/module/disassembler.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace ptovm {
namespace {

std::string spellCleaning(const SyncStep &step, const Module &module) {
  const TensorRef *address = step.model ? tensorOperandOf(module.code[*step.model]) : nullptr;
  return address ? "dcci " + formatOperand(module, *address) : "dcci.entire";
}

std::string spellInAssembly(const SyncStep &step, const Module &module) {
  using enum SyncStep::Kind;
  const std::string id = step.model && step.kind != Dcci
                             ? formatOperand(module, idGivenBy(module.code[*step.model]))
                             : std::to_string(step.id.value_or(0));
  const llvm::StringRef pipe = nameOf(step.pipe);
  switch (step.kind) {
  case SetFlag:
  case WaitFlag:
    return formatText("{}_flag {}, {}, {}", step.kind == SetFlag ? "set" : "wait", pipe,
                      nameOf(step.to), id);
  case SetCross:
    return formatText("set_cross_core {}, {}, {}", pipe, step.mode, id);
  case WaitCross:
    return formatText("wait_cross_core {}, {}", step.mode, id);
  case GetBuf:
  case RlsBuf:
    return formatText("{}_buf {}, {}{}", step.kind == GetBuf ? "get" : "rls", pipe, id,
                      step.mode == 0 ? "" : ", mode=nonblocking");
  case Handover:
    return "pipe_barrier all";
  case PipeBarrier:
    return formatText("pipe_barrier {}", pipe);
  case Dsb:
    return "dsb.ddr";
  case Dcci:
    return spellCleaning(step, module);
  }
  llvm_unreachable("every kind is spelled");
}

/// Lowering renames values, so the name is taken from the op's own line.
std::string ssaNameIn(const Instruction &instruction, const Module &module) {
  const llvm::StringRef line = module.sources.locations[instruction.location].lineText;
  const llvm::StringRef name = line.split('%').second.take_while(
      [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_$.-#").contains(c); });
  return "%" + name.str();
}

std::string spellInPtoIr(const SyncStep &step, const Module &module) {
  using enum SyncStep::Kind;
  const std::string id = step.model ? ssaNameIn(module.code[*step.model], module)
                                    : std::to_string(step.id.value_or(0));
  const llvm::StringRef dynamic = step.model ? "_dyn" : "";
  const std::string pipe = nameOf(step.pipe).upper();
  switch (step.kind) {
  case SetFlag:
  case WaitFlag:
    return formatText("pto.{}_flag{}[<PIPE_{}>, <PIPE_{}>, {}]",
                      step.kind == SetFlag ? "set" : "wait", dynamic, pipe, nameOf(step.to).upper(),
                      step.model ? id : formatText("<EVENT_ID{}>", id));
  case SetCross:
  case WaitCross: {
    const llvm::StringRef verb = step.kind == SetCross ? "set" : "wait";
    if (step.mode == 4)
      return formatText("pto.{}_intra_block <PIPE_{}>, {}", verb, pipe, id);
    return formatText("pto.sync.{} <PIPE_{}>, {}{}", verb, pipe, id,
                      step.mode == 2 ? "" : formatText(" {ffts_mode = {} : i32}", step.mode));
  }
  case GetBuf:
  case RlsBuf:
    return formatText("pto.{}_buf{} \"PIPE_{}\", {}, {}", step.kind == GetBuf ? "get" : "rls",
                      dynamic, pipe, id, step.mode);
  case Handover:
    return "pto.barrier <PIPE_ALL>";
  case PipeBarrier:
    return formatText("pto.barrier <PIPE_{}>", pipe);
  case Dsb:
    return "pto.fence.barrier_all #pto.fence_scope<gm>";
  case Dcci:
    // The model's address is one of the lowered program, which the IR cannot name.
    return "pto.cmo.cacheinvalid all #pto.address_space<gm>";
  }
  llvm_unreachable("every kind is spelled");
}

} // namespace

const Value *idOperandOf(const Instruction &instruction) {
  switch (instruction.opcode) {
  case Opcode::SetFlag:
  case Opcode::WaitFlag:
  case Opcode::SetCrossCore:
  case Opcode::WaitCrossCore:
  case Opcode::GetBuf:
  case Opcode::RlsBuf:
    return &std::get<Value>(instruction.operands.back());
  default:
    return nullptr;
  }
}

const Value &idGivenBy(const Instruction &model) {
  const Value *id = idOperandOf(model);
  return id ? *id : std::get<Value>(model.operands.front());
}

std::vector<std::string> spell(const SyncStep &step, const Module &module, Dialect dialect) {
  const auto spellOne = dialect == Dialect::Assembly ? spellInAssembly : spellInPtoIr;
  if (step.kind != SyncStep::Kind::Handover || !step.id)
    return {spellOne(step, module)};
  SyncStep set = step;
  SyncStep wait = step;
  set.kind = SyncStep::Kind::SetFlag;
  wait.kind = SyncStep::Kind::WaitFlag;
  return {spellOne(set, module), spellOne(wait, module)};
}

} // namespace ptovm
