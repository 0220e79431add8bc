// The order of the stages, and the rules of instructions in their context.
#include "isa/verify/verifier.h"

#include "isa/analysis/control_flow.h"
#include "isa/module/operands.h"
#include "isa/module/rules/rule_context.h"
#include "isa/support/format.h"
#include "isa/verify/stages.h"

#include <llvm/ADT/StringSet.h>

#include <algorithm>
#include <map>
#include <set>

namespace ptovm {
namespace {

std::optional<std::string> findCoreFault(const Module &module, const Instruction &instruction,
                                         CoreKind kind) {
  std::optional<std::string> fault;
  auto needPipe = [&](Pipe pipe) {
    if (!fault && !module.profile().hasPipe(kind, pipe))
      fault = formatText("{} needs pipe {}, which a {} core lacks",
                         infoOf(instruction.opcode).mnemonic, nameOf(pipe), nameOf(kind));
  };
  auto inspect = [&](const Operand &operand) {
    if (const auto *pipe = std::get_if<Pipe>(&operand)) {
      needPipe(*pipe);
    } else if (const auto *event = std::get_if<EventId>(&operand)) {
      needPipe(module.events[*event].from);
      needPipe(module.events[*event].to);
    } else if (const auto *reference = std::get_if<TileRef>(&operand)) {
      const TileDecl &tile = module.tiles[reference->tile];
      if (!fault && !hasSpace(kind, tile.type.space))
        fault = formatText("%{} is in {}, a buffer that a {} core lacks", tile.name,
                           nameOf(tile.type.space), nameOf(kind));
    }
  };
  needPipe(module.pipeOf(instruction));
  needPipe(instruction.word<Attribute::HeldPipe>().value_or(Pipe::S));
  // A routed move runs where its source is, and a5's may write to another core of the block.
  const bool mayLeaveCore = instruction.operands.size() > 1 &&
                            std::holds_alternative<TileRef>(instruction.operands[1]) &&
                            infoOf(instruction.opcode).pipe.value_or(Pipe::FIX) == Pipe::FIX;
  const bool aimsHandle =
      module.profile().has(Feature::IntraBlock) &&
      (instruction.opcode == Opcode::TAssign || instruction.opcode == Opcode::TSetValid);
  std::ranges::for_each(
      llvm::ArrayRef(instruction.operands).drop_front(mayLeaveCore || aimsHandle ? 1 : 0), inspect);
  std::ranges::for_each(instruction.attributes, inspect, &AttributeValue::value);
  return fault;
}

/// Adds an error for each instruction that a core of this kind cannot run, unless it is `refused`.
void checkCoreKind(const Module &module, llvm::ArrayRef<IdRange<CodeIndex>> bodies, CoreKind kind,
                   const std::set<CodeIndex> &refused, Diagnostics &diagnostics) {
  for (const IdRange<CodeIndex> body : bodies)
    for (const CodeIndex index : body) {
      if (refused.contains(index) || diagnostics.size() >= maxReportedErrors)
        continue;
      if (auto fault = findCoreFault(module, module.code[index], kind))
        diagnostics.emplace_back(Code::Assembly, *fault)
            .at(module.code[index].location)
            .withHelp(formatText("code for the other kind of core goes under .core {}",
                                 kind == CoreKind::Cube ? "vector" : "cube"));
    }
}

class RuleCheck {
public:
  explicit RuleCheck(const Module &module) : module_(module), calls_(module) {}

  Diagnostics run() && {
    if (!checkMachine())
      return std::move(diagnostics_);
    checkDeclarations();
    checkNames();
    for (const Function &function : module_.functions)
      checkBody(function.begin, function.end);
    for (const Kernel &kernel : module_.kernels)
      for (const Section &section : kernel.sections)
        checkBody(section.begin, section.end);
    std::map<CoreKind, CallGraph::Visited> visited;
    for (const Kernel &kernel : module_.kernels)
      for (const Section &section : kernel.sections)
        checkCoreKind(module_,
                      calls_.bodiesFrom({section.begin, section.end}, visited[section.kind]),
                      section.kind, refusedCode_, diagnostics_);
    return std::move(diagnostics_);
  }

private:
  bool refuse(const std::optional<std::string> &why, std::optional<LocationId> location = {}) {
    if (why && diagnostics_.size() < maxReportedErrors) {
      diagnostics_.emplace_back(Code::Assembly, *why);
      if (location)
        diagnostics_.back().at(*location);
    }
    return why.has_value();
  }

