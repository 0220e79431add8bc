// What the runs of a program have shown: how often each place ran, and which accesses to GM met.
#pragma once

#include "interp/engine/observer.h"
#include "isa/module/module.h"

#include <deque>
#include <map>
#include <set>

namespace ptovm::trim {

/// An instruction by its place in the source, so that it is the same in each configuration.
enum class SiteId : uint64_t {};
IdVector<CodeIndex, SiteId> sitesOf(const Module &module);

/// The reads of a site, or its writes.
using Side = std::pair<SiteId, bool>;

struct Evidence {
  struct Site {
    uint64_t givenRuns = 0; ///< On one core, in the run that the user asked for.
    uint64_t mostRuns = 0;  ///< On one core, in any run.
  };

  Site at(SiteId site) const;

  std::map<SiteId, Site> sites;
  std::map<Side, std::set<std::string>> tensors;
  /// The earlier one and the later one, on one core.
  std::set<std::pair<Side, Side>> overlaps;
  /// How far apart their first accesses lay. Empty if runs differ in that, or if one side moves on
  /// to where the other began.
  std::map<std::pair<Side, Side>, std::optional<int64_t>> distances;
};

/// Watches one run.
class Witness final : public Observer {
public:
  explicit Witness(const Module &module) : module_(module), sites_(sitesOf(module)) {}

  void observe(const Machine &machine, const Event &event) override;
  void addTo(Evidence &evidence, bool isGivenRun) const;

private:
  struct Trail {
    std::deque<Region> latest;
    int64_t first = 0;
    std::optional<int64_t> step; ///< From the first access to the second.
    uint64_t count = 0;
  };

  void touch(Origin origin, Buffer buffer, const Region &region, bool writes);

  const Module &module_;
  IdVector<CodeIndex, SiteId> sites_;
  std::map<std::pair<CoreId, SiteId>, uint64_t> runs_;
  std::map<std::pair<CoreId, Buffer>, std::map<Side, Trail>> trails_;
  std::set<std::pair<Side, Side>> overlaps_;
};

} // namespace ptovm::trim
