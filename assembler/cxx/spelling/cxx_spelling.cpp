#include "assembler/cxx/spelling/cxx_spelling.h"

#include "assembler/cxx/spelling/ascendc_spelling.h"
#include "assembler/cxx/spelling/outline.h"
#include "assembler/cxx/spelling/source_operands.h"
#include "assembler/cxx/spelling/wording.h"
#include "isa/support/format.h"

namespace ptovm {
namespace cxx {
namespace {

constexpr uint8_t intraBlockMode = 4;

std::optional<std::string> cleaningFor(const SyncStep &step, const Module &module) {
  if (!step.model)
    return "dcci((__gm__ void *)0, ENTIRE_DATA_CACHE, CACHELINE_OUT);";
  const std::optional<std::string> address = addressAccessedBy(*step.model, module);
  if (!address)
    return std::nullopt;
  return formatText("dcci((__gm__ void *){}, SINGLE_CACHE_LINE, CACHELINE_OUT);", *address);
}

std::string crossFlagCallFor(const SyncStep &step, const std::string &id) {
  const bool isSet = step.kind == SyncStep::Kind::SetCross;
  const std::string pipe = cxxNameOf(step.pipe);
  if (step.mode == intraBlockMode)
    return formatText("{}_intra_block({}, {});", isSet ? "set" : "wait", pipe, id);
  if (isSet)
    return formatText("ffts_cross_core_sync({}, 1 | ({} << 4) | ({} << 8));", pipe, step.mode,
                      llvm::StringRef(id).contains(' ') ? "(" + id + ")" : id);
  return formatText("wait_flag_dev({}{});", step.pipe == Pipe::S ? "" : pipe + ", ", id);
}

std::optional<std::string> callFor(const SyncStep &step, const Module &module) {
  using enum SyncStep::Kind;
  const auto inAscendC = [&](const std::string &id) {
    return isWrittenInAscendC(module) ? ascendCCallFor(step, id, module) : std::nullopt;
  };
  if (step.kind == Dcci) {
    const std::optional<std::string> call = inAscendC("");
    return call ? call : cleaningFor(step, module);
  }
  const bool isPipeFlag = step.kind == SetFlag || step.kind == WaitFlag;
  if (const auto event = isPipeFlag && step.model ? eventUsedBy(*step.model, module) : std::nullopt)
    return formatText("{}.{}();", *event, step.kind == SetFlag ? "Record" : "Wait");
  const std::optional<std::string> id =
      step.model ? idUsedBy(*step.model, module, isPipeFlag)
                 : formatText("{}{}", isPipeFlag ? "EVENT_ID" : "", step.id.value_or(0));
  if (!id)
    return std::nullopt;
  if (isPipeFlag)
    return pipeFlagCallFor(step, *id, module);
  if (std::optional<std::string> call = inAscendC(*id))
    return call;
  const std::string pipe = cxxNameOf(step.pipe);
  switch (step.kind) {
  case SetCross:
  case WaitCross:
    return crossFlagCallFor(step, *id);
  case GetBuf:
  case RlsBuf:
    return formatText("{}_buf({}, {}, {});", step.kind == GetBuf ? "get" : "rls", pipe, *id,
                      step.mode);
  case PipeBarrier:
    return formatText("pipe_barrier({});", pipe);
  case Dsb:
    return "dsb(DSB_DDR);";
  default:
    return std::nullopt;
  }
}

class CxxSpelling final : public Spelling {
public:
  std::optional<std::string> statementFor(const SyncStep &step,
                                          const Module &module) const override {
    return callFor(step, module);
  }
  std::optional<std::pair<std::string, std::string>> guardFor(CoreKind kind) const override {
    return {{kind == CoreKind::Cube ? "#ifdef __DAV_CUBE__" : "#ifdef __DAV_VEC__", "#endif"}};
  }
  std::optional<std::string> nameOf(Opcode opcode, const Module &module) const override {
    const std::optional<llvm::StringRef> name = ascendCNameOf(infoOf(opcode).mnemonic);
    return name && isWrittenInAscendC(module) ? name->str() : cxxNameOf(opcode);
  }
  std::optional<std::string> nameInMode(Opcode opcode, uint8_t mode,
                                        const Module &module) const override {
    if (isWrittenInAscendC(module))
      return nameOf(opcode, module);
    if (mode == intraBlockMode && opcode == Opcode::SetCrossCore)
      return "set_intra_block";
    if (mode == intraBlockMode && opcode == Opcode::WaitCrossCore)
      return "wait_intra_block";
    return cxxNameOf(opcode);
  }
  FlagOwner ownerOfFlag(CodeIndex index, const Module &module) const override {
    const Instruction &flag = module.code[index];
    if (flag.opcode == Opcode::SetCrossCore || flag.opcode == Opcode::WaitCrossCore)
      return fifoEndAt(flag.location, module.sources);
    return eventUsedBy(index, module) ? FlagOwner::Event : FlagOwner::None;
  }
  std::optional<std::string> calleeAt(LocationId location, const Module &module) const override {
    return functionCalledAt(location, module.sources);
  }
  std::optional<std::string> macroAt(LocationId location, const Module &module) const override {
    return macroUsedAt(location, module.sources);
  }
  bool hasModifiers() const override { return false; }
  std::string reword(llvm::StringRef text, const Module &module) const override {
    return inCxxWords(text, module);
  }
  bool hasBlocks() const override { return true; }
  std::vector<SourceStatement> statementsIn(llvm::StringRef text) const override {
    return outlineOf(text);
  }
};

} // namespace

std::string pipeFlagCallFor(const SyncStep &step, const std::string &id, const Module &module) {
  if (isWrittenInAscendC(module))
    if (std::optional<std::string> call = ascendCCallFor(step, id, module))
      return *call;
  return formatText("{}_flag({}, {}, {});", step.kind == SyncStep::Kind::SetFlag ? "set" : "wait",
                    cxxNameOf(step.pipe), cxxNameOf(step.to), id);
}

} // namespace cxx

const Spelling &cxxSpelling() {
  static const cxx::CxxSpelling spelling;
  return spelling;
}

} // namespace ptovm
