#include "assembler/builder/mnemonic.h"

#include "assembler/builder/vendor_names.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

using MnemonicParts = llvm::SmallVector<llvm::StringRef, 4>;

MnemonicParts splitMnemonic(llvm::StringRef spelling) {
  MnemonicParts parts;
  llvm::SplitString(spelling, parts, "._");
  return parts;
}

/// Takes the parts of `name` out of `parts`. The first must lead, but modifiers may stand between
/// the others, as in `ldgm.i32.bypass`.
bool takeParts(MnemonicParts &parts, llvm::StringRef name) {
  auto *from = parts.begin();
  for (llvm::StringRef part : splitMnemonic(name)) {
    from = std::find(from, parts.end(), part);
    if (from == parts.end())
      return false;
    from = parts.erase(from);
  }
  return true;
}

/// The words that can follow the mnemonic for this attribute.
llvm::StringRef suffixWordsOf(const AttributeInfo &info) {
  if (info.style == AttributeStyle::Switch)
    return info.key;
  return info.style == AttributeStyle::Suffix ? info.words : "";
}

/// Moves the modifier that starts `parts` into `mnemonic`.
bool takeSuffix(MnemonicParts &parts, Mnemonic &mnemonic) {
  for (size_t count = std::min<size_t>(parts.size(), 3); count > 0; --count) {
    const std::string word = llvm::join(parts.begin(), parts.begin() + count, "_");
    for (const AttributeSpec &spec : signatureOf(mnemonic.opcode).attributes) {
      const AttributeInfo &info = infoOf(spec.attribute);
      const auto index = findWordAs<Word>(suffixWordsOf(info), word);
      if (!index ||
          std::ranges::count(mnemonic.suffixes, spec.attribute, &AttributeValue::attribute) != 0)
        continue;
      mnemonic.suffixes.push_back(
          {spec.attribute, info.style == AttributeStyle::Switch ? Operand() : Operand(*index)});
      parts.erase(parts.begin(), parts.begin() + count);
      return true;
    }
  }
  return false;
}

std::string explainSuffix(const OpcodeInfo &row, llvm::StringRef suffix) {
  std::string words;
  for (const AttributeSpec &spec : signatureOf(row.opcode).attributes)
    if (const llvm::StringRef more = suffixWordsOf(infoOf(spec.attribute));
        !more.empty() && !llvm::StringRef(words).contains(more))
      words.append(words.empty() ? "" : " ").append(more);
  if (findWord(words, suffix))
    return formatText("the modifier '.{}' of {} conflicts with an earlier one", suffix,
                      row.mnemonic);
  Suggester near(suffix);
  near.considerWords(words);
  for (const OpcodeInfo &other : allOpcodes())
    if (llvm::StringRef rest = other.mnemonic; rest.consume_front(row.mnemonic) && !rest.empty())
      near.consider(rest.drop_front());
  std::string advice = near.hint(".");
  if (advice.empty() && !words.empty())
    advice = "; it takes: " + words;
  return formatText("{} has no modifier '.{}'{}", row.mnemonic, suffix, advice);
}

std::string explainMnemonic(llvm::StringRef spelling, const MnemonicParts &parts) {
  if (const std::string hint = hintForVendorOperation(spelling); !hint.empty())
    return formatText("unknown instruction '{}'{}", spelling, hint);
  for (size_t count = std::min<size_t>(parts.size(), 4); count > 0; --count) {
    Suggester near(llvm::join(parts.begin(), parts.begin() + count, "_"));
    for (const OpcodeInfo &row : allOpcodes())
      near.consider(row.mnemonic);
    // A first word such as `get` is near some instruction, though the whole name is near none.
    const std::string modifiers = llvm::join(parts.begin() + count, parts.end(), ".");
    if (!near.best().empty() &&
        (!spelling.contains('_') || opcodeSpelled(near.best() + "." + modifiers)))
      return formatText("unknown instruction '{}'{}", spelling, near.hint());
  }
  return formatText("unknown instruction '{}'", spelling);
}

} // namespace

llvm::Expected<Mnemonic> findMnemonic(llvm::StringRef spelling) {
  const std::string lower = spelling.lower();
  MnemonicParts parts = splitMnemonic(lower);
  auto takePrefix = [&](llvm::StringRef prefix) {
    return parts.size() > 1 && parts.front() == prefix && takeParts(parts, prefix);
  };
  takePrefix("pto");
  const bool saysComm = takePrefix("comm");
  if (parts.empty())
    return llvm::createStringError(explainMnemonic(spelling, parts));

  // A row that agrees about `comm.` wins, and then the one that spells most of the name.
  const OpcodeInfo *best = nullptr;
  std::pair<bool, size_t> bestFlaws;
  MnemonicParts rest;
  for (const OpcodeInfo &row : allOpcodes()) {
    llvm::StringRef name = row.mnemonic;
    const bool hasComm = name.consume_front("comm.");
    const bool takesComm = hasComm || row.needs == Feature::Comm;
    if (name[0] != parts[0][0] || name.take_front(name.find_first_of("._")) != parts[0] ||
        (saysComm && !takesComm))
      continue;
    MnemonicParts left = parts;
    if (!takeParts(left, name))
      continue;
    const std::pair flaws(hasComm && !saysComm, left.size());
    if (!best || flaws < bestFlaws) {
      best = &row;
      bestFlaws = flaws;
      rest = left;
    }
  }
  if (!best)
    return llvm::createStringError(explainMnemonic(spelling, parts));
  Mnemonic mnemonic{best->opcode};
  while (!rest.empty() && takeSuffix(rest, mnemonic)) {
  }
  if (rest.empty())
    return mnemonic;
  // `wait_flag_dev` is the vendor's name for another instruction, not a `wait_flag`.
  if (!translateVendorOperation(llvm::join(parts, "_")).empty())
    return llvm::createStringError(explainMnemonic(spelling, parts));
  return llvm::createStringError(explainSuffix(*best, rest.front()));
}

std::optional<Opcode> opcodeSpelled(llvm::StringRef spelling) {
  const std::optional<Mnemonic> mnemonic = llvm::expectedToStdOptional(findMnemonic(spelling));
  return mnemonic ? std::optional(mnemonic->opcode) : std::nullopt;
}

std::vector<OpcodeInfo> instructionsNamed(llvm::StringRef name) {
  if (const std::optional<Opcode> opcode = opcodeSpelled(name))
    return {infoOf(*opcode)};
  std::vector<OpcodeInfo> rows;
  for (const llvm::StringRef ours : llvm::split(translateVendorOperation(name), ' '))
    if (const std::optional<Opcode> opcode = opcodeSpelled(ours))
      rows.push_back(infoOf(*opcode));
  return rows;
}

const AttributeInfo *findOption(Opcode opcode, llvm::StringRef key) {
  for (const AttributeSpec &spec : signatureOf(opcode).attributes)
    if (const AttributeInfo &info = infoOf(spec.attribute);
        info.style != AttributeStyle::Switch && info.key.equals_insensitive(key))
      return &info;
  return nullptr;
}

} // namespace ptovm
