#include "isa/analysis/places.h"

#include "isa/analysis/stretch.h"
#include "isa/diag/own_file.h"
#include "isa/module/operands.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace ptovm {
namespace {

bool comesFrom(const Module &module, CodeIndex instruction, LocationId line) {
  return module.code.contains(instruction) &&
         llvm::is_contained(module.sources.chainFrom(module.code[instruction].location), line);
}

CodeIndex neighbourOf(CodeIndex anchor, Insertion::Place side) {
  return side == Insertion::Place::After ? following(anchor) : preceding(anchor);
}

/// The graph steps over every call.
ControlFlow localFlowFrom(const Module &module, CodeIndex entry) {
  size_t noCopies = 0;
  return {module, entry, noCopies};
}

} // namespace

std::vector<CodeRange> codeRangesOf(const Module &module) {
  std::vector<CodeRange> ranges;
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      ranges.push_back({section.begin, section.end});
  for (const Function &function : module.functions)
    ranges.push_back({function.begin, function.end});
  return ranges;
}

std::optional<CoreKind> coreThatRuns(const Module &module, CodeIndex instruction) {
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      if (CodeRange{section.begin, section.end}.contains(instruction))
        return section.kind;
  return std::nullopt;
}

std::vector<CodeRange> loopsIn(const Module &module, CodeRange range) {
  const ControlFlow flow = localFlowFrom(module, range.begin);
  std::vector<CodeRange> loops;
  for (const Stretch &loop : findLoops(flow, SIZE_MAX)) {
    const auto [first, last] = std::ranges::minmax(
        loop.nodes.getArrayRef(), {}, [&](NodeId node) { return flow.codeIndexOf(node); });
    if (range.contains(flow.codeIndexOf(first)) && range.contains(flow.codeIndexOf(last)))
      loops.push_back({flow.codeIndexOf(first), following(flow.codeIndexOf(last))});
  }
  return loops;
}

bool isInLoop(const Module &module, CodeIndex instruction) {
  return !localFlowFrom(module, instruction).predecessorsOf(NodeId{}).empty();
}

std::optional<CodeRange> innermost(llvm::ArrayRef<CodeRange> loops, CodeIndex index) {
  std::optional<CodeRange> found;
  for (const CodeRange loop : loops)
    if (loop.contains(index) && (!found || loop.begin > found->begin))
      found = loop;
  return found;
}

LocationId outermostWrapperOf(const Module &module, LocationId own) {
  const SourceMap &sources = module.sources;
  const auto onlyWraps = [&](LocationId call) {
    return llvm::none_of(module.code, [&](const Instruction &other) {
      return other.location != own &&
             infoOf(other.opcode).instructionClass != InstructionClass::Register &&
             llvm::is_contained(sources.chainFrom(other.location), call);
    });
  };
  LocationId call = own;
  while (sources.locations[call].parent && onlyWraps(*sources.locations[call].parent))
    call = *sources.locations[call].parent;
  return call;
}

LocationId lineBeside(const Module &module, const Insertion &half, LocationId partner) {
  const SourceMap &sources = module.sources;
  if (sources.languageAt(partner) == Language::Cxx)
    partner = outermostWrapperOf(module, partner);
  const CodeIndex neighbour = neighbourOf(half.anchor, half.place);
  LocationId line = inOwnFile(sources, module.code[half.anchor].location);
  for (std::optional<LocationId> use = sources.locations[line].parent;
       use && !comesFrom(module, neighbour, *use) &&
       (*use == partner || !llvm::is_contained(sources.chainFrom(partner), *use));
       use = sources.locations[line].parent)
    line = inOwnFile(sources, *use);
  return line;
}

std::vector<CodeIndex> anchorsBeside(const Module &module, const Insertion &half, LocationId line) {
  const SourceMap &sources = module.sources;
  const auto textOf = [&](LocationId id) {
    const SourceLocation &location = sources.locations[id];
    return std::tie(location.file, location.line, location.column);
  };
  // Each half of a C++ kernel makes its own code of a line.
  const bool isCxx = sources.languageAt(line) == Language::Cxx;
  std::vector<CodeIndex> anchors;
  for (const CodeIndex index : IdRange(module.code.nextId()))
    for (const LocationId id : sources.chainFrom(module.code[index].location))
      if (textOf(id) == textOf(line) && !comesFrom(module, neighbourOf(index, half.place), id) &&
          (id != line || module.code[index].opcode == module.code[half.anchor].opcode ||
           (isCxx && coreThatRuns(module, index) != coreThatRuns(module, half.anchor))))
        anchors.push_back(index);
  if (half.step.onlyOn)
    llvm::erase_if(
        anchors, [&](CodeIndex index) { return coreThatRuns(module, index) != half.step.onlyOn; });
  return anchors;
}

