#include "assembler/cxx/spelling/cxx_split_spelling.h"

#include "assembler/cxx/clang/tokens.h"
#include "assembler/cxx/spelling/cxx_spelling.h"
#include "isa/support/format.h"
#include "isa/support/words.h"

#include <llvm/ADT/STLExtras.h>

#include <climits>

namespace ptovm {
namespace cxx {
namespace {

bool staysInCondition(llvm::ArrayRef<CxxToken> tokens) {
  int depth = 0;
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at].directive == 0 || tokens[at - 1].text != "#")
      continue;
    const llvm::StringRef name = tokens[at].text;
    depth += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
    if (depth < 0 || (depth == 0 && name.starts_with("el")))
      return false;
  }
  return depth == 0;
}

// Clang drops a jump whose condition is a constant, so the module need not show it.
bool staysInBraces(llvm::ArrayRef<CxxToken> tokens) {
  int depth = 0;
  constexpr int noLoop = INT_MAX;
  int loopDepth = noLoop; // Of the outermost loop or `switch` that has not ended.
  for (const CxxToken &token : tokens) {
    if (token.directive != 0)
      continue;
    if (findWord("for while do switch", token.text))
      loopDepth = std::min(loopDepth, depth);
    depth += token.text == "{" ? 1 : token.text == "}" ? -1 : 0;
    if (token.text == "}" && loopDepth == depth)
      loopDepth = noLoop;
    if (depth < 0 || findWord("return goto", token.text) ||
        (loopDepth == noLoop && findWord("break continue case default", token.text)))
      return false;
  }
  return depth == 0;
}

class CxxSplitSpelling final : public SplitSpelling {
public:
  bool staysInBlock(llvm::StringRef text) const override {
    const std::vector<CxxToken> tokens = tokensOf(text);
    return staysInCondition(tokens) && staysInBraces(tokens);
  }

  // A caller's variables live on through an inlined call, but are out of scope there.
  std::optional<std::string> variableAt(RegisterId reg, CodeIndex instruction,
                                        const Module &module) const override {
    const SourceMap &sources = module.sources;
    const std::optional<LocationId> call =
        sources.locations[module.code[instruction].location].parent;
    for (const Variable &variable : module.variables)
      if (const auto *home = std::get_if<Value>(&variable.home);
          home && *home == Value::ofRegister(reg) && !variable.isPointer &&
          variable.begin <= instruction && instruction < variable.end &&
          (!call ||
           llvm::is_contained(sources.chainFrom(module.code[variable.begin].location), *call)))
        return variable.name;
    return std::nullopt;
  }

  SlotStatements statementsFor(const SlotFlag &flag, const Module &module) const override {
    const auto callOf = [&](SyncStep::Kind kind) {
      return pipeFlagCallFor({kind, flag.from, flag.to}, flag.name, module);
    };
    return {{formatText("const event_t {} = static_cast<event_t>({}{} % {});", flag.name,
                        flag.firstId == 0 ? "" : formatText("{} + ", flag.firstId), flag.slot,
                        flag.count),
             callOf(SyncStep::Kind::WaitFlag)},
            callOf(SyncStep::Kind::SetFlag)};
  }
};

} // namespace
} // namespace cxx

const SplitSpelling &cxxSplitSpelling() {
  static const cxx::CxxSplitSpelling spelling;
  return spelling;
}

} // namespace ptovm
