// The scalar unit's ways to GM, through the cache and around it.
#include "interp/engine/transition.h"
#include "interp/engine/trap.h"
#include "isa/numeric/arithmetic.h"

#include <algorithm>

namespace ptovm {

using ScalarKind = event::ScalarAccess::Kind;

void Transition::admit(GmAddress address, ElementType type) {
  const int64_t size = bytesOf(type);
  requireInside(program.module(), globalMemory(), Buffer(address),
                {address.offset(), address.offset() + size});
  if ((address.raw() & (size - 1)) != 0)
    throw Fault(Code::Misaligned,
                formatText("byte {} of {} is not aligned to {} bytes, as {} needs",
                           address.offset(), program.module().globals[address.tensor()].name, size,
                           nameOf(type)));
}

IssueId Transition::post(PostedWrite write) {
  write.id = IssueId{core.issued++};
  write.instruction = core.frame.pc;
  write.age = machine_.nextAge_++;
  core.spin.wrote = true;
  return core.posted.emplace_back(write).id;
}

inline void Transition::report(ScalarKind kind, GmAddress address, Scalar value, bool hit,
                               IssueId posted, Scalar previous) {
  if (observers_.empty() && !writes_)
    return;
  event::ScalarAccess access{origin(), kind, address, value, previous, posted, hit};
  if (writes_)
    writes_->name(access);
  emit(access);
}

void Transition::passSignal(event::SignalPassed pass) {
  if (writes_)
    writes_->name(pass, {static_cast<uint64_t>(core.sequence.polled), ElementType::I32});
  emit(pass);
}

std::pair<CacheLine &, bool> Transition::fill(GmAddress address) {
  CacheLine line{address.line()};
  if (CacheLine *cached = core.cache.find(line.address))
    return {*cached, true};
  if (core.cache.lines().size() >= program.profile().cacheLines(core.kind))
    removeLine(core.cache.chooseVictim(), true, false);

  std::optional<IssueId> fromPosted;
  for (const PostedWrite &write : core.posted)
    if (write.kind == PostedWrite::Kind::WriteBack && write.address == line.address) {
      line.bytes = write.bytes;
      fromPosted = write.id;
    }
  if (!fromPosted)
    machine.memory().read(line.address, line.bytes);
  watch(line.address, cacheLineBytes);
  CacheLine &filled = core.cache.insert(line);
  const event::LineFilled filling{origin(), line.address, fromPosted};
  if (writes_)
    writes_->noteFill(filling);
  emit(filling);
  return {filled, false};
}

void Transition::removeLine(GmAddress line, bool evicted, bool discards) {
  const CacheLine *cached = core.cache.find(line);
  if (!cached)
    return;
  event::LineRemoved removal{origin(), line, evicted, cached->dirty};
  if (cached->dirty && !discards)
    removal.writeBack =
        post({.kind = PostedWrite::Kind::WriteBack, .address = line, .bytes = cached->bytes});
  core.cache.erase(line);
  if (writes_)
    writes_->noteRemoval(removal);
  emit(removal);
}

Scalar Transition::cachedLoad(GmAddress address, ElementType type) {
  admit(address, type);
  const auto [line, hit] = fill(address);
  const Scalar value = loadElement(line.bytes.data() + address.offsetInLine(), 0, type);
  report(ScalarKind::CachedLoad, address, value, hit);
  return value;
}

void Transition::cachedStore(GmAddress address, Scalar value) {
  admit(address, value.type);
  core.spin.wrote = true;
  const auto [line, hit] = fill(address);
  storeElement(line.bytes.data() + address.offsetInLine(), 0, value);
  line.dirty = true;
  report(ScalarKind::CachedStore, address, value, hit);
}

void Transition::preload(GmAddress address) {
  admit(address, ElementType::U8);
  const bool hit = fill(address).second;
  report(ScalarKind::Preload, address, {0, ElementType::U8}, hit);
}

Scalar Transition::bypassLoad(GmAddress address, ElementType type) {
  admit(address, type);
  watch(address, bytesOf(type));
  const Scalar value = machine.memory().load(address, type);
  report(ScalarKind::BypassLoad, address, value);
  return value;
}

void Transition::bypassStore(GmAddress address, Scalar value) {
  admit(address, value.type);
  if (program.profile().has(Feature::BypassWindow) && address.raw() % 128 >= 32)
    return report(ScalarKind::DroppedStore, address, value);
  const IssueId id = post({.kind = PostedWrite::Kind::Store, .address = address, .value = value});
  report(ScalarKind::BypassStore, address, value, false, id);
}

void Transition::postAddend(GmAddress address, Scalar value) {
  admit(address, value.type);
  const IssueId id = post({.kind = PostedWrite::Kind::Addend, .address = address, .value = value});
  report(ScalarKind::PostedAdd, address, value, false, id);
}

Scalar Transition::updateAtomically(GmAddress address, ElementType type,
                                    llvm::function_ref<Scalar(Scalar)> update) {
  admit(address, type);
  const Scalar previous = machine.memory().load(address, type);
  const Scalar value = update(previous);
  // A failed attempt on a lock changes nothing, so its loop counts as waiting.
  const bool changes = value != previous;
  noteGmAccess(Buffer(address), bytesAt(address, type), changes);
  if (changes)
    globalMemory().store(address, value);
  report(ScalarKind::Atomic, address, value, false, {}, previous);
  return previous;
}

void Transition::cleanLine(GmAddress address) {
  admit(address, ElementType::U8);
  emit(event::CacheCommand{origin(), address.line()});
  removeLine(address.line(), false, false);
}

void Transition::emptyCache(bool discards, bool atExit) {
  emit(event::CacheCommand{origin(), std::nullopt, discards, atExit});
  for (GmAddress line : core.cache.sortedAddresses())
    removeLine(line, false, discards);
}

void Transition::evict(GmAddress line) {
  unpark(core);
  removeLine(line, true, false);
}

void Transition::land(IssueId id) {
  const auto position = std::ranges::find(core.posted, id, &PostedWrite::id);
  const PostedWrite write = *position;
  core.posted.erase(position);
  faultSite_ = {write.instruction, Pipe::S};
  unpark(core);
  const int64_t offset = write.address.offset();
  noteGmAccess(Buffer(write.address), {offset, offset + write.size()}, true);
  GlobalMemory &memory = globalMemory();
  LineBytes before{};
  if (writes_)
    memory.read(write.address.line(), before);
  event::Landed landing{core.id, write};
  if (write.kind == PostedWrite::Kind::WriteBack) {
    memory.write(write.address, write.bytes);
  } else if (write.kind == PostedWrite::Kind::Store) {
    memory.store(write.address, write.value);
  } else {
    landing.previous = memory.load(write.address, write.value.type);
    const Scalar sum = addScalars(landing.previous, write.value);
    trapNonFinite(traps(), program.module().code[write.instruction], sum,
                  {landing.previous, write.value});
    memory.store(write.address, sum);
  }
  if (writes_)
    writes_->noteLanding(landing, before, memory);
  emit(landing);
}

} // namespace ptovm
