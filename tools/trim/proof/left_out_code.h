// Where the source has code that this module lacks, or could lack: under `.if`, `#if` or a
// condition that the compiler has decided, or in a function that it did not compile.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <map>

namespace ptovm::trim {

/// An arm of a condition that is in this module but not in all, in one use of its function or
/// macro.
enum class GuardId : uint32_t {};
using Guards = std::vector<GuardId>;

bool isInStandardLibrary(const SourceMap &sources, LocationId location);

/// What another configuration could have at some place.
enum class Gap : uint8_t { None, Flags, Work };

class LeftOutCode {
public:
  /// Unless it `speculates`, the module is taken as it is, with no guards and nothing left out.
  LeftOutCode(const Module &module, bool speculates);

  bool exists() const { return !before_.empty() || !after_.empty(); }
  Gap before(CodeIndex index) const;
  Gap after(CodeIndex index) const;
  Guards guardsOf(CodeIndex index) const;
  /// Whether the statement lies in a function or a macro that left-out code uses too.
  bool isShared(LocationId statement) const;
  /// Whether the function or macro that is used there is nothing but calls, all in this module.
  bool isPlainWrapper(LocationId use) const { return !impureUses_.contains(use); }
  /// Whether a statement of C++ does more than its instructions show.
  bool hasHiddenEffects(LocationId statement) const {
    return withHiddenEffects_.contains(statement);
  }

private:
  class Finder;

  using Marks = llvm::DenseMap<LocationId, Gap>;

  Gap gapAt(CodeIndex index, CodeIndex neighbour, const Marks &marks) const;

  const Module &module_;
  Marks before_;
  Marks after_;
  std::map<LocationId, Guards> guards_;
  llvm::StringSet<> unseenCallees_;
  llvm::DenseSet<LocationId> impureUses_;
  llvm::DenseSet<LocationId> withHiddenEffects_;
};

} // namespace ptovm::trim
