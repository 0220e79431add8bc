#include "tools/repl/workbench.h"

#include "assembler/assemble.h"
#include "assembler/text/lexer.h"
#include "assembler/text/source_line.h"
#include "interp/debug/wording.h"
#include "interp/engine/describe.h"
#include "interp/state/fault.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

std::shared_ptr<const Program> acceptAssembly(Assembly assembly) {
  if (!assembly.ok())
    throw Refusal(std::move(assembly.diagnostics), std::move(assembly.module.sources));
  return std::make_shared<const Program>(std::move(assembly.module));
}

std::optional<CoreId> findFirstCore(const Machine &machine, RankId rank, CoreKind kind) {
  const Core *core = machine.findCore(rank, kind, 0);
  return core ? std::optional(core->id) : std::nullopt;
}

} // namespace

Workbench::Workbench(WorkbenchSetup setup) : setup_(std::move(setup)) {
  start(isScratchPad() ? rebuild({}, "")
                       : Stage{setup_.program, Session(setup_.assembly), {}, false});
}

void Workbench::start(Stage stage) {
  debugger_ = Debugger(stage.program, setup_.run, setup_.followsSchedule, setup_.interrupt);
  stages_ = {std::move(stage)};
}

/// Forgets the stages that the debugger has gone back over.
Workbench::Stage &Workbench::currentStage() {
  while (stages_.back().program.get() != &debugger_->machine().program())
    stages_.pop_back();
  return stages_.back();
}

Workbench::Stage Workbench::rebuild(const std::vector<CoreKind> &kinds,
                                    llvm::StringRef declarations) const {
  std::string sections;
  for (CoreKind kind : kinds)
    sections += formatText(".core {}\n", nameOf(kind));
  Stage stage{acceptAssembly(assemble(sections, "<scratch pad>", setup_.assembly)),
              Session(setup_.assembly), declarations.str(), false};
  if (!declarations.empty())
    stage.program = acceptAssembly(
        stage.session.add(stage.program->module(), declarations, CoreKind::Vector).assembly);
  return stage;
}

void Workbench::requireFreshScratchPad(llvm::StringRef text) {
  const llvm::StringRef directive = text.trim().split(' ').first;
  if (!isScratchPad())
    throw Fault(Code::Input, formatText("'{}' cannot change a loaded program's machine", directive),
                "edit the program, or use --arch, --ranks, --blocks or --sync");
  if (currentStage().hasRun)
    throw Fault(Code::Input, formatText("'{}' must come before the first instruction", directive),
                "`restart` empties the scratch pad");
}

void Workbench::chooseKindOfCore(llvm::StringRef word) {
  const std::optional<CoreKind> kind = findWordAs<CoreKind>(coreKindWords, word);
  if (!kind)
    throw Fault(Code::Input, "expected `.core vector` or `.core cube`",
                "`core NAME` chooses one core of several");
  const RankId rank = debugger_->machine().core(debugger_->currentCore()).rank;
  if (!findFirstCore(debugger_->machine(), rank, *kind)) {
    requireFreshScratchPad(".core");
    std::vector<CoreKind> kinds = kinds_;
    kinds.push_back(*kind);
    start(rebuild(kinds, currentStage().text));
  }
  if (!llvm::is_contained(kinds_, *kind))
    kinds_.push_back(*kind);
  debugger_->setCurrentCore(*findFirstCore(debugger_->machine(), rank, *kind));
}

void Workbench::requireFreeCore() const {
  const Machine &machine = debugger_->machine();
  const Core &core = machine.core(debugger_->currentCore());
  const std::string name = describeCore(machine, core.id);
  if (!debugger_->now().simulation().isRunning())
    throw Fault(Code::Input, "the run has stopped", "`back` undoes the last step");
  if (core.status == Core::Status::Idle)
    throw Fault(Code::Input, name + " takes no part in this launch", "`core NAME` chooses another");
  if (!isBetweenInstructions(core) || debugger_->now().isOnDetour(core.id))
    throw Fault(Code::Input,
                formatText("{} is in the middle of {}", name,
                           describeInstruction(machine.module(), core.frame.pc)),
                "`next` finishes it, and `back` undoes it");
}

void Workbench::type(llvm::StringRef text, Narrator &narrator) {
  if (llvm::StringRef rest = trimSpace(withoutComment(text));
      takeHead(rest).equals_insensitive(nameOf(Directive::Core))) {
    chooseKindOfCore(rest);
    return;
  }
  const Machine &machine = debugger_->machine();
  const CoreKind kind = machine.core(debugger_->currentCore()).kind;
  Stage stage = currentStage();
  Addition addition = stage.session.add(machine.module(), text, kind);
  const bool runs = addition.begin != addition.end;
  stage.program = acceptAssembly(std::move(addition.assembly));
  stage.hasRun |= runs;
  if (!stage.hasRun)
    stage.text += text.str() + "\n";

  if (addition.reconfigures) {
    requireFreshScratchPad(text);
    if (runs)
      throw Fault(Code::Input, "type a directive that changes the machine on its own");
    start(std::move(stage));
    debugger_->setCurrentCore(*findFirstCore(debugger_->machine(), RankId{}, kind));
    return;
  }

  if (runs)
    requireFreeCore();
  const Time before = debugger_->now().time();
  debugger_->add({stage.program, addition.begin, addition.end}, narrator);
  if (runs && machine.status() == Machine::Status::Faulted) {
    Refusal refusal({machine.fault()}, machine.module().sources);
    const CoreId core = debugger_->currentCore();
    debugger_->rewind(before);
    debugger_->setCurrentCore(core);
    throw refusal;
  }
  stages_.push_back(std::move(stage));
}

} // namespace ptovm
