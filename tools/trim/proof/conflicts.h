// Which touches of one section may meet, in any run.
#pragma once

#include "isa/analysis/polls.h"
#include "tools/trim/proof/address_sources.h"
#include "tools/trim/proof/evidence.h"
#include "tools/trim/proof/step_graph.h"

namespace ptovm::trim {

class TensorSet {
public:
  /// No names stand for every tensor.
  void include(const std::set<std::string> &names);
  bool meets(const std::set<std::string> &names) const;

private:
  std::set<std::string> names_;
  bool isEvery_ = false;
};

/// What all the cores of a module do to memory.
struct Sharing {
  TensorSet written;
  TensorSet storedThroughCache;
  TensorSet writtenAroundCache;
  TensorSet signals;
  std::set<Space> spaces; ///< The scratchpads that another core reaches.
  bool hasMeetings = false;
  bool hasPeers = false; ///< It may run on several ranks.
};

enum class Conflict : uint8_t { None, Possible, Certain };

struct ModuleFacts {
  const Module &module;
  const Evidence &evidence;
  IdVector<CodeIndex, SiteId> sites;
  Polls polls;
  Sharing sharing;
};

class Conflicts {
public:
  /// Adds what the section does to `facts.sharing`. Ask nothing until every section has.
  Conflicts(const StepGraph &graph, const AddressSources &sources, CoreKind core,
            ModuleFacts &facts);

  /// Whether two touches of this core may reach the same bytes, and one of them write.
  Conflict between(StepId earlier, StepId later) const;
  /// Whether another core may rely on the touch, or race with it.
  bool isShared(StepId step) const;
  bool releases(StepId step) const;
  bool acquires(StepId step) const;
  /// Whether one of the tensors that it reaches is among `tensors`.
  bool reaches(StepId step, const TensorSet &tensors) const;
  Evidence::Site evidenceOf(StepId step) const;
  const Sharing &sharing() const { return facts_.sharing; }

private:
  struct GmUse : AddressSource {
    Side side;
    bool isAnywhere = false;
  };

  void share(const StepGraph::PlacedStep &step, const GmUse &use);
  Conflict between(const GmUse &earlier, const GmUse &later) const;
  bool hasRunTwice(const GmUse &use) const;

  const StepGraph &graph_;
  ModuleFacts &facts_;
  IdVector<StepId, std::vector<GmUse>> gmUses_;
};

} // namespace ptovm::trim
