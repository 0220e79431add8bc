#include "interp/state/global_memory.h"

#include "interp/state/fault.h"
#include "interp/state/random.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cstring>

namespace ptovm {
namespace {

int64_t pageSizeFor(int64_t tensorBytes, bool growable) {
  const int64_t wholeLines = (tensorBytes / cacheLineBytes + 1) * cacheLineBytes;
  return growable ? pageBytes : std::min(pageBytes, wholeLines);
}

std::vector<Scalar> evaluateInitializer(const Global &global, RankId rank, uint32_t ranks) {
  std::vector<Scalar> values;
  values.reserve(global.initializer.arguments.size());
  for (const Expression &argument : global.initializer.arguments)
    values.push_back(llvm::cantFail(argument.evaluate(rank, ranks)));
  return values;
}

/// Written pages over what the tensor held at first.
class WrittenSource final : public TensorSource {
public:
  using Pages = llvm::DenseMap<int64_t, Shared<Page>>;

  // It takes over the pages of an earlier one, so that many runs in a row make no long chain.
  WrittenSource(std::shared_ptr<const TensorSource> first, Pages pages)
      : first_(std::move(first)), pages_(std::move(pages)) {
    if (const auto earlier = std::dynamic_pointer_cast<const WrittenSource>(first_)) {
      pages_.insert(earlier->pages_.begin(), earlier->pages_.end());
      first_ = earlier->first_;
    }
  }

  void produce(int64_t offset, llvm::MutableArrayRef<std::byte> bytes) const override {
    while (!bytes.empty()) {
      const auto part = bytes.take_front(restOfPage(offset));
      if (first_ && !pages_.contains(offset / pageBytes))
        first_->produce(offset, part);
      else
        copyAndZeroRest(resident(offset), part);
      bytes = bytes.drop_front(part.size());
      offset += std::ssize(part);
    }
  }

  llvm::ArrayRef<std::byte> resident(int64_t offset) const override {
    if (const auto page = pages_.find(offset / pageBytes); page != pages_.end()) {
      const llvm::ArrayRef<std::byte> bytes = page->second->bytes();
      return bytes.drop_front(std::min(bytes.size(), static_cast<size_t>(offset % pageBytes)));
    }
    return first_ ? first_->resident(offset).take_front(restOfPage(offset))
                  : llvm::ArrayRef<std::byte>();
  }

private:
  static size_t restOfPage(int64_t offset) {
    return static_cast<size_t>(pageBytes - offset % pageBytes);
  }

