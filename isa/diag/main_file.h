// Which lines are in the file that the user gave, and so can be edited.
#pragma once

#include "isa/diag/source_map.h"

namespace ptovm {

inline bool isInMainFile(const SourceMap &sources, LocationId location) {
  return sources.locations[location].file == sources.locations[sources.outermost(location)].file;
}

/// The location itself, or the nearest macro use or `.include` around it that is in the main file.
inline LocationId inMainFile(const SourceMap &sources, LocationId location) {
  while (!isInMainFile(sources, location))
    location = *sources.locations[location].parent;
  return location;
}

} // namespace ptovm