  bool checkMachine() {
    if (module_.ranks < 1 || module_.ranks > maxRanks)
      refuse(formatText("there can be 1 to {} ranks, not {}", maxRanks, module_.ranks));
    if (module_.blocks < 1 || module_.blocks > maxBlocks)
      refuse(formatText("there can be 1 to {} blocks, not {}, whatever --limit cores=N allows",
                        maxBlocks, module_.blocks));
    if (module_.globals.size() > maxGlobals)
      refuse(formatText("a program can have at most {} tensors", maxGlobals),
             module_.globals.back().location);
    return diagnostics_.empty();
  }

  void checkDeclarations() {
    for (const Global &global : module_.globals)
      refusedGlobals_.add(refuse(checkGlobal(module_, global), global.location));
    uint64_t slots = 0;
    for (const TileDecl &tile : module_.tiles) {
      refusedTiles_.add(refuse(checkTile(module_, tile), tile.location));
      if (const uint64_t before = std::exchange(slots, slots + tile.count);
          before <= maxTileSlots && slots > maxTileSlots && !refusedTiles_.back())
        refuse(formatText("the tiles of a program have at most {} slots in all", maxTileSlots),
               tile.location);
    }
    for (const EventDecl &event : module_.events)
      refuse(checkEvent(event), event.location);
    for (const FifoDecl &fifo : module_.fifos)
      refuse(checkFifo(fifo), fifo.location);
    for (const PrivateId id : IdRange(module_.privates.nextId()))
      refuse(checkPrivate(module_, id), module_.privates[id].location);
    for (const Expectation &expectation : module_.expectations)
      if (!isRefused(expectation.operand))
        refuse(checkExpectation(module_, expectation), expectation.location);
    for (const Kernel &kernel : module_.kernels) {
      for (const Parameter &parameter : kernel.parameters)
        refuse(checkParameter(parameter), kernel.location);
      if (kernel.runsOn(CoreKind::Unified) &&
          (kernel.runsOn(CoreKind::Vector) || kernel.runsOn(CoreKind::Cube)))
        refuse("a kernel cannot mix unified cores with vector or cube cores", kernel.location);
    }
  }

  void checkNames() {
    llvm::StringSet<> names;
    auto claim = [&](llvm::StringRef prefix, const std::string &name,
                     std::optional<LocationId> location = {}) {
      if (!names.insert(prefix.str() + name).second)
        refuse(formatText("{}{} is already defined", prefix, name), location);
    };
    for (const std::string &name : module_.registers)
      claim("%", name);
    for (const ViewDecl &view : module_.views)
      claim("%", view.name);
    for (const TileDecl &tile : module_.tiles)
      claim("%", tile.name, tile.location);
    for (const EventDecl &event : module_.events)
      claim("%", event.name, event.location);
    for (const FifoDecl &fifo : module_.fifos)
      claim("%", fifo.name, fifo.location);
    for (const Global &global : module_.globals)
      claim("tensor ", global.name, global.location);
    for (const PrivateDecl &object : module_.privates)
      claim("private object ", object.name, object.location);
    for (const Kernel &kernel : module_.kernels)
      claim("kernel ", kernel.name, kernel.location);
    for (const Function &function : module_.functions)
      claim("function ", function.name, module_.code[function.begin].location);
  }

  /// Whether the operand names a declaration that has an error of its own.
  bool isRefused(const Operand &operand) const {
    if (const auto *tile = std::get_if<TileRef>(&operand))
      return refusedTiles_[tile->tile] != 0;
    const auto *tensor = std::get_if<TensorRef>(&operand);
    const auto *global = tensor ? std::get_if<GlobalId>(&tensor->base) : nullptr;
    return global && refusedGlobals_[*global] != 0;
  }

  std::optional<std::string> checkOperand(const Operand &operand) const {
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      return checkSubscripts(module_, *tensor);
    if (const auto *reference = std::get_if<TileRef>(&operand)) {
      const TileDecl &tile = module_.tiles[reference->tile];
      if (tile.count > 1 && !reference->slot)
        return formatText("%{} has {} slots; choose one, as in %{}[0]", tile.name, tile.count,
                          tile.name);
    }
    return std::nullopt;
  }

