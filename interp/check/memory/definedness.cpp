#include "interp/check/memory/definedness.h"

#include "interp/check/report/describe_bytes.h"
#include "interp/state/estimated_bytes.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr unsigned maxTrailDepth = 6;

std::string adviceOnHoles(const Machine &machine) {
  const Phrasebook phrases = machine.phrasebook();
  return formatText("write those elements first, for instance with {} or {}, or keep them out of "
                    "the valid region",
                    phrases.quote(Opcode::TExpands), phrases.quote(Opcode::TFillPad));
}

bool readsSignal(const Machine &machine, CodeIndex index) {
  return machine.program().mayReadSignal(index) ||
         machine.module().code[index].has(Trait::TestsSignal);
}

bool isPastEnd(const Machine &machine, Buffer buffer, ByteRange bytes) {
  return buffer.isGm() && bytes.end > machine.memory().sizeOf(buffer);
}

std::string describeSource(const Machine &machine, Buffer buffer, ByteRange bytes,
                           std::optional<TileId> tile) {
  return isPastEnd(machine, buffer, bytes)
             ? "past the end of " + machine.module().globals[buffer.tensor()].name
             : describeBytes(machine, buffer, bytes, tile);
}

} // namespace

void Definedness::inherit(Buffer tensor, llvm::ArrayRef<ByteRange> unwritten) {
  if (unwritten.empty())
    return;
  inherited_.push_back(tensor);
  Holes &holes = buffers_[tensor].edit();
  for (const ByteRange bytes : unwritten)
    holes.emplace_hint(holes.end(), bytes.begin, Hole{bytes.end, nullptr});
}

std::vector<ByteRange> Definedness::unwrittenPartsOf(const Machine &machine, Buffer tensor) const {
  std::vector<ByteRange> parts;
  const int64_t size = machine.memory().sizeOf(tensor);
  if (const auto entry = buffers_.find(tensor); entry != buffers_.end())
    for (const auto &[begin, hole] : *entry->second)
      if (begin < size)
        parts.push_back({begin, std::min(hole.end, size)});
  return parts;
}

bool Definedness::beganUnwritten(const Machine &machine, Buffer tensor) const {
  return machine.memory().startsUndefined(tensor) || llvm::is_contained(inherited_, tensor);
}

const Definedness::Holes *Definedness::holesOf(const Machine &machine, Buffer buffer) {
  auto entry = buffers_.find(buffer);
  if (entry == buffers_.end()) {
    const GlobalMemory &memory = machine.memory();
    const bool startsDefined = buffer.isGm() && !memory.startsUndefined(buffer);
    if (startsDefined && !memory.isAllocated(buffer))
      return nullptr;
    const int64_t first = startsDefined ? memory.sizeOf(buffer) : 0;
    entry = buffers_.try_emplace(buffer, Holes{{first, {maxTensorBytes, nullptr}}}).first;
  }
  return &*entry->second;
}

Definedness::Holes::const_iterator Definedness::firstHoleIn(const Holes &holes, ByteRange bytes) {
  const auto next = holes.upper_bound(bytes.begin);
  if (next != holes.begin() && std::prev(next)->second.end > bytes.begin)
    return std::prev(next);
  return next != holes.end() && next->first < bytes.end ? next : holes.end();
}

Definedness::Holes::const_iterator Definedness::firstHoleIn(const Holes &holes,
                                                            const Region &region) {
  const ByteRange bounds = region.bounds();
  for (auto hole = firstHoleIn(holes, bounds); hole != holes.end() && hole->first < bounds.end;
       ++hole)
    if (!region.firstOverlap(Region::of({hole->first, hole->second.end})).empty())
      return hole;
  return holes.end();
}

void Definedness::fill(Holes &holes, ByteRange bytes) {
  for (auto hole = firstHoleIn(holes, bytes); hole != holes.end() && hole->first < bytes.end;) {
    const auto [begin, old] = *hole;
    hole = holes.erase(hole);
    if (begin < bytes.begin)
      holes.emplace_hint(hole, begin, Hole{bytes.begin, old.trail});
    if (old.end > bytes.end)
      holes.emplace_hint(hole, bytes.end, old);
  }
}

bool Definedness::define(const Machine &machine, Buffer buffer, const Region &region) {
  const Holes *holes = holesOf(machine, buffer);
  if (!holes || firstHoleIn(*holes, region.bounds()) == holes->end())
    return false;
  Holes &own = buffers_[buffer].edit();
  region.forEachRun([&](ByteRange run) { fill(own, run); });
  return true;
}

void Definedness::undefine(const Machine &machine, const Mark &mark) {
  holesOf(machine, mark.buffer);
  Holes &holes = buffers_[mark.buffer].edit();
  fill(holes, mark.bytes);
  const auto next = holes.lower_bound(mark.bytes.begin);
  if (next != holes.begin() && std::prev(next)->second.end == mark.bytes.begin &&
      std::prev(next)->second.trail == mark.trail)
    std::prev(next)->second.end = mark.bytes.end;
  else
    holes.emplace_hint(next, mark.bytes.begin, Hole{mark.bytes.end, mark.trail});
}

