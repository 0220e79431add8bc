#include "isa/table/card.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// The first card of a profile is its default.
constexpr CardInfo cards[] = {
    {Card::Ascend910B1, Arch::A2A3, 24, 1850}, {Card::Ascend910B2, Arch::A2A3, 24, 1800},
    {Card::Ascend910B3, Arch::A2A3, 20, 1800}, {Card::Ascend910B4, Arch::A2A3, 20, 1500},
    {Card::Ascend950PR, Arch::A5, 32, 1650},
};

/// As `plainName` gives them. A `*` stands for the vendor's numbers of variants.
constexpr std::pair<Arch, llvm::StringLiteral> everydayNames[] = {
    {Arch::A2A3, "a2 a3 910b 910b2c 910b41 910c 91093*"},
    {Arch::A5, "950 950dt* 950pr* 91095*"},
    {Arch::Atlas200I, "200i 500a2 310b*"},
    {Arch::Atlas310P, "310p*"},
    {Arch::Atlas910, "910 910a"},
    {Arch::KirinX90, "kirinx90"},
    {Arch::Kirin9030, "kirin9030"},
};

/// `Ascend910_93` is `91093`.
std::string plainName(llvm::StringRef name) {
  if (!name.consume_front_insensitive("ascend"))
    name.consume_front_insensitive("atlas");
  std::string plain = name.lower();
  std::erase_if(plain, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return plain;
}

bool isNamed(llvm::StringRef plain, llvm::StringRef pattern) {
  if (!pattern.consume_back("*"))
    return plain == pattern;
  return plain.consume_front(pattern) && (plain.empty() || llvm::isDigit(plain.front()));
}

} // namespace

const CardInfo &infoOf(Card card) { return cards[indexOf(card)]; }

std::optional<Card> Product::cardOrDefault() const {
  if (card)
    return card;
  const auto *info = std::ranges::find(cards, arch, &CardInfo::arch);
  return info == std::end(cards) ? std::nullopt : std::optional(info->card);
}

std::optional<Card> findCard(llvm::StringRef name) {
  const std::string plain = plainName(name);
  for (const CardInfo &info : cards)
    if (nameOf(info.card).equals_insensitive(plain))
      return info.card;
  return std::nullopt;
}

std::optional<Product> findProduct(llvm::StringRef name) {
  if (const std::optional<Card> card = findCard(name))
    return Product{infoOf(*card).arch, card};
  const std::string plain = plainName(name);
  for (const Profile &profile : allProfiles())
    if (plain == profile.name || plain == std::to_string(indexOf(profile.arch)))
      return Product{profile.arch};
  for (const auto &[arch, patterns] : everydayNames)
    for (const llvm::StringRef pattern : llvm::split(patterns, ' '))
      if (isNamed(plain, pattern))
        return Product{arch};
  return std::nullopt;
}

} // namespace ptovm
