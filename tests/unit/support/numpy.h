// As much of NumPy as reading the vendor's test cases takes.
#pragma once

#include "isa/numeric/element_type.h"

#include <string>

namespace ptovm::test {

/// The bytes of `RandomState(seed).uniform(low, high, count)` as float32, rounded to `type`; for an
/// integer type, of `randint(low, high, count)`.
std::string randomFill(ElementType type, int64_t count, uint32_t seed, double low, double high);

/// The data of one array of a .npz archive, without its header.
std::string npzArray(const std::string &archive, const std::string &name);

} // namespace ptovm::test