void Definedness::addSites(const Machine &machine, const Trail *trail, Diagnostic &finding) {
  for (const Trail *step = trail; step; step = step->before.get())
    finding.sites.push_back(siteOf(
        machine, step->party,
        step->source ? "copies them from " + describeSource(machine, *step->source,
                                                            step->sourceBytes, step->sourceTile)
                     : "leaves garbage there"));
}

std::optional<Diagnostic> Definedness::checkResult(const Machine &machine, Buffer buffer,
                                                   const Region &region,
                                                   llvm::StringRef use) const {
  ByteRange bytes = region.bounds();
  const Trail *trail = nullptr;
  if (const auto entry = buffers_.find(buffer); entry != buffers_.end()) {
    const auto hole = firstHoleIn(*entry->second, region);
    if (hole == entry->second->end())
      return std::nullopt;
    bytes = region.firstOverlap(Region::of({hole->first, hole->second.end}));
    trail = hole->second.trail.get();
  } else if (!machine.memory().startsUndefined(buffer)) {
    return std::nullopt;
  }
  const std::string what = describeBytes(machine, buffer, bytes, {});
  if (!trail)
    return Diagnostic(Code::Uninitialized,
                      formatText("{} is {}, but nothing has written it", what, use))
        .at(machine.module().globals[buffer.tensor()].location, "starts as undef")
        .withHelp("write those elements, or give the tensor an initial value");
  Diagnostic finding(Code::Uninitialized,
                     formatText("{} is {}, but holds bytes that nothing has defined", what, use));
  addSites(machine, trail, finding);
  return finding.withHelp(adviceOnHoles(machine));
}

std::optional<Diagnostic> Definedness::checkStored(const Machine &machine, Buffer tensor,
                                                   llvm::StringRef use) const {
  if (const auto entry = buffers_.find(tensor); entry != buffers_.end())
    for (const auto &[begin, hole] : *entry->second)
      if (hole.trail)
        return checkResult(machine, tensor, Region::of({begin, hole.end}), use);
  return std::nullopt;
}

void Definedness::require(const Reporter &reporter, Party party, Buffer buffer,
                          const Region &region, std::optional<TileId> tile) {
  const Machine &machine = reporter.machine;
  const Holes *holes = holesOf(machine, buffer);
  if (!holes)
    return;
  const auto hole = firstHoleIn(*holes, region);
  if (hole == holes->end() || reportSpoilt(reporter, party, buffer, region, tile))
    return;
  const auto explain = [&] {
    const ByteRange bytes = region.firstOverlap(Region::of({hole->first, hole->second.end}));
    const std::string what = describeBytes(machine, buffer, bytes, tile);
    Diagnostic finding(Code::Uninitialized,
                       formatText("{} is used, but nothing has written it", what));
    finding.sites = {siteOf(machine, party, "uses " + what)};
    if (hole->second.trail)
      finding.message = formatText("{} is used, but holds bytes that nothing has defined", what);
    addSites(machine, hole->second.trail.get(), finding);
    const bool isSignal = buffer.isGm() && readsSignal(machine, party.instruction);
    return finding.withHelp(
        isSignal ? "a wait can pass on whatever was there: clear the signal before any core uses it"
                 : adviceOnHoles(machine));
  };
  reporter.findings.report(machine.module(), Code::Uninitialized, party.instruction, explain);
}

void Definedness::carry(const Machine &machine, Party party, const Copy &copy,
                        std::vector<Mark> &marks) {
  const Holes *holes = holesOf(machine, copy.from.buffer);
  const auto isTainted = [&](const Region &region) {
    return firstHoleIn(*holes, region) != holes->end();
  };
  if (!holes || llvm::none_of(copy.from.regions(), isTainted))
    return;

  // One trail serves the whole copy: that of the first undefined element.
  std::shared_ptr<const Trail> trail;
  const int64_t bits = bitsOf(copy.from.type);
  const int64_t size = std::max<int64_t>(1, bits / 8);
  const int64_t toBits = bitsOf(copy.to.type);
  const int64_t toSize = std::max<int64_t>(1, toBits / 8);
  std::vector<std::pair<int64_t, int64_t>> columns;
  columns.reserve(static_cast<size_t>(copy.from.cols.count));
  for (int64_t col = 0; col < copy.from.cols.count; ++col)
    columns.emplace_back(copy.from.cols.offset(col), copy.to.cols.offset(col));
  ByteRange stretch; // Bytes that are all defined or all undefined, as the last element was.
  bool isUndefined = false;
  for (int64_t row = 0; row < copy.from.rows.count; ++row) {
    const int64_t fromRow = copy.from.rows.offset(row);
    const int64_t toRow = copy.to.rows.offset(row);
    for (const auto &[fromColumn, toColumn] : columns) {
      const int64_t from = copy.from.base + ((fromRow + fromColumn) * bits >> 3);
      if (from < stretch.begin || from + size > stretch.end) {
        const auto hole = firstHoleIn(*holes, ByteRange{from, maxTensorBytes});
        const int64_t next = hole == holes->end() ? maxTensorBytes : hole->first;
        isUndefined = next < from + size;
        stretch = isUndefined ? ByteRange{next, hole->second.end} : ByteRange{from, next};
        if (isUndefined && !trail) {
          std::shared_ptr<const Trail> before = hole->second.trail;
          if (before && before->depth == maxTrailDepth)
            before = before->before;
          const unsigned depth = before ? before->depth + 1 : 1;
          trail = std::make_shared<const Trail>(Trail{party,
                                                      copy.from.buffer,
                                                      {from, from + size},
                                                      copy.from.tile,
                                                      std::move(before),
                                                      depth});
        }
      }
      if (!isUndefined)
        continue;
      const int64_t to = copy.to.base + ((toRow + toColumn) * toBits >> 3);
      if (!marks.empty() && marks.back().trail == trail && marks.back().bytes.end == to)
        marks.back().bytes.end += toSize;
      else
        marks.push_back({copy.to.buffer, {to, to + toSize}, trail});
    }
  }
}

