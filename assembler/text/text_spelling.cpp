#include "assembler/text/text_spelling.h"

#include "assembler/text/lexer.h"
#include "assembler/text/source_line.h"
#include "isa/module/disassembler.h"
#include "isa/module/operands.h"
#include "isa/module/sync_steps.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::optional<std::string> assemblyStatementFor(const SyncStep &step, const Module &module) {
  using enum SyncStep::Kind;
  const auto id = [&] {
    return step.model ? formatOperand(module, idGivenBy(module.code[*step.model]))
                      : std::to_string(*step.id);
  };
  const llvm::StringRef pipe = nameOf(step.pipe);
  switch (step.kind) {
  case SetFlag:
  case WaitFlag:
    return formatText("{}_flag {}, {}, {}", step.kind == SetFlag ? "set" : "wait", pipe,
                      nameOf(step.to), id());
  case SetCross:
    return formatText("set_cross_core {}, {}, {}", pipe, step.mode, id());
  case WaitCross:
    return formatText("wait_cross_core {}, {}{}", step.mode, id(),
                      step.pipe == Pipe::S ? "" : formatText(", pipe={}", pipe));
  case GetBuf:
  case RlsBuf:
    return formatText("{}_buf {}, {}{}", step.kind == GetBuf ? "get" : "rls", pipe, id(),
                      step.mode == 0 ? "" : ", mode=nonblocking");
  case PipeBarrier:
    return formatText("pipe_barrier {}", pipe);
  case Dsb:
    return "dsb.ddr";
  case Dcci:
    return step.model ? "dcci " + formatOperand(module, *tensorOperandOf(module.code[*step.model]))
                      : "dcci.entire";
  case Handover:
    break;
  }
  return std::nullopt;
}

class AssemblySpelling final : public Spelling {
public:
  std::optional<std::string> statementFor(const SyncStep &step,
                                          const Module &module) const override {
    return assemblyStatementFor(step, module);
  }

  std::optional<std::string> nameOf(Opcode opcode, const Module & /*module*/) const override {
    return infoOf(opcode).mnemonic.str();
  }

  bool hasModifiers() const override { return true; }

  // Only a list of values goes on over several lines, and no step is added beside one.
  std::vector<SourceStatement> statementsIn(llvm::StringRef text) const override {
    std::vector<SourceStatement> statements;
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      if (const llvm::StringRef code = withoutLabels(withoutComment(line)); !code.empty())
        statements.push_back({code, code.starts_with(".")});
    return statements;
  }
};

} // namespace

const Spelling &assemblySpelling() {
  static const AssemblySpelling spelling;
  return spelling;
}

} // namespace ptovm
