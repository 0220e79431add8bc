// The products that a program can be for. A card has a profile, physical cores and a clock.
#pragma once

#include "isa/table/profile.h"

namespace ptovm {

/// Bytecode stores these numbers.
enum class Card : uint8_t { Ascend910B1, Ascend910B2, Ascend910B3, Ascend910B4, Ascend950PR };
inline constexpr llvm::StringLiteral cardWords = "910B1 910B2 910B3 910B4 950PR";

struct CardInfo {
  Card card;
  Arch arch;
  uint32_t cubeCores; ///< Each has two vector cores beside it.
  uint32_t megahertz;
};

inline llvm::StringRef nameOf(Card card) { return wordAt(cardWords, indexOf(card)); }
const CardInfo &infoOf(Card card);
/// In any case, and with or without `Ascend` before it.
std::optional<Card> findCard(llvm::StringRef name);

/// What a name says about the hardware.
struct Product {
  Arch arch;
  std::optional<Card> card;

  /// The card that was named, or else the profile's default. Empty if the profile has none.
  std::optional<Card> cardOrDefault() const;
  /// What holds when `choice` overrides this. The card stays if only its profile is chosen.
  Product overriddenBy(std::optional<Product> choice) const {
    return !choice || (choice->arch == arch && !choice->card) ? *this : *choice;
  }
  /// Whether no hardware answers to both.
  bool contradicts(Product other) const {
    return arch != other.arch || (card && other.card && card != other.card);
  }
};

/// By a profile's name or number, a card's name, or an everyday one such as `910B` or `kirin9030`.
std::optional<Product> findProduct(llvm::StringRef name);

} // namespace ptovm