  std::optional<std::string> checkEdges(const Edges &edges, CodeIndex begin, CodeIndex end) const {
    const auto leaves = [&](std::optional<CodeIndex> target) {
      return target && (*target < begin || *target >= end);
    };
    if (leaves(edges.branch) || (leaves(edges.callee) && !calls_.startsFunction(*edges.callee)))
      return "the target is outside this section or function; shared code goes in a .func, which "
             "only call can enter";
    return std::nullopt;
  }

  static std::optional<std::string> checkAttributes(const Instruction &instruction) {
    const llvm::StringRef mnemonic = infoOf(instruction.opcode).mnemonic;
    const auto repeated =
        std::ranges::adjacent_find(instruction.attributes, [](const auto &a, const auto &b) {
          return a.attribute == b.attribute && infoOf(a.attribute).style != AttributeStyle::Event;
        });
    if (repeated != instruction.attributes.end())
      return formatText("{} is given twice", infoOf(repeated->attribute).key);
    for (const AttributeSpec &spec : signatureOf(instruction.opcode).attributes) {
      if (!spec.required || instruction.has(spec.attribute))
        continue;
      const AttributeInfo &info = infoOf(spec.attribute);
      if (info.style == AttributeStyle::Suffix)
        return formatText("{} needs a modifier, as in {}.{}; it is one of: {}", mnemonic, mnemonic,
                          wordAt(info.words, 0), info.words);
      return formatText("{} needs the option {}=", mnemonic, info.key);
    }
    return std::nullopt;
  }

  std::optional<std::string> checkViewDefinition(const Instruction &instruction) const {
    const auto &base = std::get<TensorRef>(instruction.operands[1]);
    const ViewDecl &declared =
        module_.views[std::get<ViewId>(std::get<TensorRef>(instruction.operands[0]).base)];
    const ViewDecl made = viewMadeBy(module_, instruction, base);
    const bool untyped =
        std::holds_alternative<Pointer>(base.base) && !instruction.has(Attribute::Type);
    if (made.dimensions != declared.dimensions || (!untyped && made.type != declared.type) ||
        (instruction.has(Attribute::ViewLayout) && made.layout != declared.layout))
      return formatText("%{} is declared as {} with {} dimensions and layout {}, and this view "
                        "differs",
                        declared.name, nameOf(declared.type), declared.dimensions,
                        nameOf(declared.layout));
    return checkStorageType(module_, declared.type);
  }

  bool accepts(CodeIndex index, CodeIndex begin, CodeIndex end) {
    const Instruction &instruction = module_.code[index];
    for (const Operand &operand : instruction.operands)
      if (isRefused(operand) || refuse(checkOperand(operand), instruction.location))
        return false;
    if (refuse(checkEdges(edgesOf(module_, index), begin, end), instruction.location) ||
        refuse(checkAttributes(instruction), instruction.location))
      return false;
    if (std::optional<Diagnostic> failure = checkRules(module_, instruction)) {
      diagnostics_.push_back(failure->at(instruction.location));
      return false;
    }
    return instruction.opcode != Opcode::View ||
           !refuse(checkViewDefinition(instruction), instruction.location);
  }

  void checkBody(CodeIndex begin, CodeIndex end) {
    for (CodeIndex index : IdRange(begin, end))
      if (diagnostics_.size() < maxReportedErrors && !accepts(index, begin, end))
        refusedCode_.insert(index);
  }

  const Module &module_;
  CallGraph calls_;
  Diagnostics diagnostics_;
  IdVector<GlobalId, uint8_t> refusedGlobals_;
  IdVector<TileId, uint8_t> refusedTiles_;
  std::set<CodeIndex> refusedCode_;
};

} // namespace

Diagnostics verify(const Module &module) {
  if (const std::optional<std::string> fault = findStructuralFault(module))
    return {Diagnostic(Code::Assembly, "the program is corrupt: " + *fault)};
  return RuleCheck(module).run();
}

Diagnostics verifyCoreKind(const Module &module, CodeIndex begin, CodeIndex end, CoreKind kind) {
  Diagnostics diagnostics;
  CallGraph::Visited visited;
  checkCoreKind(module, CallGraph(module).bodiesFrom({begin, end}, visited), kind, {}, diagnostics);
  return diagnostics;
}

} // namespace ptovm
