#include "interp/timing/statistics.h"

#include "interp/engine/describe_code.h"
#include "isa/support/format.h"
#include "isa/support/text_table.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A program may bind tiles to new addresses for ever. Each scratchpad keeps this many places more
/// than the program has tile slots.
constexpr size_t mostExtraPlaces = 4096;

} // namespace

void StatisticsCollector::noteAccess(const event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  if (access.kind == Kind::CachedLoad || access.kind == Kind::CachedStore)
    ++(access.hit ? statistics_.cache.hits : statistics_.cache.misses);
  Statistics::PipeLoad &load = statistics_.pipes[indexOf(Pipe::S)];
  const auto bytes = static_cast<uint64_t>(bytesOf(access.value.type));
  if (access.kind == Kind::CachedLoad || access.kind == Kind::BypassLoad)
    load.bytesRead += bytes;
  else if (access.kind != Kind::Preload && access.kind != Kind::DroppedStore)
    load.bytesWritten += bytes;
}

void StatisticsCollector::notePlace(const Machine &machine, TilePlace place) {
  size_t &count = placesIn_[indexOf(place.space)];
  if (count < machine.program().initialFrame().tiles.size() + mostExtraPlaces)
    count += places_.insert(place).second ? 1U : 0U;
  else if (!places_.contains(place))
    isCut_[indexOf(place.space)] = true;
}

void StatisticsCollector::noteWork(const Machine &machine, const event::Completed &completion) {
  for (const OperandValue &operand : completion.op.work->operands)
    if (const auto *tile = std::get_if<TileValue>(&operand))
      if (machine.module().tiles.contains(tile->id))
        notePlace(machine, {tile->type.space, tile->address, tile->id});

  const auto memoryOf = [&](Buffer buffer) {
    if (!buffer.isGm())
      return static_cast<Memory>(buffer.space());
    return buffer.rank() == machine.core(completion.core).rank ? Memory::Gm : Memory::RemoteGm;
  };
  const Pipe pipe = completion.op.pipe;
  const auto &accesses = completion.footprint.accesses;
  const auto source = llvm::find_if(accesses, [](const Access &a) { return !isWrite(a.kind); });
  Statistics::PipeLoad &load = statistics_.pipes[indexOf(pipe)];
  for (const Access &access : accesses) {
    if (access.kind == AccessKind::Clobber)
      continue;
    const auto bytes = static_cast<uint64_t>(access.region.byteCount());
    (isWrite(access.kind) ? load.bytesWritten : load.bytesRead) += bytes;
    if (isTransferPipe(pipe) && isWrite(access.kind) && source != accesses.end())
      moved_[{memoryOf(source->buffer), memoryOf(access.buffer)}] += bytes;
  }
}

void StatisticsCollector::observe(const Machine &machine, const Event &event) {
  if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
    noteAccess(*access);
  } else if (const auto *removal = std::get_if<event::LineRemoved>(&event)) {
    statistics_.cache.writeBacks += removal->writeBack ? 1U : 0U;
    statistics_.cache.evictions += removal->evicted ? 1U : 0U;
  } else if (const auto *completion = std::get_if<event::Completed>(&event)) {
    const PipeOp &op = completion->op;
    Statistics::PipeLoad &load = statistics_.pipes[indexOf(op.pipe)];
    if (op.isPass())
      return;
    ++(op.work ? load.instructions : load.syncs);
    if (op.work)
      noteWork(machine, *completion);
    // The flags of `record=` and `wait=` belong to an instruction that is counted for its work.
    const Opcode opcode = machine.module().code[op.instruction].opcode;
    if (!op.inner && (op.work || infoOf(opcode).instructionClass != InstructionClass::Work))
      ++handedToPipes_;
  }
}

Statistics StatisticsCollector::finish(const Machine &machine) const {
  Statistics statistics = statistics_;
  statistics.instructions = machine.instructionCount();
  statistics.pipes[indexOf(Pipe::S)].instructions +=
      statistics.instructions - std::min(handedToPipes_, statistics.instructions);

  const auto name = [](Memory memory) {
    if (memory < Memory::Gm)
      return nameOf(static_cast<Space>(memory));
    return llvm::StringRef(memory == Memory::Gm ? "gm" : "remote gm");
  };
  for (const auto &[route, bytes] : moved_)
    statistics.moved[formatText("{} -> {}", name(route.first), name(route.second))] = bytes;

  // A tile is shown where it was used, and one that nothing used where it was declared.
  std::set<TilePlace> places = places_;
  std::set<TileId> used;
  for (const TilePlace &place : places_)
    if (machine.module().tiles[place.tile].count == 1)
      used.insert(place.tile);
  for (const TilePlace &place :
       boundTilePlaces(machine.program(), machine.program().initialFrame()))
    if (!used.contains(place.tile))
      places.insert(place);
  statistics.scratchpads = mapScratchpads(machine.module(), places);
  for (ScratchMap &map : statistics.scratchpads)
    map.isCut = isCut_[indexOf(map.space)];
  return statistics;
}

std::string toText(const Statistics &statistics) {
  const auto size = [](uint64_t bytes) { return describeSize(static_cast<int64_t>(bytes)); };
  TextTable pipes{{"pipe", "instructions", "flags and barriers", "read", "written"}};
  for (Pipe pipe : IdRange(Pipe::All))
    if (const Statistics::PipeLoad &load = statistics.pipes[indexOf(pipe)];
        load.instructions + load.syncs != 0)
      pipes.push_back({nameOf(pipe).str(), std::to_string(load.instructions),
                       std::to_string(load.syncs), size(load.bytesRead), size(load.bytesWritten)});
  std::string text = countOf(statistics.instructions, "instruction") + "\n" + alignColumns(pipes);

  TextTable routes;
  for (const auto &[route, bytes] : statistics.moved)
    routes.push_back({route, size(bytes)});
  if (!routes.empty())
    text += "bytes moved\n" + alignColumns(routes);

  const Statistics::CacheUse &cache = statistics.cache;
  text += formatText("data cache: {}, {} miss{}, {}, {}\n", countOf(cache.hits, "hit"),
                     cache.misses, cache.misses == 1 ? "" : "es",
                     countOf(cache.writeBacks, "write-back"), countOf(cache.evictions, "eviction"));
  for (const ScratchMap &map : statistics.scratchpads)
    text += "scratchpad " + toText(map);
  return text;
}

} // namespace ptovm
