#include "tools/trim/proof/module_proof.h"

#include "isa/module/sync_steps.h"
#include "tools/trim/proof/cache_proof.h"

namespace ptovm::trim {

struct SectionAnalysis {
  SectionAnalysis(const Module &module, const Kernel &owner, const Section &section,
                  const AddressReach &reach, size_t &spareCopies)
      : kernel(owner), core(section.kind), flow(module, section.begin, spareCopies),
        branches(flow, reach) {}

  const Kernel &kernel;
  CoreKind core;
  ControlFlow flow;
  Branches branches;
  StepGraph graph;
  std::optional<Conflicts> conflicts;
  llvm::DenseSet<CodeIndex> followed;
};

bool mayHavePeers(const Module &module) {
  return module.ranks > 1 || llvm::any_of(module.code, [](const Instruction &instruction) {
           bool knowsRanks = infoOf(instruction.opcode).needs == Feature::Comm;
           forEachRegister(instruction, [&](RegisterId reg) {
             knowsRanks |= reg == registerOf(SpecialRegister::Rank) ||
                           reg == registerOf(SpecialRegister::Ranks);
           });
           return knowsRanks;
         });
}

struct ModuleProof::Analysis {
  static constexpr size_t mostCopiedInstructions = 1 << 17;

  Analysis(const Module &module, const Evidence &evidence, bool standsForOthers)
      : facts{module, evidence, sitesOf(module), Polls(module)}, reach(module),
        leftOut(module, standsForOthers) {
    facts.sharing.hasPeers = mayHavePeers(module);
    // Without a ring in GM, a FIFO's slots lie in the consumer's scratchpad.
    if (llvm::any_of(module.code,
                     [](const Instruction &each) { return each.opcode == Opcode::TFree; }))
      facts.sharing.spaces = {Space::Vec, Space::Mat};
    size_t spareCopies = mostCopiedInstructions;
    for (const Kernel &kernel : module.kernels)
      for (const Section &section : kernel.sections)
        analyse(sections.emplace_back(module, kernel, section, reach, spareCopies));
    for (const SectionAnalysis &section : sections)
      compareWithRuns(section);
  }

  void analyse(SectionAnalysis &section) {
    std::optional<StepGraph> graph;
    if (section.flow.skippedFunctions().empty())
      graph = unfold(section.flow, section.branches, leftOut, {facts.module, reach, section.core});
    if (graph)
      section.graph = std::move(*graph);
    else
      loseTrack(section);
    section.conflicts.emplace(
        section.graph,
        AddressSources(section.flow, section.branches, reach, section.kernel.parameters),
        section.core, facts);
    for (const StepId id : IdRange(section.graph.steps.nextId())) {
      const StepGraph::PlacedStep &step = section.graph.steps[id];
      if (step.isOwn && !section.graph.pointsOf[id].empty()) {
        section.followed.insert(step.instruction);
        followedSites.insert(facts.sites[step.instruction]);
      }
      if (step.kind == Step::Kind::Set)
        pairUp(section.graph, id);
    }
  }

  void loseTrack(const SectionAnalysis &section) {
    for (const NodeId node : IdRange(section.flow.nodeCount()))
      lost.insert(section.flow.codeIndexOf(node));
    for (const Function &function : facts.module.functions)
      for (const CodeIndex index : IdRange(function.begin, function.end))
        lost.insert(index);
    Sharing &sharing = facts.sharing;
    for (TensorSet *set : {&sharing.written, &sharing.signals, &sharing.storedThroughCache})
      set->include({});
    sharing.hasMeetings = true;
  }

  void pairUp(const StepGraph &graph, StepId set) {
    const StepGraph::PlacedStep &own = graph.steps[set];
    llvm::SetVector<PointId> found(graph.pointsOf[set].begin(), graph.pointsOf[set].end());
    for (size_t done = 0; done < found.size(); ++done)
      for (const PointId point : graph.points[found[done]].successors) {
        const StepGraph::PlacedStep &step = graph.stepAt(point);
        if (step.kind == Step::Kind::LeftOutFlags)
          raisedOverLeftOut.insert(own.instruction);
        if (step.flag != own.flag) {
          found.insert(point);
        } else {
          partners[own.instruction].insert(step.instruction);
          partners[step.instruction].insert(own.instruction);
        }
      }
  }

