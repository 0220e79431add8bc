#include "tools/fix/overlap/spot_graph.h"

#include "isa/analysis/stretch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

constexpr size_t mostCopiedNodes = size_t{1} << 16;
/// How many spots on each side of a loop are tried for its enclosure.
constexpr size_t mostSpotsAround = 6;

/// A core that stops with a fault owes no flag.
bool followsFailure(const Module &module, CodeIndex halt) {
  if (halt == CodeIndex{})
    return false;
  const Instruction &before = module.code[preceding(halt)];
  return before.opcode == Opcode::Assert && before.location == module.code[halt].location &&
         before.operands.front() == Operand(Value::ofInteger(0));
}

size_t offsetInText(const SourceLocation &location, llvm::StringRef text) {
  llvm::StringRef rest = text;
  for (uint32_t line = 1; line < location.line; ++line)
    rest = rest.split('\n').second;
  return text.size() - rest.size() + location.column - 1;
}

/// Whether the texts have the name of a macro or a function just twice: where it is defined, and
/// where it is used.
bool isUsedOnce(llvm::StringRef name, const SourceMap &sources) {
  const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  size_t mentions = 0;
  for (const SourceFile &file : sources.files)
    for (llvm::StringRef rest = file.text; !name.empty() && !rest.empty();) {
      const llvm::StringRef word = rest.take_while(isInName);
      mentions += word == name ? 1U : 0U;
      rest = rest.drop_front(word.size()).drop_until(isInName);
    }
  return mentions == 2;
}

} // namespace

SpotGraph::SpotGraph(const Module &module, const Markers &markers, size_t spotCount,
                     const SplitSpelling &spelling)
    : module_(module), markers_(markers), spelling_(spelling), nodesOf_(module.code.size()),
      spots_(spotCount) {
  size_t spareCopies = mostCopiedNodes;
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      addSection(section, spareCopies);
  for (const CodeIndex index : IdRange(module.code.nextId()))
    if (markers[index] && !nodesOf_[index].empty()) {
      spots_[*markers[index]].copies.push_back(index);
      llvm::append_range(spots_[*markers[index]].nodes, nodesOf_[index]);
    }
  for (const SpotId spot : IdRange(spots_.nextId()))
    if (!spots_[spot].copies.empty())
      addSpot(spot);
}

void SpotGraph::addSection(const Section &section, size_t &spareCopies) {
  const ControlFlow flow(module_, section.begin, spareCopies);
  isWhole_ &= flow.skippedFunctions().empty();
  const size_t entry = nodes_.size();
  entries_.push_back(entry);
  for (const NodeId id : IdRange(flow.nodeCount())) {
    const CodeIndex index = flow.codeIndexOf(id);
    nodesOf_[index].push_back(nodes_.size());
    if (flow.successorsOf(id).empty() && !followsFailure(module_, index))
      exits_.push_back(nodes_.size());
    Node &node = nodes_.emplace_back(Node{index, section.kind});
    for (const NodeId next : flow.successorsOf(id))
      node.successors.push_back(entry + indexOf(next));
    for (const NodeId previous : flow.predecessorsOf(id))
      node.predecessors.push_back(entry + indexOf(previous));
  }
  for (const Stretch &loop : findLoops(flow, SIZE_MAX)) {
    for (const NodeId id : loop.nodes)
      nodes_[entry + indexOf(id)].loops.push_back(loopCount_);
    ++loopCount_;
  }
}

void SpotGraph::addSpot(SpotId id) {
  Spot &spot = spots_[id];
  const SourceMap &sources = module_.sources;
  for (const LocationId link : sources.chainFrom(module_.code[spot.copies.front()].location)) {
    const SourceLocation &location = sources.locations[link];
    spot.positions.push_back(
        {location.file, offsetInText(location, sources.files[location.file].text)});
    if (!isUsedOnce(location.macro, sources))
      break;
  }
  spot.beforeIt = reach(entries_, &Node::successors, id);
  spot.afterIt = reach(exits_, &Node::predecessors, id);
}

// A node of the avoided spot can be reached, but not passed.
llvm::BitVector SpotGraph::reach(llvm::ArrayRef<size_t> starts, Neighbours next,
                                 SpotId avoided) const {
  llvm::BitVector reached(static_cast<unsigned>(nodes_.size()));
  for (llvm::SmallVector<size_t> pending(starts); !pending.empty();) {
    const size_t node = pending.pop_back_val();
    if (reached.test(static_cast<unsigned>(node)))
      continue;
    reached.set(static_cast<unsigned>(node));
    if (!marks(node, avoided))
      pending.append(nodes_[node].*next);
  }
  return reached;
}

bool SpotGraph::isUnavoidable(SpotId spot, CodeIndex instruction,
                              const llvm::BitVector &avoiding) const {
  const std::vector<size_t> &copies = spots_[spot].nodes;
  return !copies.empty() && llvm::all_of(nodesOf_[instruction], [&](size_t node) {
    const Node &own = nodes_[node];
    return !avoiding.test(static_cast<unsigned>(node)) &&
           llvm::all_of(copies, [&](size_t copy) { return nodes_[copy].kind == own.kind; }) &&
           llvm::any_of(copies, [&](size_t copy) {
             return std::ranges::includes(own.loops, nodes_[copy].loops);
           });
  });
}

