// The commands that show what hardware hides: caches, posted writes, queues and flags.
#include "interp/debug/subject.h"
#include "interp/debug/wording.h"
#include "interp/timing/scratch_map.h"
#include "isa/numeric/quant_word.h"
#include "isa/support/format.h"
#include "isa/support/text_table.h"
#include "tools/repl/commands.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

constexpr int64_t shownTableWords = 8;

std::string alignReworded(const Repl &repl, TextTable table) {
  for (auto &row : table)
    for (std::string &cell : row)
      cell = repl.reword(cell);
  return alignColumns(table);
}

/// Prints the rows of each core that has any, under its name.
void printForEachCore(Repl &repl, llvm::StringRef ifNone,
                      llvm::function_ref<void(const Core &, TextTable &)> addRows) {
  bool printed = false;
  for (CoreId id : IdRange(repl.machine().coreCount())) {
    TextTable table;
    addRows(repl.machine().core(id), table);
    if (!table.empty())
      repl.out() << describeCore(repl.machine(), id) << ":\n" << alignReworded(repl, table);
    printed |= !table.empty();
  }
  if (!printed)
    repl.out() << ifNone << '\n';
}

std::vector<CoreId> otherCoresWithQueuedWork(const Machine &machine, CoreId current) {
  std::vector<CoreId> others;
  for (CoreId id : IdRange(machine.coreCount()))
    if (id != current &&
        llvm::any_of(machine.core(id).queues, [](const auto &queue) { return !queue.empty(); }))
      others.push_back(id);
  return others;
}

/// The line's elements, in the type of its tensor.
std::string spellLine(const Machine &machine, GmAddress line, const LineBytes &bytes) {
  const ElementType type = machine.module().globals[line.tensor()].type;
  const int64_t size =
      std::min(cacheLineBytes, machine.memory().sizeOf(Buffer(line)) - line.offset());
  std::string text = "{";
  for (int64_t index = 0; index < size * 8 / bitsOf(type); ++index)
    text += (index == 0 ? "" : ", ") + toString(loadElement(bytes.data(), index, type));
  return text + "}";
}

llvm::StringRef stateOfLine(const Machine &machine, const CacheLine &line) {
  if (line.dirty)
    return "dirty";
  LineBytes inGm{};
  machine.memory().read(line.address, inGm);
  return inGm == line.bytes ? "clean" : "clean, differs from GM";
}

void addCrossFlagRows(const Core &core, TextTable &table) {
  for (size_t counter = 0; counter < core.crossSignals.size(); ++counter)
    if (const uint32_t count = core.crossSignals[counter])
      table.push_back({counter < CrossFlag::idCount
                           ? formatText("cross-core id {}", counter)
                           : formatText("cross-core mode 4 id {}", counter - CrossFlag::idCount),
                       countOf(count, "signal") + " to take"});
  for (size_t mode = 0; mode < core.crossArrivals.size(); ++mode)
    for (size_t id = 0; id < core.crossArrivals[mode].size(); ++id)
      if (const uint32_t count = core.crossArrivals[mode][id])
        table.push_back({formatText("cross-core mode {} id {}", mode, id),
                         countOf(count, "set") + " waiting for the partners"});
}

std::string spellUnitFlags(const UnitBlocks &blocks) {
  std::vector<std::string> ranges;
  for (size_t block = 0; block < blocks.size(); ++block) {
    const size_t first = block;
    while (block < blocks.size() && blocks[block])
      ++block;
    if (block > first)
      ranges.push_back(
          formatText("{}..{}", first * unitFlagBlockBytes, block * unitFlagBlockBytes));
  }
  return ranges.empty() ? "all clear" : "set for acc bytes " + llvm::join(ranges, ", ");
}

void addQuantTableRows(const Machine &machine, const Core &core, TextTable &table) {
  const int64_t address = core.latches[indexOf(Latch::QuantTable)] - 1;
  if (address < 0) {
    table.push_back({"quantisation table", "none named"});
    return;
  }
  std::string name;
  for (const TilePlace &place : boundTilePlaces(machine.program(), core.frame))
    if (place.space == Space::Scaling && place.address == address)
      name = "%" + machine.module().tiles[place.tile].name + ", ";
  table.push_back({"quantisation table", formatText("{}at byte {} of scaling", name, address)});
  const Window words{
      Buffer(core.id, Space::Scaling),   address, ElementType::U64, Axis::strided(1, 0),
      Axis::strided(shownTableWords, 1), {}};
  for (int64_t column = 0; column < shownTableWords; ++column) {
    const uint64_t word = readElement(machine, words, 0, column).bits;
    table.push_back({formatText("  column {}", column),
                     formatText("0x{}, scale {}", llvm::utohexstr(word, true),
                                toString(roundedTo(ElementType::F32, QuantWord{word}.scale())))});
  }
}

} // namespace

