// The results of generated programs, gathered from several threads.
#pragma once

#include "isa/support/format.h"

#include <doctest/doctest.h>
#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <mutex>

namespace ptovm::test {

class Tally {
public:
  /// `group` is what kind of case it proved to be. `failure` is empty if it passed.
  void add(uint64_t seed, const std::string &source, const std::string &group,
           const std::string &failure) {
    const std::lock_guard lock(mutex_);
    ++total_;
    ++counts_[group];
    if (!failure.empty())
      failures_[{source.size(), seed}] = formatText("seed {}: {}\n{}", seed, failure, source);
  }

  /// Each of `groups` must have one case in `share`, or the test would pass in vain.
  void check(llvm::ArrayRef<llvm::StringRef> groups, uint64_t share) {
    std::string summary = formatText("{} programs, {} failed", total_, failures_.size());
    for (const auto &[group, members] : counts_)
      summary += formatText("; {} {}", members, group);
    MESSAGE(summary);
    size_t shown = 0;
    for (const auto &[key, failure] : failures_)
      if (shown++ < 5)
        FAIL_CHECK(failure);
    for (const llvm::StringRef group : groups)
      CHECK(counts_[group.str()] >= total_ / share);
  }

private:
  std::mutex mutex_;
  uint64_t total_ = 0;
  std::map<std::string, uint64_t> counts_;
  std::map<std::pair<size_t, uint64_t>, std::string> failures_; ///< The shortest programs first.
};

} // namespace ptovm::test
