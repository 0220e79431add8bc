// What `info` tells of a program, all of it from the text.
#pragma once

#include "interp/timing/scratch_map.h"
#include "tools/session/loaded_program.h"

namespace ptovm {

/// A parameter of an entry, or a global.
struct ParameterInfo {
  std::string name;
  ElementType type{};
  bool isTensor = false;
  bool takesAnyType = false;
  std::vector<int64_t> shape; ///< Empty if it is not known.
  bool isRead = false;        ///< On some path, as is the next.
  bool isWritten = false;
  std::optional<SpecialRegister> ownDefault;
};

struct EntryInfo {
  std::string name; ///< For a program without entries, those of its kernels.
  std::set<CoreKind> cores;
  SyncMode sync{};
  std::vector<ParameterInfo> parameters;
  std::vector<ScratchMap> scratchpads;
  bool placesTilesAtRunTime = false; ///< Which the maps then lack.
};

/// The entry that the program's request names, or else each that it could. An extent may follow
/// from `arguments`.
std::vector<EntryInfo>
describeEntries(const LoadedProgram &program,
                const std::vector<std::pair<std::string, std::string>> &arguments);

} // namespace ptovm
