#include "interp/check/order/signals.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr int64_t signalBytes = 4;
/// A larger transfer enters the history only of words that already have one.
constexpr int64_t maxSignalTransferBytes = 256;

GmAddress signalAround(GmAddress byte) { return GmAddress(byte.raw() & -signalBytes); }

int32_t signalIn(const GlobalMemory &memory, GmAddress word) {
  return static_cast<int32_t>(memory.load(word, ElementType::I32).bits);
}

Region regionOfSignal(GmAddress word) { return Region::of(bytesAt(word, ElementType::I32)); }

} // namespace

const SignalCell *Signals::find(const SignalId &signal) const {
  if (const auto *count = std::get_if<SetCount>(&signal))
    return &*setCounts_->at(*count);
  const auto cell = cells_->find(std::get<GmAddress>(signal));
  return cell == cells_->end() ? nullptr : &*cell->second;
}

SignalCell &Signals::edit(const SignalId &signal) {
  if (const auto *count = std::get_if<SetCount>(&signal))
    return setCounts_.edit()[*count].edit();
  return edit(*cells_.edit().find(std::get<GmAddress>(signal)));
}

SignalCell &Signals::edit(Cells::value_type &entry) {
  SignalCell &cell = entry.second.edit();
  if (!std::exchange(cell.isUsed, true))
    used_.edit().push_back(entry.first);
  return cell;
}

SignalCell &Signals::cellAt(GmAddress word, int32_t value, Earlier earlier) {
  auto &cells = cells_.edit();
  auto cell = cells.find(word);
  if (cell == cells.end()) {
    const Knowledge origin = earlier(regionOfSignal(word));
    cell = cells.emplace(word, SignalCell(value, origin)).first;
    origin.all().forEach(
        [&](CoreId core, const CoreClock &) { cell->second.edit().unsettle(core); });
  }
  return edit(*cell);
}

void Signals::write(const Reporter &reporter, const event::ScalarAccess &access, Stamp landing,
                    const Knowledge &release, Earlier earlier) {
  using Kind = event::ScalarAccess::Kind;
  const bool isAtomic = access.kind == Kind::Atomic;
  const bool adds = isAtomic || access.kind == Kind::PostedAdd;
  const int64_t size = bytesOf(access.value.type);
  const bool isKnown =
      adds ? size == signalBytes && isInteger(access.value.type) : size >= signalBytes;
  const GmAddress first = signalAround(access.address);
  for (int64_t offset = 0; offset < size; offset += signalBytes) {
    const int32_t now = signalIn(reporter.machine.memory(), first + offset);
    const auto previous = static_cast<int32_t>(access.previous.bits >> (8 * offset));
    SignalCell &cell = cellAt(first + offset, isAtomic ? previous : now, earlier);
    cell.inMemory = now;
    if (isAtomic)
      cell.unsettle(landing.core);
    const uint64_t value = access.value.bits - (isAtomic ? access.previous.bits : 0);
    cell.write({landing, adds, static_cast<int32_t>(value >> (8 * offset)), release}, isKnown,
               reporter);
  }
}

void Signals::write(const Reporter &reporter, const Access &access, bool isExact, Stamp landing,
                    const Knowledge &release, Earlier earlier) {
  const Buffer buffer = access.buffer;
  if (access.region.byteCount() <= maxSignalTransferBytes) {
    access.region.forEachRun([&](ByteRange run) {
      for (int64_t offset = run.begin & -signalBytes; offset < run.end; offset += signalBytes) {
        const bool wasDeclared = initial_->holds(buffer) && offset < initial_->sizeOf(buffer);
        const GmAddress word = buffer.address(offset);
        cellAt(word, wasDeclared ? signalIn(*initial_, word) : 0, earlier);
      }
    });
  }
  const ByteRange bounds = access.region.bounds();
  auto &cells = cells_.edit();
  for (auto entry = cells.lower_bound(signalAround(buffer.address(bounds.begin)));
       entry != cells.end() && entry->first < buffer.address(bounds.end); ++entry) {
    if (access.region.firstOverlap(regionOfSignal(entry->first)).empty())
      continue;
    SignalCell &cell = edit(*entry);
    const bool adds = access.kind == AccessKind::Accumulate;
    if (!isExact || bytesOf(access.type) < signalBytes || (adds && !isInteger(access.type)))
      cell.unsettle(landing.core);
    const int32_t now = signalIn(reporter.machine.memory(), entry->first);
    const auto before = static_cast<uint32_t>(std::exchange(cell.inMemory, now));
    const uint32_t value = static_cast<uint32_t>(now) - (adds ? before : 0);
    cell.write({landing, adds, static_cast<int32_t>(value), release}, true, reporter);
  }
}

