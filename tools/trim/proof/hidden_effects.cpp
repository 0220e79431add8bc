#include "tools/trim/proof/hidden_effects.h"

#include "assembler/cxx/clang/tokens.h"
#include "isa/support/words.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace ptovm::trim {
namespace {

std::vector<llvm::StringRef> textsOf(llvm::ArrayRef<cxx::CxxToken> tokens) {
  std::vector<llvm::StringRef> texts;
  for (const cxx::CxxToken &token : tokens)
    texts.push_back(token.text);
  return texts;
}

bool onlyComputes(llvm::StringRef callee) {
  static const llvm::Regex names("^(.*_t|get_.*|Get(Block|SubBlock|Task).*|Ceil.*|Align.*|DivCeil|"
                                 "min|max|int|unsigned|float|half|void|if|constexpr|for|while|"
                                 "switch|return)$");
  return isHarmlessCall(callee) || names.match(callee);
}

} // namespace

bool isHarmlessCall(llvm::StringRef callee) {
  return findWord("pipe_barrier PipeBarrier dsb static_assert assert printf print TASSIGN sizeof "
                  "static_cast",
                  callee)
      .has_value();
}

void HiddenEffects::addMacrosOf(llvm::StringRef fileText) {
  const std::vector<cxx::CxxToken> all = cxx::tokensOf(fileText);
  for (llvm::ArrayRef rest = all; !rest.empty();) {
    const llvm::ArrayRef line = rest.take_while(
        [&](const cxx::CxxToken &token) { return token.directive == rest.front().directive; });
    rest = rest.drop_front(line.size());
    if (line.size() > 3 && line[0].directive != 0 && line[1].text == "define")
      for (Definitions *definitions : {&macros_, &macrosAndFunctions_})
        llvm::append_range((*definitions)[line[2].text], textsOf(line.drop_front(3)));
  }
}

void HiddenEffects::addFunction(llvm::StringRef name, llvm::StringRef text) {
  llvm::append_range(macrosAndFunctions_[name],
                     textsOf(cxx::tokensOf(text.substr(text.find('{')))));
}

HiddenEffects::Tokens HiddenEffects::expand(const Tokens &tokens, const Definitions &definitions) {
  Tokens expanded;
  Tokens pending(tokens.rbegin(), tokens.rend());
  llvm::DenseSet<llvm::StringRef> used;
  while (!pending.empty()) {
    const llvm::StringRef token = expanded.emplace_back(pending.back());
    pending.pop_back();
    if (const auto found = definitions.find(token);
        found != definitions.end() && used.insert(token).second)
      llvm::append_range(pending, llvm::reverse(found->second));
  }
  return expanded;
}

bool HiddenEffects::changesVariables(llvm::StringRef text) const {
  static const llvm::Regex change(R"(\+\+|--|[^=!<>]=[^=]|<<=|>>=)");
  const Tokens tokens = textsOf(cxx::tokensOf(text));
  return change.match(llvm::join(expand(tokens, macrosAndFunctions_), "")) ||
         llvm::any_of(expand(tokens, macros_), [](llvm::StringRef token) {
           return llvm::is_contained({"return", "break", "continue", "goto"}, token);
         });
}

bool HiddenEffects::callsWork(const Tokens &tokens) const {
  const Tokens all = expand(tokens, macrosAndFunctions_);
  for (size_t open = 1; open < all.size(); ++open) {
    if (all[open] != "(")
      continue;
    size_t name = open - 1;
    if (all[name] == ">")
      while (name > 0 && all[name + 1] != "<")
        --name;
    if (cxx::CxxToken{all[name]}.isWord() && !macrosAndFunctions_.contains(all[name]) &&
        !onlyComputes(all[name]))
      return true;
  }
  return false;
}

bool HiddenEffects::choosesWork(llvm::StringRef text) const {
  const Tokens tokens = expand(textsOf(cxx::tokensOf(text)), macros_);
  // The outline knows the arms of a statement that starts with its keyword.
  for (size_t at = 1; at < tokens.size(); ++at)
    if (llvm::is_contained({"?", "if", "for", "switch"}, tokens[at]) ||
        (llvm::is_contained({"&", "|"}, tokens[at]) && tokens[at] == tokens[at - 1]))
      return callsWork(llvm::ArrayRef(tokens).drop_front(at));
  return false;
}

} // namespace ptovm::trim
