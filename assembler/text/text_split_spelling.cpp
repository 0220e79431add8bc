#include "assembler/text/text_split_spelling.h"

#include "assembler/builder/mnemonic.h"
#include "assembler/text/lexer.h"
#include "assembler/text/source_line.h"
#include "isa/module/disassembler.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace ptovm {
namespace {

/// Whether the statement halts, returns, or goes to none of the labels.
bool mayLeave(llvm::StringRef statement, const llvm::StringSet<> &labels) {
  const std::optional<Opcode> opcode = opcodeSpelled(takeHead(statement));
  if (opcode && hasTrait(*opcode, Trait::Branch))
    return !labels.contains(statement.drop_front(statement.rfind(',') + 1).trim());
  return opcode && hasTrait(*opcode, Trait::Terminator);
}

llvm::StringSet<> labelsIn(llvm::StringRef text) {
  llvm::StringSet<> labels;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::StringRef code = withoutComment(line);
    for (llvm::StringRef label; !(label = takeLabel(code)).empty();)
      labels.insert(label);
  }
  return labels;
}

class AssemblySplitSpelling final : public SplitSpelling {
public:
  bool staysInBlock(llvm::StringRef text) const override {
    using enum Directive;
    const llvm::StringSet<> labels = labelsIn(text);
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
          (conditions > 0 && directive == Instruction && mayLeave(statement, labels)))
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
