#include "tools/trim/proof/evidence.h"

#include <llvm/ADT/Hashing.h>

namespace ptovm::trim {
namespace {

/// These keep the cost of watching in step with that of the run.
constexpr size_t mostKeptAccesses = 32;
constexpr uint64_t mostComparedAccesses = 4096;
constexpr size_t mostComparedSides = 64;

Region lineOf(GmAddress address) {
  return Region::of({address.line().offset(), address.line().offset() + cacheLineBytes});
}

} // namespace

IdVector<CodeIndex, SiteId> sitesOf(const Module &module) {
  IdVector<LocationId, llvm::hash_code> places;
  for (const SourceLocation &place : module.sources.locations)
    places.add(llvm::hash_combine(module.sources.files[place.file].path, place.line, place.column,
                                  place.parent ? places[*place.parent] : llvm::hash_code(0)));
  IdVector<CodeIndex, SiteId> sites;
  for (const Instruction &instruction : module.code)
    sites.add(SiteId{size_t{llvm::hash_combine(places[instruction.location], instruction.opcode)}});
  return sites;
}

Evidence::Site Evidence::at(SiteId site) const {
  const auto found = sites.find(site);
  return found == sites.end() ? Site{} : found->second;
}

void Witness::touch(Origin origin, Buffer buffer, const Region &region, bool writes) {
  const Side side{sites_[origin.instruction], writes};
  std::map<Side, Trail> &trails = trails_[{origin.core, buffer}];
  Trail &own = trails[side];
  if (++own.count > mostComparedAccesses)
    return;
  for (const auto &[other, trail] : trails)
    if ((writes || other.second) && !overlaps_.contains({other, side}) &&
        llvm::any_of(trail.latest,
                     [&](const Region &earlier) { return !earlier.firstOverlap(region).empty(); }))
      overlaps_.insert({other, side});
  if (own.count == 1)
    own.first = region.base;
  else if (own.count == 2)
    own.step = region.base - own.first;
  own.latest.push_back(region);
  // The first stays, since an outer loop may come back to it.
  if (own.latest.size() > mostKeptAccesses)
    own.latest.erase(own.latest.begin() + 1);
}

void Witness::observe(const Machine &, const Event &event) {
  if (const auto *issued = std::get_if<event::Issued>(&event)) {
    ++runs_[{issued->origin.core, sites_[issued->origin.instruction]}];
  } else if (const auto *done = std::get_if<event::Completed>(&event)) {
    for (const Access &access : done->footprint.accesses)
      if (access.buffer.isGm())
        touch({done->core, done->op.instruction}, access.buffer, access.region,
              isWrite(access.kind));
  } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
    using enum event::ScalarAccess::Kind;
    touch(access->origin, Buffer(access->address),
          access->kind <= Preload ? lineOf(access->address)
                                  : Region::of(bytesAt(access->address, access->value.type)),
          !llvm::is_contained({CachedLoad, Preload, BypassLoad}, access->kind));
  } else if (const auto *command = std::get_if<event::CacheCommand>(&event)) {
    if (command->line && module_.globals.contains(command->line->tensor()))
      touch(command->origin, Buffer(*command->line), lineOf(*command->line), true);
  }
}

void Witness::addTo(Evidence &evidence, bool isGivenRun) const {
  for (const auto &[where, count] : runs_) {
    Evidence::Site &site = evidence.sites[where.second];
    site.mostRuns = std::max(site.mostRuns, count);
    site.givenRuns = std::max(site.givenRuns, isGivenRun ? count : 0);
  }
  evidence.overlaps.insert(overlaps_.begin(), overlaps_.end());
  for (const auto &[where, trails] : trails_)
    for (const auto &[side, trail] : trails) {
      evidence.tensors[side].insert(module_.globals[where.second.tensor()].name);
      if (trails.size() > mostComparedSides)
        continue;
      for (const auto &[other, theirs] : trails) {
        const int64_t distance = theirs.first - trail.first;
        auto &known = evidence.distances.try_emplace({side, other}, distance).first->second;
        if (known != distance ||
            (trail.step.value_or(0) != 0 && std::abs(distance) >= std::abs(*trail.step)))
          known.reset();
      }
    }
}

} // namespace ptovm::trim
