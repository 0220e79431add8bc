#include "interp/engine/residence.h"

#include "isa/support/format.h"

namespace ptovm {

Residence::Residence(const Module &module, const Kernel &kernel)
    : blocks(module.blocks), atOnce(module.blocks), product(module.profile().product) {
  if (const std::optional<Card> card = module.product().cardOrDefault()) {
    // A unified core stands for whichever kind the kernel is for, so it gets the benefit of doubt.
    atOnce = infoOf(*card).cubeCores * (kernel.runsOn(CoreKind::Cube) ? 1 : 2);
    product = nameOf(*card);
  } else if (module.profile().coupledCores != 0) {
    atOnce = module.profile().coupledCores;
  }
}

std::string Residence::describe() const {
  return formatText("the {} runs only {} of these {} blocks at once", product, atOnce, blocks);
}

std::string Residence::advice() const {
  return formatText("launch at most {} blocks, and let each loop over its share of the work; "
                    "--card chooses another card",
                    atOnce);
}

} // namespace ptovm