void Signals::land(const Machine &machine, const PostedWrite &write) {
  auto &cells = cells_.edit();
  for (auto cell = cells.lower_bound(signalAround(write.address));
       cell != cells.end() && cell->first < write.address + write.size(); ++cell)
    edit(*cell).inMemory = signalIn(machine.memory(), cell->first);
}

std::optional<WaitId> Signals::refutedWaitOf(const Assumption &assumption, Stamp stamp) const {
  for (const WaitId &wait : assumption.waits)
    if (const SignalCell *cell = find(wait.signal); cell && !cell->proves(wait.stamp, stamp))
      return wait;
  return std::nullopt;
}

SignalCell::Passage Signals::passCell(CodeIndex instruction, WaitId wait, const Clock &clock,
                                      Condition condition) {
  const auto knows = [&](Stamp stamp) {
    if (stamp.core == clock.core || clock.others.certain().knows(stamp))
      return clock.knows(stamp);
    return llvm::any_of(clock.others.assumptions(), [&](const Assumption &assumption) {
      return assumption.gain.knows(stamp) && !refutedWaitOf(assumption, stamp);
    });
  };
  SignalCell::Passage passage =
      edit(wait.signal).pass(instruction, wait.stamp, clock, knows, condition);
  if (passage.isOpen)
    passage.gain = passage.gain.through(wait);
  return passage;
}

SignalCell::Passage Signals::pass(const Machine &machine, const event::SignalPassed &signal,
                                  const Clock &clock, Earlier earlier) {
  const SignalCell &cell =
      cellAt(signal.address, signalIn(machine.memory(), signal.address), earlier);
  const Stamp stamp{clock.core, Lane::Scalar, clock.own.epoch()};
  SignalCell::Passage passage = passCell(signal.origin.instruction, {stamp, signal.address}, clock,
                                         {signal.comparison, signal.value});
  passage.followsWrite = cell.followsWrite(clock.core);
  return passage;
}

void Signals::countSet(const Reporter &reporter, SetCount count, Stamp set,
                       const Knowledge &release) {
  edit(count).write({set, true, 1, release}, true, reporter);
}

Knowledge Signals::passSets(CodeIndex instruction, Stamp wait, SetCount count, int32_t sets,
                            const Clock &clock) {
  return passCell(instruction, {wait, count}, clock, {Comparison::Ge, sets}).gain;
}

void Signals::noteLooseEnds(LooseEnds &looseEnds) const {
  for (const GmAddress word : *used_)
    cells_->at(word)->noteLooseEnds(looseEnds);
  for (const auto &[count, cell] : *setCounts_)
    cell->noteLooseEnds(looseEnds);
}

void Signals::settle(const Machine &machine) {
  for (const GmAddress word : std::exchange(used_.edit(), {})) {
    SignalCell fresh(signalIn(machine.memory(), word), {});
    fresh.wasUsed = true;
    cells_.edit().at(word) = Shared(std::move(fresh));
  }
}

bool Signals::vouch(const Clock &clock, Hazard &hazard) {
  const Stamp stamp = hazard.earlier.stamp;
  std::optional<llvm::SmallVector<WaitId, 2>> needed; // The waits that every path goes through.
  std::optional<WaitId> refuted;
  for (const Assumption &assumption : clock.others.assumptions()) {
    if (!assumption.gain.knows(stamp))
      continue;
    if (const std::optional<WaitId> wait = refutedWaitOf(assumption, stamp))
      refuted = wait;
    else if (!needed)
      needed = assumption.waits;
    else
      llvm::erase_if(*needed,
                     [&](const WaitId &own) { return !llvm::is_contained(assumption.waits, own); });
  }
  if (!needed) {
    if (refuted)
      hazard.weakWait = find(refuted->signal)->waiterOf(refuted->stamp);
    return !refuted;
  }
  for (const WaitId &wait : *needed) {
    SignalCell &cell = edit(wait.signal);
    hazard.weakWait = cell.waiterOf(wait.stamp);
    cell.suspect(wait.stamp, hazard);
  }
  return true;
}

int64_t Signals::heldBytes() const {
  int64_t bytes = 0;
  for (const auto &[word, cell] : *cells_)
    bytes += cell->heldBytes();
  return bytes;
}

void Signals::describe(Canon &canon) const {
  const auto describeCells = [&](const auto &cells) {
    for (const auto &entry : cells) {
      canon.unordered([&] {
        canon.signal(entry.first);
        entry.second->describe(canon);
      });
    }
  };
  describeCells(*cells_);
  describeCells(*setCounts_);
}

} // namespace ptovm