// Nobody says which allocations are results, so this cannot wait for the end of the run.
void Definedness::reportStoredOverrun(const Reporter &reporter, Party party, const Mark &mark) {
  const Machine &machine = reporter.machine;
  const Trail *first = mark.trail.get();
  while (first->before)
    first = first->before.get();
  if (!first->source || !isPastEnd(machine, *first->source, first->sourceBytes))
    return;
  reporter.findings.report(machine.module(), Code::Uninitialized, party.instruction, [&] {
    Diagnostic finding(Code::Uninitialized,
                       formatText("{} gets bytes that nothing has defined",
                                  describeBytes(machine, mark.buffer, mark.bytes, {})));
    addSites(machine, mark.trail.get(), finding);
    return finding.withHelp("keep those elements out of the valid region");
  });
}

void Definedness::complete(const Reporter &reporter, Party party, const Footprint &footprint) {
  const Machine &machine = reporter.machine;
  for (const Access &access : footprint.accesses)
    if (access.kind == AccessKind::Read || access.kind == AccessKind::Accumulate)
      require(reporter, party, access.buffer, access.region, access.tile);
    else if (access.kind == AccessKind::LaneRead)
      require(reporter, party, access.buffer,
              Region::of({access.region.base, access.region.base + bytesOf(access.type)}),
              access.tile);
    else if (access.kind == AccessKind::CopyRead)
      reportSpoilt(reporter, party, access.buffer, access.region, access.tile);
  std::vector<Mark> marks;
  for (const Copy &copy : llvm::concat<const Copy>(footprint.copies, footprint.conversions))
    carry(machine, party, copy, marks);
  // A tmp operand may be the destination as well, and then the result stands.
  for (const Access &access : footprint.accesses) {
    if (access.kind != AccessKind::Clobber)
      continue;
    if (!access.tile && !access.buffer.isGm()) {
      spoil(machine, party, access);
      continue;
    }
    const auto trail = std::make_shared<const Trail>(Trail{party, {}, {}, {}, nullptr, 1});
    access.region.forEachRun(
        [&](ByteRange run) { undefine(machine, {access.buffer, run, trail}); });
  }
  for (const Access &access : footprint.accesses)
    if (isWrite(access.kind) && access.kind != AccessKind::Clobber)
      define(machine, access.buffer, access.region);
  for (const Mark &mark : marks)
    undefine(machine, mark);
  if (!marks.empty() && marks.front().buffer.isGm())
    reportStoredOverrun(reporter, party, marks.front());
}

void Definedness::access(const Reporter &reporter, const event::ScalarAccess &access) {
  using enum event::ScalarAccess::Kind;
  const Buffer buffer(access.address);
  lastAccessWasFirstWrite_ = false;
  if (!holesOf(reporter.machine, buffer))
    return;
  const Region region = Region::of(bytesAt(access.address, access.value.type));
  if (access.kind != CachedStore && access.kind != BypassStore)
    require(reporter, {access.origin.core, Pipe::S, access.origin.instruction}, buffer, region, {});
  if (access.kind != CachedLoad && access.kind != BypassLoad)
    lastAccessWasFirstWrite_ = define(reporter.machine, buffer, region);
}

int64_t Definedness::heldBytes() const {
  int64_t bytes = 0;
  for (const auto &[buffer, holes] : buffers_)
    bytes += estimated_bytes::hole * std::ssize(*holes);
  return bytes;
}

void Definedness::describe(Canon &canon) const {
  for (const auto &entry : buffers_) {
    canon.unordered([&] {
      canon.add('h', entry.first);
      int64_t end = -1;
      for (const auto &[begin, hole] : *entry.second) {
        if (begin != end)
          canon.add(end, begin);
        end = hole.end;
      }
      canon.add(end);
    });
  }
}

} // namespace ptovm
