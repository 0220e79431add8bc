#include "assembler/cxx/spelling/ascendc_spelling.h"

#include "assembler/cxx/spelling/source_operands.h"
#include "assembler/cxx/spelling/wording.h"
#include "isa/support/format.h"

#include <llvm/Support/Regex.h>

#include <set>

namespace ptovm::cxx {
namespace {

constexpr llvm::StringLiteral hardEvents =
    "MTE2_MTE1 MTE1_MTE2 MTE1_M M_MTE1 MTE2_V V_MTE2 MTE3_V V_MTE3 MTE3_MTE1 MTE1_MTE3 MTE2_M "
    "M_MTE2 M_FIX FIX_M MTE3_MTE2 MTE2_MTE3 S_V V_S S_MTE2 MTE2_S S_MTE3 MTE3_S MTE2_FIX FIX_MTE2 "
    "FIX_S M_S FIX_MTE3 MTE1_FIX FIX_MTE1";

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> ascendCNames[] = {
    {"set_flag", "SetFlag"},
    {"wait_flag", "WaitFlag"},
    {"pipe_barrier", "PipeBarrier"},
    {"dsb", "DataSyncBarrier"},
    {"dcci", "DataCacheCleanAndInvalid"},
    {"dcci.entire", "DataCacheCleanAndInvalid"},
    {"ldgm.bypass", "ReadGmByPassDCache"},
    {"stgm.bypass", "WriteGmByPassDCache"},
    {"set_cross_core", "CrossCoreSetFlag"},
    {"wait_cross_core", "CrossCoreWaitFlag"},
    {"syncall", "SyncAll"},
    {"get_buf", "Mutex::Lock"},
    {"rls_buf", "Mutex::Unlock"},
    {"setfpc", "SetFixPipeConfig"},
    {"set_atomic_none", "DisableDmaAtomic"},
    {"set_mask_norm", "SetMaskNorm"},
    {"set_mask_count", "SetMaskCount"},
    {"set_vector_mask", "SetVectorMask"},
    {"tload", "DataCopy"},
    {"tstore", "DataCopy"},
    {"load_bursts", "DataCopy"},
    {"store_bursts", "DataCopy"},
    {"move_bursts", "DataCopy"},
    {"load_strided", "DataCopy"},
    {"store_strided", "DataCopy"},
    {"move_strided", "the copy"},
    {"store_acc", "Fixpipe"},
    {"move_acc", "Fixpipe"},
    {"tmatmul", "Mmad"},
    {"tmatmul_acc", "Mmad"},
    {"tmatmul_bias", "Mmad"},
    {"tgemv", "Mmad"},
    {"tgemv_acc", "Mmad"},
    {"tgemv_bias", "Mmad"},
    {"fill_bursts", "Fill"},
    {"texpands", "Duplicate"},
    {"tfillpad", "DataCopyPad"},
    {"tprint", "DumpTensor"},
    {"vmap", "this call"},
    {"vcast", "Cast"},
    {"vcompare", "Compare"},
    {"vselect", "Select"},
    {"vreduce", "this reduction"},
    {"vgather", "Gather"},
    {"vcompress", "GatherMask"},
    {"vsort", "Sort32"},
    {"vmerge", "MrgSort"},
    {"vtranspose", "TransDataTo5HD"},
};

/// The `T` of the declarations of a `GlobalTensor<T>` of this name, if they agree.
std::optional<std::string> elementTypeOfTensor(llvm::StringRef tensor, const SourceMap &sources) {
  llvm::StringRef name = tensor.split('[').first;
  name.consume_front("this->");
  const llvm::Regex declaration(
      formatText("GlobalTensor<([^<>;]+)>[ &]*([A-Za-z0-9_]+ *, *)*{}[^A-Za-z0-9_]",
                 llvm::Regex::escape(name)));
  std::set<std::string> types;
  llvm::SmallVector<llvm::StringRef, 3> parts;
  for (const SourceFile &file : sources.files)
    for (llvm::StringRef rest = file.text; declaration.match(rest, &parts);
         rest = rest.drop_front(static_cast<size_t>(parts[0].end() - rest.begin())))
      types.insert(parts[1].trim().str());
  return types.size() == 1 ? std::optional(*types.begin()) : std::nullopt;
}

std::optional<std::string> tensorCleaningFor(CodeIndex access, const Module &module) {
  const std::optional<TensorElement> element = tensorElementAccessedBy(access, module);
  if (!element)
    return std::nullopt;
  if (const std::optional<std::string> type = elementTypeOfTensor(element->tensor, module.sources))
    return formatText(
        "AscendC::DataCacheCleanAndInvalid<{}, AscendC::CacheLine::SINGLE_CACHE_LINE, "
        "AscendC::DcciDst::CACHELINE_OUT>({}[{}]);",
        *type, element->tensor, element->index);
  return formatText("dcci((__gm__ void *){}.GetPhyAddr({}), SINGLE_CACHE_LINE, CACHELINE_OUT);",
                    element->tensor, element->index);
}

} // namespace

bool isWrittenInAscendC(const Module &module) {
  const auto mention = [&](llvm::StringRef word) {
    return llvm::any_of(module.sources.files, [&](const SourceFile &file) {
      return llvm::StringRef(file.text).contains(word);
    });
  };
  if (llvm::any_of(module.sources.files, [](const SourceFile &file) { return !file.text.empty(); }))
    return mention("kernel_operator.h") && mention("AscendC") && !mention("pto-inst.hpp");
  // Bytecode, such as a host program's, keeps only the lines that became code.
  return llvm::any_of(module.sources.locations,
                      [](const auto &place) {
                        return llvm::StringRef(place.lineText).contains("AscendC::");
                      }) ||
         llvm::any_of(module.code, [](const Instruction &instruction) {
           const bool givesShape =
               instruction.opcode == Opcode::TAssign && instruction.operands.size() > 2;
           return givesShape || instruction.opcode == Opcode::ScalarUse;
         });
}

std::optional<std::string> ascendCCallFor(const SyncStep &step, const std::string &id,
                                          const Module &module) {
  using enum SyncStep::Kind;
  const std::string pipe = cxxNameOf(step.pipe);
  switch (step.kind) {
  case SetFlag:
  case WaitFlag: {
    const std::string event =
        formatText("{}_{}", nameOf(step.pipe).upper(), nameOf(step.to).upper());
    if (!findWord(hardEvents, event))
      return std::nullopt;
    return formatText("AscendC::{}Flag<AscendC::HardEvent::{}>({});",
                      step.kind == SetFlag ? "Set" : "Wait", event, id);
  }
  case SetCross:
  case WaitCross:
    return formatText("AscendC::CrossCore{}Flag<{}, {}>({});",
                      step.kind == SetCross ? "Set" : "Wait", step.mode, pipe, id);
  case GetBuf:
  case RlsBuf:
    if (step.mode != 0)
      return std::nullopt;
    return formatText("AscendC::Mutex::{}<{}>({});", step.kind == GetBuf ? "Lock" : "Unlock", pipe,
                      id);
  case PipeBarrier:
    return formatText("AscendC::PipeBarrier<{}>();", pipe);
  case Dsb:
    return "AscendC::DataSyncBarrier<AscendC::MemDsbT::DDR>();";
  case Dcci:
    return step.model ? tensorCleaningFor(*step.model, module) : std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<llvm::StringRef> ascendCNameOf(llvm::StringRef mnemonic) {
  for (const auto &[assembly, name] : ascendCNames)
    if (assembly == mnemonic)
      return name;
  return std::nullopt;
}

} // namespace ptovm::cxx
