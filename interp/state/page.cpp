#include "interp/state/page.h"

#include <cstring>

namespace ptovm {
namespace {

/// Generated tensors may be far larger than the host's memory, so the whole process remembers only
/// this much of them. The rest is made again at each read, with the same bytes.
constexpr size_t maxRememberedBytes = size_t{512} << 20;
std::atomic<size_t> rememberedBytes = 0;

// Not const, so that it takes no room in the executable.
std::byte zeroPage[pageBytes];

} // namespace

InitialPages::~InitialPages() { rememberedBytes -= made_.size() * pageSize_; }

llvm::ArrayRef<std::byte> InitialPages::keptPage(int64_t number) const {
  if (!source_)
    return {zeroPage, pageSize_};
  if (const auto rest = source_->resident(number * pageBytes); pageSize_ <= rest.size())
    return rest.take_front(pageSize_);
  const std::scoped_lock lock(mutex_);
  if (const auto found = made_.find(number); found != made_.end())
    return {found->second.get(), pageSize_};
  if (rememberedBytes >= maxRememberedBytes)
    return {};
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(pageSize_);
  produce(number, bytes.get());
  const std::byte *kept = (made_[number] = std::move(bytes)).get();
  rememberedBytes += pageSize_;
  return {kept, pageSize_};
}

llvm::ArrayRef<std::byte> InitialPages::page(int64_t number) const {
  if (const llvm::ArrayRef<std::byte> kept = keptPage(number); !kept.empty())
    return kept;
  thread_local std::vector<std::byte> transient;
  transient.resize(pageSize_);
  produce(number, transient.data());
  return transient;
}

llvm::ArrayRef<std::byte> InitialPages::from(int64_t offset) const {
  if (!source_ || !source_->isReadSparsely())
    if (const llvm::ArrayRef<std::byte> kept = keptPage(offset / pageBytes); !kept.empty())
      return kept.drop_front(static_cast<size_t>(offset % pageBytes));
  constexpr int64_t pieceBytes = 256;
  thread_local std::byte piece[pieceBytes];
  source_->produce(offset - offset % pieceBytes, piece);
  return llvm::ArrayRef(piece).drop_front(static_cast<size_t>(offset % pieceBytes));
}

void InitialPages::produce(int64_t number, std::byte *bytes) const {
  if (source_)
    source_->produce(number * pageBytes, {bytes, pageSize_});
  else
    std::memset(bytes, 0, pageSize_);
}

Page::Page(std::shared_ptr<const InitialPages> initial, int64_t number, PageArena &arena)
    : size_(initial->pageSize()), number_(number) {
  PageArena::Room room = arena.allocate(size_);
  bytes_ = std::move(room.bytes);
  if (room.isZero && !initial->source())
    return;
  initial_ = std::move(initial);
  isFilled_ = false;
}

Page::Page(const Page &other)
    : bytes_(std::make_shared_for_overwrite<std::byte[]>(other.size_)), size_(other.size_) {
  std::memcpy(bytes_.get(), other.bytes().data(), size_);
}

void Page::fill() const {
  std::call_once(filling_, [&] {
    initial_->produce(number_, bytes_.get());
    initial_.reset();
    isFilled_.store(true, std::memory_order_release);
  });
}

llvm::MutableArrayRef<std::byte> Page::edit() {
  digestKnown_.store(false, std::memory_order_relaxed);
  return {bytes_.get(), bytes().size()};
}

Digest Page::changeDigest(const InitialPages &initial, int64_t number) const {
  if (digestKnown_)
    return {digestLow_, digestHigh_};
  const std::byte *own = bytes().data();
  const bool unchanged = std::memcmp(own, initial.page(number).data(), size_) == 0;
  const Digest digest = unchanged ? Digest{} : digestOf(bytes());
  digestLow_ = digest.low;
  digestHigh_ = digest.high;
  digestKnown_ = true;
  return digest;
}

} // namespace ptovm
