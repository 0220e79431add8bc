#include "isa/table/profile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <functional>

namespace ptovm {
namespace {

constexpr int64_t kib = 1024;

template <typename... Features>
constexpr uint32_t featureSet(Features... features) {
  return ((1U << indexOf(features)) | ... | 1U);
}

} // namespace

Libraries Profile::library() const {
  if (arch == Arch::A5)
    return Libraries::A5Only;
  return arch == Arch::KirinX90 || arch == Arch::Kirin9030 ? Libraries::Kirin : Libraries::A2A3;
}

bool Profile::hasPipe(CoreKind kind, Pipe pipe) const {
  if (pipe == Pipe::Dma)
    return false;
  if (kind == CoreKind::Unified || pipe == Pipe::S || pipe == Pipe::MTE2 || pipe == Pipe::All)
    return true;
  if (pipe == Pipe::MTE3)
    return kind == CoreKind::Vector || has(Feature::CubeMte3);
  return (pipe == Pipe::V) == (kind == CoreKind::Vector);
}

size_t Profile::cacheLines(CoreKind kind) const {
  return static_cast<size_t>((kind == CoreKind::Cube ? cubeCacheBytes : vectorCacheBytes) /
                             cacheLineBytes);
}

size_t Profile::queueDepth(CoreKind kind, Pipe pipe) const {
  if (pipe == Pipe::Dma)
    return 128; // 64 transfers, each with its flag.
  if (arch != Arch::A2A3 && arch != Arch::A5)
    return 32;
  if (pipe == Pipe::V)
    return isA5() ? 32 : 64;
  if (pipe == Pipe::MTE2 || pipe == Pipe::MTE3)
    return isA5() || kind == CoreKind::Vector ? 16 : 32;
  return pipe == Pipe::M && isA5() ? 16 : 32;
}

TypeSet Profile::storageTypes() const {
  return arch == Arch::A5 ? types::any : types::numeric | types::wide | types::i4;
}

// A buffer or cache whose size is not published takes a2a3's.
llvm::ArrayRef<Profile> allProfiles() {
  using enum Feature;
  constexpr uint32_t modern = featureSet(Dcci, DcciTarget, Dsb, Fixpipe);
  constexpr uint32_t server =
      modern | featureSet(Preload, Bypass, StoreAtomic, CrossCore, SyncAll, Comm);
  constexpr uint32_t kirin = modern | featureSet(SyncAll, OrderedVector, CubeMte3, A5Tiles);
  // clang-format off
  static constexpr Profile profiles[] = {
    {Arch::A2A3, "a2a3", "Atlas A2, A3",
     {192 * kib, 512 * kib, 64 * kib, 64 * kib, 128 * kib, kib, 2 * kib},
     8 * kib, 16 * kib, 32 * kib, 8, server | featureSet(BypassWindow, CubeMte3)},
    {Arch::A5, "a5", "Ascend 950",
     {256 * kib, 512 * kib, 64 * kib, 64 * kib, 256 * kib, 4 * kib, 4 * kib, 4 * kib, 4 * kib},
     0, 32 * kib, 32 * kib, 8,
     server | featureSet(Dci, ReturningAtomic, BufferMutex, IntraBlock, OrderedVector, A5Tiles)},
    {Arch::Atlas200I, "3002", "Atlas 200I, 500 A2",
     {248 * kib, 1024 * kib, 64 * kib, 64 * kib, 128 * kib, kib, 2 * kib},
     0, 32 * kib, 32 * kib, 8, modern | featureSet(Preload, StoreAtomic, OrderedVector, CubeMte3)},
    {Arch::Atlas310P, "2002", "Atlas inference (310P)",
     {256 * kib, 1024 * kib, 64 * kib, 64 * kib, 256 * kib},
     0, 32 * kib, 32 * kib, 8, featureSet(Dcci, Preload, SyncAll, CubeMte3), 8},
    {Arch::Atlas910, "1001", "Atlas training (910)",
     {256 * kib, 1024 * kib, 64 * kib, 64 * kib, 256 * kib},
     0, 32 * kib, 32 * kib, 4, featureSet(SyncAll, CubeMte3), 32},
    {Arch::KirinX90, "3003", "Kirin X90",
     {128 * kib, 1024 * kib, 64 * kib, 64 * kib, 128 * kib, kib, 6 * kib},
     0, 32 * kib, 32 * kib, 4, kirin},
    {Arch::Kirin9030, "3113", "Kirin 9030",
     {128 * kib, 512 * kib, 32 * kib, 32 * kib, 64 * kib, kib, 7 * kib},
     0, 32 * kib, 32 * kib, 4, kirin},
  };
  // clang-format on
  return profiles;
}

const Profile &profileOf(Arch arch) {
  const auto profiles = allProfiles();
  return *std::ranges::find(profiles, arch, &Profile::arch);
}

std::string profileNames(llvm::StringRef separator) {
  return llvm::join(llvm::map_range(allProfiles(), std::mem_fn(&Profile::name)), separator);
}

int64_t alignmentOf(Space space) {
  constexpr int64_t alignments[spaceCount] = {32, 32, 512, 512, 64, 64, 128, 32, 32};
  return alignments[indexOf(space)];
}

std::string adviseProfiles(llvm::function_ref<bool(const Profile &)> hasIt) {
  std::string names;
  for (const Profile &profile : allProfiles())
    if (hasIt(profile))
      names.append(names.empty() ? "" : ", ").append(profile.name);
  return names.empty() ? "" : "; profiles that have it: " + names;
}

} // namespace ptovm