bool SpotGraph::alwaysPrecedes(SpotId spot, CodeIndex instruction) const {
  return isUnavoidable(spot, instruction, spots_[spot].beforeIt);
}

bool SpotGraph::alwaysFollows(SpotId spot, CodeIndex instruction) const {
  return isUnavoidable(spot, instruction, spots_[spot].afterIt);
}

bool SpotGraph::areInOneBlock(SpotId a, SpotId b) const {
  const TextPosition &first = spots_[a].positions.front();
  const TextPosition &second = spots_[b].positions.front();
  const auto [begin, end] = std::minmax(first.offset, second.offset);
  const llvm::StringRef text = module_.sources.files[first.file].text;
  return first.file == second.file && spelling_.staysInBlock(text.slice(begin, end));
}

// Each node must have one phase on all paths, and each move must find the phase that it leaves.
std::optional<llvm::BitVector> SpotGraph::follow(llvm::ArrayRef<Move> moves) const {
  llvm::BitVector inUse(static_cast<unsigned>(spots_.size()));
  std::vector<std::optional<Phase>> phases(nodes_.size());
  llvm::SmallVector<std::pair<size_t, Phase>> pending;
  for (const size_t entry : entries_)
    pending.emplace_back(entry, Phase::Outside);
  while (!pending.empty()) {
    auto [node, phase] = pending.pop_back_val();
    if (phases[node] && phases[node] != phase)
      return std::nullopt;
    if (std::exchange(phases[node], phase))
      continue;
    if (const std::optional<SpotId> spot = markers_[nodes_[node].instruction]) {
      bool isUsed = phase != Phase::Outside;
      for (const Move &move : moves)
        if (move.spot == spot) {
          if (std::exchange(phase, move.to) != move.from)
            return std::nullopt;
          isUsed = true;
        }
      if (isUsed)
        inUse.set(static_cast<unsigned>(*spot));
    }
    for (const size_t next : nodes_[node].successors)
      pending.emplace_back(next, phase);
  }
  const bool endsOutside =
      llvm::all_of(exits_, [&](size_t exit) { return phases[exit] == Phase::Outside; });
  return endsOutside && isWhole_ ? std::optional(inUse) : std::nullopt;
}

std::optional<llvm::BitVector> SpotGraph::pair(SpotId first, SpotId second,
                                               std::optional<Enclosure> enclosure) const {
  const Phase rest = enclosure ? Phase::Enclosed : Phase::Outside;
  llvm::SmallVector<Move, 4> moves{{first, rest, Phase::Between}, {second, Phase::Between, rest}};
  if (enclosure) {
    moves.push_back({enclosure->before, Phase::Outside, Phase::Enclosed});
    moves.push_back({enclosure->after, Phase::Enclosed, Phase::Outside});
  }
  std::optional<llvm::BitVector> inUse = follow(moves);
  return inUse && (first == second || areInOneBlock(first, second)) ? inUse : std::nullopt;
}

std::vector<SpotId> SpotGraph::spotsAround(SpotId spot, TextPosition position,
                                           Insertion::Place side) const {
  const Spot &inner = spots_[spot];
  const bool isBefore = side == Insertion::Place::Before;
  const auto positionOf = [&](SpotId other) { return spots_[other].positions.front(); };
  std::vector<SpotId> around;
  for (const SpotId other : IdRange(spots_.nextId()))
    if (other != spot && !spots_[other].copies.empty() && positionOf(other).file == position.file &&
        (positionOf(other).offset < position.offset) == isBefore &&
        llvm::all_of(inner.copies, [&](CodeIndex copy) {
          return isBefore ? alwaysPrecedes(other, copy) : alwaysFollows(other, copy);
        }))
      around.push_back(other);
  std::ranges::sort(around, {}, [&](SpotId other) { return positionOf(other).offset; });
  if (isBefore)
    std::ranges::reverse(around);

  std::vector<size_t> onwards;
  for (const size_t node : inner.nodes)
    llvm::append_range(onwards, nodes_[node].successors);
  std::vector<SpotId> outside;
  for (const SpotId other : around) {
    const llvm::BitVector again = reach(onwards, &Node::successors, other);
    if (llvm::any_of(inner.nodes, [&](size_t node) { return again[static_cast<unsigned>(node)]; }))
      outside.push_back(other);
    if (outside.size() == mostSpotsAround)
      break;
  }
  return outside;
}

// It must lie around the spot in the text too, or another caller could get there without it.
std::optional<Enclosure> SpotGraph::findEnclosure(SpotId spot) const {
  for (const TextPosition &position : spots_[spot].positions) {
    const std::vector<SpotId> afters = spotsAround(spot, position, Insertion::Place::After);
    for (const SpotId before : spotsAround(spot, position, Insertion::Place::Before))
      for (const SpotId after : afters)
        if (pair(before, after, std::nullopt))
          return Enclosure{before, after};
  }
  return std::nullopt;
}

std::optional<Enclosure> SpotGraph::enclose(SpotId spot) const {
  const auto [known, isNew] = enclosures_.try_emplace(spot);
  if (isNew)
    known->second = findEnclosure(spot);
  return known->second;
}

} // namespace ptovm