Places::Places(const Module &module, CodeIndex origin)
    : origin_(origin), range_{origin, following(origin)} {
  for (const CodeRange range : codeRangesOf(module))
    if (range.contains(origin))
      range_ = range;
  loop_ = innermost(loopsIn(module, range_), origin);
  gaps_.resize(gapBefore(range_.end));
  findStatements(module);
  for (const CodeIndex index : IdRange(range_.begin, range_.end))
    if (const std::optional<CodeIndex> target = localTargetOf(module.code[index]);
        target && range_.contains(*target))
      addBranch(index, *target);
  llvm::stable_sort(around_, [](Span a, Span b) { return a.last - a.first > b.last - b.first; });
}

// A line's code may come in several pieces. Those of `.rept` are alike. An op of PTO IR that has a
// region makes other code after that than before, and no line can go there.
void Places::findStatements(const Module &module) {
  std::vector<std::pair<LocationId, CodeRange>> pieces;
  for (const CodeIndex index : IdRange(range_.begin, range_.end)) {
    const LocationId line = inOwnFile(module.sources, module.code[index].location);
    if (pieces.empty() || pieces.back().first != line)
      pieces.emplace_back(line, CodeRange{index});
    pieces.back().second.end = following(index);
  }
  std::map<LocationId, Opcode> firstOpcodes;
  const auto isLikeFirst = [&](LocationId line, CodeRange piece) {
    const Opcode opcode = module.code[piece.begin].opcode;
    return firstOpcodes.try_emplace(line, opcode).first->second == opcode;
  };
  std::set<LocationId> regionOps;
  for (const auto &[line, piece] : pieces)
    if (!isLikeFirst(line, piece))
      regionOps.insert(line);
  for (const auto &[line, statement] : pieces) {
    if (!isLikeFirst(line, statement))
      continue;
    const CodeIndex last = preceding(statement.end);
    const bool isImplied = module.sources.locations[line].length == 0;
    gaps_[gapBefore(statement.begin)] = {
        isImplied ? Insertion::Place::After : Insertion::Place::Before, statement.begin};
    const bool isStraight =
        !regionOps.contains(line) &&
        llvm::none_of(llvm::ArrayRef(&module.code[statement.begin], &module.code[last] + 1),
                      [](const Instruction &step) { return localTargetOf(step).has_value(); });
    // In C++, what yields a value may be part of a statement, such as the head of a loop.
    const bool isWhole =
        module.sources.languageAt(line) != Language::Cxx || !yieldsValue(module.code[last]);
    if (isStraight && isWhole && statement.end != range_.end &&
        module.code[last].opcode != Opcode::Halt)
      gaps_[gapBefore(last) + 1] = {Insertion::Place::After, last};
  }
}

void Places::addBranch(CodeIndex branch, CodeIndex target) {
  const Span span = target <= branch ? Span{gapBefore(target), gapBefore(branch)}
                                     : Span{gapBefore(branch) + 1, gapBefore(target) - 1};
  if (span.covers(gapBefore(origin_)))
    return around_.push_back(span);
  for (Gap gap = span.first; gap <= span.last; ++gap)
    gaps_[gap].reset();
}

std::vector<CodeIndex> Places::walk(Direction direction) const {
  const CodeRange range = loop_.value_or(range_);
  const bool isForward = direction == Direction::Forward;
  std::vector<CodeIndex> order;
  if (isForward || loop_)
    for (const CodeIndex index : IdRange(following(origin_), range.end))
      order.push_back(index);
  if (!isForward || loop_)
    for (const CodeIndex index : IdRange(range.begin, origin_))
      order.push_back(index);
  if (!isForward)
    std::ranges::reverse(order);
  if (loop_)
    order.push_back(origin_);
  return order;
}

std::optional<Place> Places::nearest(Gap start, Direction direction, Span within) const {
  for (Gap gap = start; within.covers(gap); direction == Direction::Forward ? ++gap : --gap)
    if (gaps_[gap])
      return gaps_[gap];
  return std::nullopt;
}

std::optional<Place> Places::beside(CodeIndex instruction, Direction side) const {
  Span level{0, gaps_.size() - 1};
  for (const Span span : around_)
    level = {std::max(level.first, span.first), std::min(level.last, span.last)};
  return nearest(gapBefore(instruction) + (side == Direction::Forward ? 1 : 0), side, level);
}

std::vector<Place> Places::outside(Direction side) const {
  std::vector<Place> places;
  for (const Span span : around_)
    if (const std::optional<Place> place =
            nearest(side == Direction::Forward ? span.last + 1 : span.first - 1, side,
                    {0, gaps_.size() - 1}))
      places.push_back(*place);
  return places;
}

std::optional<Place> Places::edge(Direction side) const {
  const Span all{0, gaps_.size() - 1};
  return side == Direction::Forward ? nearest(all.last, Direction::Backward, all)
                                    : nearest(all.first, Direction::Forward, all);
}

} // namespace ptovm
