#include "tools/trim/variations.h"

#include "assembler/cxx/clang/tokens.h"
#include "isa/support/text.h"
#include "tools/trim/proof/module_proof.h"

#include <llvm/ADT/MapVector.h>

#include <set>

namespace ptovm::trim {
namespace {

/// Each takes a run of the compiler for each version of the text.
constexpr size_t mostCxxBuilds = 4;
constexpr size_t mostConstants = 16;

using Numbers = llvm::MapVector<llvm::StringRef, int64_t>;

std::optional<int64_t> sizeIn(llvm::StringRef text) {
  int64_t number = 0;
  return !text.getAsInteger(0, number) && number >= 0 && number <= INT32_MAX ? std::optional(number)
                                                                             : std::nullopt;
}

/// Larger ones add rounds, the next one adds a tail, and small ones bring addresses together.
std::set<int64_t> othersThan(int64_t value, bool areCostly) {
  const int64_t unit = std::max<int64_t>(value, 1);
  std::set<int64_t> others{value == 0 ? 1 : value / 2, 4 * unit};
  if (!areCostly)
    others.insert({0, 1, value + 1, 2 * unit, 16 * unit, 64 * unit});
  std::erase_if(others, [&](int64_t other) { return other == value || other > INT32_MAX; });
  return others;
}

Numbers parametersOf(const Module &module, const Spelling &spelling) {
  Numbers parameters;
  for (const SourceFile &file : module.sources.files)
    for (const SourceStatement &statement : spelling.statementsIn(file.text)) {
      llvm::StringRef rest = statement.text;
      if (!rest.consume_front_insensitive(".param"))
        continue;
      const auto constant = std::ranges::find(
          module.constants, rest.ltrim().take_while(isNameCharacter), &Constant::name);
      if (constant != module.constants.end())
        if (const std::optional<int64_t> value = sizeIn(toString(constant->value)))
          parameters.insert({constant->name, *value});
    }
  return parameters;
}

/// Those of `-D`, and those with a default under `#ifndef`.
Numbers macrosOf(const Module &module, const AssemblyOptions &assembly) {
  Numbers macros;
  for (const auto &[name, text] : assembly.defines)
    if (const std::optional<int64_t> value = sizeIn(text))
      macros.insert({name, *value});
  for (const SourceFile &file : module.sources.files) {
    const std::vector<cxx::CxxToken> tokens = cxx::tokensOf(file.text);
    for (size_t at = 0; at + 5 < tokens.size(); ++at)
      if (tokens[at].text == "ifndef" && tokens[at + 3].text == "define" &&
          tokens[at + 4].text == tokens[at + 1].text)
        if (const std::optional<int64_t> value = sizeIn(tokens[at + 5].text))
          macros.insert({tokens[at + 1].text, *value});
  }
  return macros;
}

class Variations {
public:
  Variations(const ProgramRequest &program, const PreparedRun &given)
      : program_(program), given_(given), module_(given.module()) {
    varyArguments();
    varyCores();
    // The file may be meant for its own profile too, whatever the option chose.
    if (program.assembly.product && module_.arch != Arch::A2A3)
      add(Variation::Kind::Code, "no --arch or --card", "").assembly.product.reset();
    varyConstants();
  }

  std::vector<Variation> all;

private:
  Variation &add(Variation::Kind kind, std::string subject, std::string value) {
    return all.emplace_back(
        Variation{kind, std::move(subject), std::move(value), program_.assembly, given_.request()});
  }

  void varyArguments() {
    for (const auto &[position, argument] : llvm::enumerate(given_.request().arguments))
      if (const std::optional<int64_t> value = sizeIn(argument.second))
        for (const int64_t other : othersThan(*value, false))
          add(Variation::Kind::Argument, "--arg " + argument.first + "=", std::to_string(other))
              .run.arguments[position]
              .second = std::to_string(other);
  }

  void varyCores() {
    for (const uint32_t blocks : std::set{1U, module_.blocks + 1, 2 * module_.blocks})
      if (blocks != module_.blocks && blocks <= maxBlocks)
        add(Variation::Kind::Cores, "--blocks ", std::to_string(blocks)).assembly.blocks = blocks;
    if (mayHavePeers(module_) && module_.ranks < maxRanks)
      add(Variation::Kind::Cores, "--ranks ", std::to_string(module_.ranks + 1)).assembly.ranks =
          module_.ranks + 1;
  }

  void varyConstants() {
    const bool isCxx = isFromCxx(module_);
    const auto constants = (isCxx ? macrosOf(module_, program_.assembly)
                                  : parametersOf(module_, *given_.options().spelling))
                               .takeVector();
    const size_t most = isCxx ? mostCxxBuilds / 2 : mostConstants;
    for (const auto &[name, value] : llvm::ArrayRef(constants).take_front(most))
      for (const int64_t other : othersThan(value, isCxx)) {
        auto &defines =
            add(Variation::Kind::Code, formatText("-D {}=", name), std::to_string(other))
                .assembly.defines;
        std::erase_if(defines, [&](const auto &define) { return define.first == name; });
        defines.emplace_back(name, std::to_string(other));
      }
  }

  const ProgramRequest &program_;
  const PreparedRun &given_;
  const Module &module_;
};

} // namespace

std::string describeGiven(const ProgramRequest &program, const PreparedRun &given) {
  const Module &module = given.module();
  std::string text = formatText("--arch {} --blocks {}", module.profile().name, module.blocks);
  if (module.ranks > 1)
    text += formatText(" --ranks {}", module.ranks);
  for (const auto &[name, value] : program.assembly.defines)
    text += formatText(" -D {}{}{}", name, value.empty() ? "" : "=", value);
  for (const auto &[name, value] : given.request().arguments)
    text += formatText(" --arg {}={}", name, value);
  return text;
}

std::vector<Variation> variationsOf(const ProgramRequest &program, const PreparedRun &given) {
  return Variations(program, given).all;
}

} // namespace ptovm::trim