  std::shared_ptr<const TensorSource> first_; ///< Null for zeros.
  Pages pages_;
};

} // namespace

void GlobalMemory::declare(const Module &module) {
  ranks_ = module.ranks;
  for (size_t next = tensors_.size() / ranks_; next < module.globals.size(); ++next) {
    const Global &global = module.globals[static_cast<GlobalId>(next)];
    Tensor tensor{.bytes = bytesOf(global.type, global.elementCount()),
                  .growable = global.growable,
                  .undefined = global.initializer.kind == Initializer::Kind::Undefined};
    std::vector<Scalar> previous;
    for (RankId rank : IdRange(RankId{ranks_})) {
      std::vector<Scalar> arguments = evaluateInitializer(global, rank, ranks_);
      if (!tensor.initial || arguments != previous)
        tensor.initial = std::make_shared<InitialPages>(makeInitialSource(global, arguments),
                                                        pageSizeFor(tensor.bytes, tensor.growable));
      previous = std::move(arguments);
      tensors_.emplace_back(tensor);
    }
  }
}

void GlobalMemory::setSource(RankId rank, GlobalId id, std::shared_ptr<const TensorSource> source) {
  Tensor &tensor = editTensor({rank, id});
  tensor.undefined = false;
  const int64_t readable = tensor.bytes + (tensor.allocated ? maxOverrunBytes : 0);
  tensor.initial =
      std::make_shared<InitialPages>(std::move(source), pageSizeFor(readable, tensor.growable));
}

std::shared_ptr<const TensorSource> GlobalMemory::contentsOf(Buffer buffer) const {
  pending_.awaitAll();
  const Tensor &tensor = tensorAt(buffer);
  return std::make_shared<WrittenSource>(tensor.initial->source(), tensor.pages);
}

const GlobalMemory::Tensor &GlobalMemory::tensorAt(Buffer buffer) const {
  return *tensors_[indexOf(buffer.tensor()) * ranks_ + indexOf(buffer.rank())];
}

GlobalMemory::Tensor &GlobalMemory::editTensor(Buffer buffer) {
  return tensors_[indexOf(buffer.tensor()) * ranks_ + indexOf(buffer.rank())].edit();
}

bool GlobalMemory::startsUndefined(Buffer buffer) const { return tensorAt(buffer).undefined; }

bool GlobalMemory::holds(Buffer buffer) const {
  return indexOf(buffer.rank()) < ranks_ && indexOf(buffer.tensor()) * ranks_ < tensors_.size();
}

int64_t GlobalMemory::sizeOf(Buffer buffer) const { return tensorAt(buffer).bytes; }

bool GlobalMemory::cover(Buffer buffer, ByteRange range) {
  if (!holds(buffer) || range.begin < 0)
    return false;
  const Tensor &tensor = tensorAt(buffer);
  if (range.end <= tensor.bytes)
    return true;
  if (!tensor.growable || range.end > maxTensorBytes)
    return false;
  // All copies of a tensor keep one length.
  for (RankId rank : IdRange(RankId{ranks_}))
    editTensor({rank, buffer.tensor()}).bytes = range.end;
  return true;
}

const Page *GlobalMemory::findPage(Buffer buffer, int64_t number) const {
  const Tensor &tensor = tensorAt(buffer);
  const auto found = tensor.pages.find(number);
  return found == tensor.pages.end() ? nullptr : &*found->second;
}

Page &GlobalMemory::claimPage(Buffer buffer, int64_t number) {
  Tensor &tensor = editTensor(buffer);
  auto found = tensor.pages.find(number);
  if (found == tensor.pages.end()) {
    budget_.spend(static_cast<int64_t>(tensor.initial->pageSize()), "the written parts of GM");
    Shared<Page> page(std::in_place, tensor.initial, number, arena_);
    found = tensor.pages.try_emplace(number, std::move(page)).first;
  }
  return found->second.edit();
}

void GlobalMemory::awaitPage(Buffer buffer, int64_t offset, bool writes) const {
  if (PendingWork *work = pending_.get())
    work->await(buffer, {offset, (offset / pageBytes + 1) * pageBytes}, writes);
}

llvm::ArrayRef<std::byte> GlobalMemory::readable(Buffer buffer, int64_t offset) const {
  awaitPage(buffer, offset, false);
  if (const Page *page = findPage(buffer, offset / pageBytes))
    return page->bytes().drop_front(static_cast<size_t>(offset % pageBytes));
  return initialPagesOf(buffer).from(offset);
}

llvm::MutableArrayRef<std::byte> GlobalMemory::writable(Buffer buffer, int64_t offset) {
  awaitPage(buffer, offset, true);
  return claimPage(buffer, offset / pageBytes)
      .edit()
      .drop_front(static_cast<size_t>(offset % pageBytes));
}

void GlobalMemory::read(GmAddress address, llvm::MutableArrayRef<std::byte> bytes) const {
  for (int64_t offset = address.offset(); !bytes.empty();) {
    const llvm::ArrayRef<std::byte> part =
        readable(Buffer(address), offset).take_front(bytes.size());
    std::memcpy(bytes.data(), part.data(), part.size());
    bytes = bytes.drop_front(part.size());
    offset += static_cast<int64_t>(part.size());
  }
}

void GlobalMemory::write(GmAddress address, llvm::ArrayRef<std::byte> bytes) {
  for (int64_t offset = address.offset(); !bytes.empty();) {
    const llvm::MutableArrayRef<std::byte> part =
        writable(Buffer(address), offset).take_front(bytes.size());
    std::memcpy(part.data(), bytes.data(), part.size());
    bytes = bytes.drop_front(part.size());
    offset += static_cast<int64_t>(part.size());
  }
}

Scalar GlobalMemory::load(GmAddress address, ElementType type) const {
  uint64_t bits = 0;
  read(address, {reinterpret_cast<std::byte *>(&bits), static_cast<size_t>(bytesOf(type))});
  return Scalar::fromBits(bits, type);
}

void GlobalMemory::store(GmAddress address, Scalar value) {
  write(address, {reinterpret_cast<const std::byte *>(&value.bits),
                  static_cast<size_t>(bytesOf(value.type))});
}

void GlobalMemory::hash(Hasher &hasher) const {
  pending_.awaitAll();
  for (const Shared<Tensor> &tensor : tensors_) {
    // A sum, because the map has no order.
    Digest sum;
    for (const auto &[number, page] : tensor->pages) {
      const Digest digest = page->changeDigest(*tensor->initial, number);
      const auto weight = static_cast<uint64_t>(number);
      sum.low += digest.low * (mixBits(weight) | 1);
      sum.high += digest.high * (mixBits(~weight) | 1);
    }
    hasher.add(sum, tensor->bytes);
  }
}

void requireInside(const Module &module, GlobalMemory &memory, Buffer buffer, ByteRange range) {
  if (memory.cover(buffer, range))
    return;
  if (!memory.holds(buffer))
    throw Fault(Code::OutOfBounds, "the address lies in no tensor");
  const Global &global = module.globals[buffer.tensor()];
  const int64_t bits = bitsOf(global.type);
  throw Fault(Code::OutOfBounds,
              formatText("the access covers elements {} to {} of {}, which has {}",
                         llvm::divideFloorSigned(range.begin * 8, bits),
                         llvm::divideFloorSigned(range.end * 8 - 1, bits), global.name,
                         memory.sizeOf(buffer) * 8 / bits));
}

} // namespace ptovm
