// When two findings, of different runs or of different versions of a program, are the same one.
#pragma once

#include "isa/diag/diagnostic.h"

#include <algorithm>
#include <type_traits>

namespace ptovm {

/// The code and the first two places, sorted: the two lines of a race come in either order, and the
/// sites after them may differ.
template <typename Place>
using IdentityBy = std::pair<Code, std::vector<Place>>;
using FindingIdentity = IdentityBy<LocationId>;

/// `placeOf` gives a location a name that holds in every version of the program.
template <typename PlaceOf>
auto identityOf(const Diagnostic &finding, PlaceOf placeOf) {
  IdentityBy<std::invoke_result_t<PlaceOf, LocationId>> identity{finding.code, {}};
  for (const Site &site : llvm::ArrayRef(finding.sites).take_front(2))
    identity.second.push_back(placeOf(site.location));
  std::ranges::sort(identity.second);
  return identity;
}

inline FindingIdentity identityOf(const Diagnostic &finding) {
  return identityOf(finding, [](LocationId location) { return location; });
}

} // namespace ptovm
