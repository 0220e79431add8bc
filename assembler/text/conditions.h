// `.if` and its kin.
#pragma once

#include "assembler/text/preprocessor.h"

#include <vector>

namespace ptovm {

/// Whether a first word that is no directive is `.elif` or the like. Skipped in silence, it would
/// lose its branch.
bool misspellsBranch(llvm::StringRef head);
/// Whether the line is carried out even among skipped ones.
bool countsWhenSkipped(const SourceLine &line);

/// The conditions that are open in one file, macro or round.
class Conditions {
public:
  /// Whether the next line is to be assembled.
  bool active() const { return open_.empty() || open_.back().active; }
  size_t depth() const { return open_.size(); }
  /// The line that opened the innermost one.
  const SourceLine &opening() const { return *open_.back().opening; }

  /// Carries out a directive from `.if` to `.endif`. `raw` is its line, and must outlive this.
  void branch(const Statement &statement, const SourceLine &raw, Names &names);

private:
  struct OpenCondition {
    const SourceLine *opening = nullptr;
    bool active = false;
    bool settled = false; ///< No later branch can be taken.
    bool sawElse = false;
  };

  std::vector<OpenCondition> open_;
};

} // namespace ptovm
