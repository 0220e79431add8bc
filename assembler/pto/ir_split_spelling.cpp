#include "assembler/pto/ir_split_spelling.h"

#include "assembler/pto/syntax/error.h"
#include "assembler/pto/syntax/lexer.h"
#include "isa/module/spelling.h"
#include "isa/support/format.h"
#include "isa/support/words.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Empty if the text ends inside a token, as one line of an op may.
std::vector<ir::Token> tokensIfWhole(llvm::StringRef text) {
  try {
    return ir::tokenize(text);
  } catch (const ir::Error &) {
    return {};
  }
}

/// Whether the line gives `name` a value of the type `index`.
bool definesIndex(llvm::StringRef line, llvm::StringRef name) {
  const std::vector<ir::Token> tokens = tokensIfWhole(line);
  const auto value = llvm::find_if(tokens, [&](const ir::Token &token) { return token.is(name); });
  if (value == tokens.end() || !value[1].is("="))
    return false;
  // A loop's line has the types of all that it defines, but leaves out `index` for its counter.
  if (llvm::any_of(tokens, [](const ir::Token &token) { return token.is("scf.for"); }))
    return llvm::none_of(tokens, [](const ir::Token &token) {
      return findWord("i1 i8 i16 i32 i64", token.text).has_value();
    });
  return llvm::any_of(llvm::make_range(value, tokens.end()), [](const ir::Token &token) {
    return token.is("index") && !(&token)[1].is("to");
  });
}

class PtoIrSplitSpelling final : public SplitSpelling {
public:
  bool staysInBlock(llvm::StringRef text) const override {
    const std::vector<ir::Token> tokens = tokensIfWhole(text);
    int depth = 0;
    for (const ir::Token &token : tokens) {
      depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
      if (depth < 0)
        return false;
    }
    return !tokens.empty() && depth == 0;
  }

  std::optional<std::string> variableAt(RegisterId reg, CodeIndex instruction,
                                        const Module &module) const override {
    std::string name = "%" + variableOfHandle(module.registers[reg]).str();
    for (const CodeIndex index : IdRange(instruction)) {
      const Instruction &earlier = module.code[index];
      if (!earlier.operands.empty() && earlier.operands[0] == Operand(Value::ofRegister(reg)) &&
          definesIndex(module.sources.locations[earlier.location].lineText, name))
        return name;
    }
    return std::nullopt;
  }

  SlotStatements statementsFor(const SlotFlag &flag, const Module & /*module*/) const override {
    SlotStatements statements;
    const auto define = [&](llvm::StringRef suffix, const std::string &op) {
      statements.wait.push_back(formatText("%{}{} = arith.{} : index", flag.name, suffix, op));
    };
    define("_count", formatText("constant {}", flag.count));
    define(flag.firstId == 0 ? "" : "_slot",
           formatText("remui {}, %{}_count", flag.slot, flag.name));
    if (flag.firstId != 0) {
      define("_first", formatText("constant {}", flag.firstId));
      define("", formatText("addi %{}_first, %{}_slot", flag.name, flag.name));
    }
    const std::string operands =
        formatText("[<PIPE_{}>, <PIPE_{}>, %{}]", nameOf(flag.from).upper(),
                   nameOf(flag.to).upper(), flag.name);
    statements.wait.push_back("pto.wait_flag_dyn" + operands);
    statements.set = "pto.set_flag_dyn" + operands;
    return statements;
  }
};

} // namespace

const SplitSpelling &ptoIrSplitSpelling() {
  static const PtoIrSplitSpelling spelling;
  return spelling;
}

} // namespace ptovm
