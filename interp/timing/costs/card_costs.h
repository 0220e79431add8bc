// The constants of the timing model for one card. They are written down in card_costs.def.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

using Cycles = int64_t;

struct CardCosts {
  /// A profile that has no card borrows that of the profile whose library it shares.
  explicit CardCosts(const Module &module);

  double cyclesOf(double nanoseconds) const { return nanoseconds * infoOf(card).megahertz / 1000; }

  Card card;
  bool isBorrowed;
  bool isA5;

  int64_t l2Bytes = 0;
  double l2Rate = 0;
  double gmReadRate = 0;
  double gmWriteRate = 0;

#define CONSTANT(name, ...) double name = 0;
#include "interp/timing/costs/card_costs.def"
};

} // namespace ptovm
