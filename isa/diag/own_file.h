// Which lines can be edited: those of the file that the user gave, and of its C++ headers.
#pragma once

#include "isa/diag/source_map.h"

namespace ptovm {

inline bool isInOwnFile(const SourceMap &sources, LocationId location) {
  // The lines of ptovm's own headers and of the system's have no locations.
  return sources.languageAt(location) == Language::Cxx ||
         sources.locations[location].file == sources.locations[sources.outermost(location)].file;
}

/// The location itself, or the nearest macro use or `.include` around it that can be edited.
inline LocationId inOwnFile(const SourceMap &sources, LocationId location) {
  while (!isInOwnFile(sources, location))
    location = *sources.locations[location].parent;
  return location;
}

} // namespace ptovm
