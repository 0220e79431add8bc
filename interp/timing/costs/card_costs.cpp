#include "interp/timing/costs/card_costs.h"

namespace ptovm {

CardCosts::CardCosts(const Module &module)
    : card(module.product().cardOrDefault().value_or(module.profile().isA5() ? Card::Ascend950PR
                                                                             : Card::Ascend910B1)),
      isBorrowed(!module.product().cardOrDefault()), isA5(module.profile().isA5()) {
  struct Shared {
    Card card;
    int64_t l2Mebibytes;
    double l2Rate;
    double gmReadRate;
    double gmWriteRate;
  };
  static constexpr Shared cards[] = {
#define CARD(id, size, sizeMark, l2, l2Mark, reads, readsMark, writes, writesMark)                 \
  {Card::id, size, l2, reads, writes},
#include "interp/timing/costs/card_costs.def"
  };
  const Shared &shared = *std::ranges::find(cards, card, &Shared::card);
  l2Bytes = shared.l2Mebibytes << 20;
  l2Rate = shared.l2Rate;
  gmReadRate = shared.gmReadRate;
  gmWriteRate = shared.gmWriteRate;

  const size_t column = isA5 ? 1 : 0;
#define CONSTANT(name, a2a3, a2a3Mark, a5, a5Mark) name = std::array<double, 2>{a2a3, a5}[column];
#include "interp/timing/costs/card_costs.def"
}

} // namespace ptovm