void command::cache(Repl &repl, llvm::StringRef) {
  const Machine &machine = repl.machine();
  printForEachCore(repl, "every cache is empty", [&](const Core &core, TextTable &table) {
    for (GmAddress address : core.cache.sortedAddresses()) {
      const CacheLine &line = *core.cache.find(address);
      table.push_back({describeLine(machine, address), stateOfLine(machine, line).str(),
                       spellLine(machine, address, line.bytes)});
    }
  });
}

void command::posted(Repl &repl, llvm::StringRef) {
  const Machine &machine = repl.machine();
  printForEachCore(repl, "no write is on its way", [&](const Core &core, TextTable &table) {
    for (const PostedWrite &write : core.posted)
      table.push_back({describePosted(machine, write),
                       describePlace(repl.module(), write.instruction),
                       write.kind == PostedWrite::Kind::WriteBack
                           ? spellLine(machine, write.address, write.bytes)
                           : ""});
  });
}

void command::pipes(Repl &repl, llvm::StringRef) {
  const Machine &machine = repl.machine();
  const Core &core = machine.core(repl.core());
  TextTable table;
  for (const std::vector<PipeOp> &queue : core.queues)
    for (const PipeOp &op : queue)
      table.push_back(
          {&op == &queue.front() ? nameOf(op.pipe).str() : "", describeQueued(machine, op),
           describePlace(repl.module(), op.instruction),
           machine.isPossible(Action::complete(core.id, op.id)) ? "can complete" : "waits"});
  const std::vector<CoreId> others = otherCoresWithQueuedWork(machine, core.id);
  if (!table.empty())
    repl.out() << describeCore(machine, core.id) << ":\n" << alignReworded(repl, table);
  else if (others.empty())
    repl.out() << "every pipe is empty\n";
  else
    repl.out() << "every pipe of " << describeCore(machine, core.id) << " is empty\n";
  if (!others.empty())
    repl.out() << formatText(
        "work is queued on {}; `core {}` chooses {}\n", countOf(others.size(), "other core"),
        describeCore(machine, others.front()), others.size() == 1 ? "it" : "the first");
}

void command::flags(Repl &repl, llvm::StringRef) {
  printForEachCore(repl, "no flag is raised or awaited", [&](const Core &core, TextTable &table) {
    for (size_t index = 0; index < PipeFlag::count; ++index) {
      const PipeFlag flag = PipeFlag::at(index);
      const auto isQueued = [&](Pipe pipe, PipeOp::Kind kind) {
        return llvm::any_of(core.queue(pipe),
                            [&](const PipeOp &op) { return op.kind == kind && op.flag == flag; });
      };
      std::vector<std::string> states;
      if (const unsigned sets = core.flags[index])
        states.push_back(sets == 1 ? "raised" : formatText("raised {} times", sets));
      if (isQueued(flag.from, PipeOp::Kind::SetFlag))
        states.emplace_back("a set is queued");
      if (isQueued(flag.to, PipeOp::Kind::WaitFlag))
        states.emplace_back("a wait is queued");
      if (!states.empty())
        table.push_back({describeFlag(flag), llvm::join(states, "; ")});
    }
    addCrossFlagRows(core, table);
  });
}

void command::scratch(Repl &repl, llvm::StringRef) {
  const Machine &machine = repl.machine();
  const Core &core = machine.core(repl.core());
  std::set<TilePlace> places = boundTilePlaces(machine.program(), core.frame);
  std::erase_if(places, [&](const TilePlace &place) { return !hasSpace(core.kind, place.space); });
  if (places.empty())
    repl.out() << describeCore(machine, core.id) << " has no tiles\n";
  for (const ScratchMap &map : mapScratchpads(repl.module(), places))
    repl.out() << toText(map);
}

void command::fixpipe(Repl &repl, llvm::StringRef) {
  printForEachCore(repl, "no core has a fixpipe", [&](const Core &core, TextTable &table) {
    if (!hasSpace(core.kind, Space::Acc))
      return;
    addQuantTableRows(repl.machine(), core, table);
    table.push_back({"unit flags", spellUnitFlags(core.unitFlags)});
  });
}

void command::findings(Repl &repl, llvm::StringRef) {
  const Diagnostics all = repl.findings();
  if (all.empty())
    repl.out() << "no findings\n";
  for (const Diagnostic &finding : all)
    repl.printFinding(finding, repl.module().sources);
}

} // namespace ptovm