  /// The graph has no way on which a wait is issued ahead of its set, or a flag outlives its
  /// launch. A run that takes such a way shows that the graph is not the whole truth.
  void compareWithRuns(const SectionAnalysis &section) {
    bool hasRun = false;
    for (const NodeId node : IdRange(section.flow.nodeCount())) {
      const CodeIndex index = section.flow.codeIndexOf(node);
      const Instruction &instruction = facts.module.code[index];
      if (facts.evidence.at(facts.sites[index]).givenRuns == 0)
        continue;
      hasRun = true;
      if (!followedSites.contains(facts.sites[index]) && !lost.contains(index) &&
          (isSyncStep(instruction) ||
           infoOf(instruction.opcode).instructionClass == InstructionClass::Work))
        loseTrack(section);
    }
    if (hasRun)
      kernelsThatRan.insert(&section.kernel);
  }

  auto sectionsWith(CodeIndex instruction) const {
    return llvm::make_filter_range(sections, [instruction](const SectionAnalysis &section) {
      return section.followed.contains(instruction);
    });
  }

  ModuleFacts facts;
  AddressReach reach;
  LeftOutCode leftOut;
  std::deque<SectionAnalysis> sections;
  llvm::DenseSet<CodeIndex> lost;
  std::set<SiteId> followedSites;
  std::set<const Kernel *> kernelsThatRan;
  std::map<CodeIndex, std::set<CodeIndex>> partners;
  llvm::DenseSet<CodeIndex> raisedOverLeftOut;
};

ModuleProof::ModuleProof(const Module &module, const Evidence &evidence, Options options)
    : analysis_(std::make_shared<const Analysis>(module, evidence, options.standsForOthers)) {
  for (const SectionAnalysis &section : analysis_->sections)
    orders_.emplace_back(section.graph, *section.conflicts, section.branches, module,
                         section.kernel.sync == SyncMode::AscendC && !options.isSyncGiven &&
                             section.core != CoreKind::Cube);
}

const Module &ModuleProof::module() const { return analysis_->facts.module; }

const LeftOutCode &ModuleProof::leftOut() const { return analysis_->leftOut; }

bool ModuleProof::follows(CodeIndex instruction) const {
  return !analysis_->lost.contains(instruction) && !analysis_->sectionsWith(instruction).empty();
}

bool ModuleProof::isInKernelThatRan(CodeIndex instruction) const {
  return llvm::any_of(analysis_->sectionsWith(instruction), [&](const SectionAnalysis &section) {
    return analysis_->kernelsThatRan.contains(&section.kernel);
  });
}

uint64_t ModuleProof::givenRunsOf(CodeIndex instruction) const {
  return analysis_->facts.evidence.at(analysis_->facts.sites[instruction]).givenRuns;
}

std::optional<std::set<CodeIndex>> ModuleProof::partnersOf(CodeIndex half) const {
  if (analysis_->raisedOverLeftOut.contains(half))
    return std::nullopt;
  const auto found = analysis_->partners.find(half);
  return found == analysis_->partners.end() ? std::set<CodeIndex>() : found->second;
}

bool ModuleProof::hasPipeAt(CodeIndex instruction, Pipe pipe) const {
  return llvm::all_of(analysis_->sectionsWith(instruction), [&](const SectionAnalysis &section) {
    return module().profile().hasPipe(section.core, pipe);
  });
}

unsigned ModuleProof::idsRaised(Handover pipes, std::optional<CodeIndex> at) const {
  unsigned ids = 0;
  for (const SectionAnalysis &section : analysis_->sections) {
    const StepGraph &graph = section.graph;
    FlagSet raised = 0;
    for (const StepId step : IdRange(graph.steps.nextId()))
      if (!at || graph.steps[step].instruction == *at)
        for (const PointId point : graph.pointsOf[step])
          raised |= graph.points[point].raised;
    for (const auto &[bit, flag] : llvm::enumerate(graph.flags))
      if (Handover(flag.from, flag.to) == pipes && (raised >> bit & 1) != 0)
        ids |= 1U << flag.id;
  }
  return ids;
}

Losses ModuleProof::lossesOf(const Change &change, bool wantsAll) const {
  const bool outlivesLaunch = llvm::any_of(
      module().kernels, [](const Kernel &kernel) { return kernel.exit != ExitPolicy::Flush; });
  Losses losses;
  for (const auto &[section, order] : llvm::zip(analysis_->sections, orders_)) {
    llvm::append_range(losses,
                       CacheProof(section.graph, *section.conflicts, section.flow, outlivesLaunch)
                           .lossesOf(change, applied_));
    llvm::append_range(losses, order.lossesOf(change, applied_, wantsAll));
  }
  return losses;
}

void ModuleProof::apply(const Change &change) {
  for (OrderProof &order : orders_)
    order.apply(change, applied_);
  applied_.insert(change.begin(), change.end());
}

} // namespace ptovm::trim
