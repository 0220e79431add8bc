#include "assembler/text/text_split_spelling.h"

#include "assembler/builder/mnemonic.h"
#include "assembler/text/lexer.h"
#include "assembler/text/source_line.h"
#include "isa/module/disassembler.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

bool mayJump(llvm::StringRef statement) {
  const std::optional<Opcode> opcode = opcodeSpelled(takeHead(statement));
  return opcode && (hasTrait(*opcode, Trait::Branch) || hasTrait(*opcode, Trait::Terminator));
}

class AssemblySplitSpelling final : public SplitSpelling {
public:
  bool staysInBlock(llvm::StringRef text) const override {
    using enum Directive;
    int depth = 0;
    int conditions = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      const llvm::StringRef statement = withoutLabels(withoutComment(line));
      const Directive directive = directiveOf(statement);
      depth += blockDepthChange(directive) + (directive == For || directive == Func ? 1 : 0) -
               (directive == Endfor || directive == Endfunc ? 1 : 0);
      conditions += opensCondition(directive) ? 1 : directive == Endif ? -1 : 0;
      if (depth < 0 || llvm::is_contained({Exitm, Kernel, Entry, Core}, directive) ||
          (conditions == 0 && (directive == Else || directive == Elseif)) ||
          (conditions > 0 && directive == Instruction && mayJump(statement)))
        return false;
    }
    return depth == 0;
  }

  std::optional<std::string> variableAt(RegisterId reg, CodeIndex /*instruction*/,
                                        const Module &module) const override {
    return formatOperand(module, Value::ofRegister(reg));
  }

  SlotStatements statementsFor(const SlotFlag &flag, const Module & /*module*/) const override {
    const std::string operands =
        formatText("{}, {}, %{}", nameOf(flag.from), nameOf(flag.to), flag.name);
    SlotStatements statements{{formatText("rem %{}, {}, {}", flag.name, flag.slot, flag.count)},
                              "set_flag " + operands};
    if (flag.firstId != 0)
      statements.wait.push_back(formatText("add %{}, %{}, {}", flag.name, flag.name, flag.firstId));
    statements.wait.push_back("wait_flag " + operands);
    return statements;
  }
};

} // namespace

const SplitSpelling &assemblySplitSpelling() {
  static const AssemblySplitSpelling spelling;
  return spelling;
}

} // namespace ptovm
