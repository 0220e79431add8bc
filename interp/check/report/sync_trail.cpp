#include "interp/check/report/sync_trail.h"

namespace ptovm {
namespace {

constexpr size_t maxRememberedReleases = 16;

} // namespace

void SyncTrail::noteRelease(CoreId core, const Release &release) {
  std::vector<Release> &releases = cores_[core].edit().releases;
  if (releases.size() == maxRememberedReleases)
    releases.erase(releases.begin());
  releases.push_back(release);
}

void SyncTrail::noteWait(CoreId core, std::optional<CodeIndex> weakWait) {
  if (cores_[core]->weakWait != weakWait)
    cores_[core].edit().weakWait = weakWait;
}

} // namespace ptovm
