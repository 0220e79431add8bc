#include "tools/repl/workbench.h"

#include "assembler/assemble.h"
#include "assembler/text/lexer.h"
#include "assembler/text/source_line.h"
#include "interp/debug/wording.h"
#include "interp/engine/describe.h"
#include "interp/state/estimated_bytes.h"
#include "interp/state/fault.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

std::shared_ptr<const Program> acceptAssembly(Assembly assembly) {
  if (!assembly.ok())
    throw Refusal(std::move(assembly.diagnostics), std::move(assembly.module.sources));
  return std::make_shared<const Program>(std::move(assembly.module));
}

/// `session` is as it was before it took `text`, and made `program` from `earlier`.
TypedCode typedCodeOf(const Session &session, llvm::StringRef text, CoreKind kind,
                      const Module &earlier, const std::shared_ptr<const Program> &program) {
  // An included file may change, so it is never read again.
  if (program->module().sources.files.size() > earlier.sources.files.size() + 1)
    return {.extend = [program](const Program &) { return program; },
            .heldBytes = bytesHeldBy(program->module())};
  const auto extend = [session, text = text.str(), kind,
                       made = std::weak_ptr(program)](const Program &before) {
    const std::shared_ptr<const Program> alive = made.lock();
    return alive ? alive
                 : acceptAssembly(Session(session).add(before.module(), text, kind).assembly);
  };
  return {.extend = extend, .heldBytes = estimated_bytes::typedLine + std::ssize(text)};
}

std::optional<CoreId> findFirstCore(const Machine &machine, RankId rank, CoreKind kind) {
  const Core *core = machine.findCore(rank, kind, 0);
  return core ? std::optional(core->id) : std::nullopt;
}

} // namespace

Workbench::Workbench(WorkbenchSetup setup) : setup_(std::move(setup)) {
  if (isScratchPad())
    startScratchPad({}, "");
  else
    start(setup_.program, {.session = Session(setup_.assembly)});
}

void Workbench::start(std::shared_ptr<const Program> program, Stage stage) {
  stage.functionCount = program->module().functions.size();
  debugger_ = Debugger(std::move(program), setup_.run, setup_.followsSchedule, setup_.interrupt);
  stages_ = {std::move(stage)};
}

/// Forgets the stages that the debugger has gone back over.
Workbench::Stage &Workbench::currentStage() {
  while (stages_.back().functionCount != debugger_->machine().module().functions.size())
    stages_.pop_back();
  return stages_.back();
}

std::string Workbench::declarationsSoFar() {
  currentStage();
  std::string all;
  for (const Stage &stage : stages_)
    all += stage.declarations;
  return all;
}

void Workbench::startScratchPad(const std::vector<CoreKind> &kinds,
                                const std::string &declarations) {
  std::string sections;
  for (CoreKind kind : kinds)
    sections += formatText(".core {}\n", nameOf(kind));
  auto program = acceptAssembly(assemble(sections, "<scratch pad>", setup_.assembly));
  Stage stage{.session = Session(setup_.assembly), .declarations = declarations};
  if (!declarations.empty())
    program = acceptAssembly(
        stage.session.add(program->module(), declarations, CoreKind::Vector).assembly);
  start(std::move(program), std::move(stage));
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
    startScratchPad(kinds, declarationsSoFar());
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
  const std::shared_ptr<const Program> program = acceptAssembly(std::move(addition.assembly));
  stage.functionCount = program->module().functions.size();
  stage.hasRun |= runs;
  stage.declarations = stage.hasRun ? "" : text.str() + "\n";

  if (addition.reconfigures) {
    requireFreshScratchPad(text);
    if (runs)
      throw Fault(Code::Input, "type a directive that changes the machine on its own");
    stage.declarations.insert(0, declarationsSoFar());
    start(program, std::move(stage));
    debugger_->setCurrentCore(*findFirstCore(debugger_->machine(), RankId{}, kind));
    return;
  }

  if (runs)
    requireFreeCore();
  const Time before = debugger_->now().time();
  TypedCode typed = typedCodeOf(currentStage().session, text, kind, machine.module(), program);
  typed.begin = addition.begin;
  typed.end = addition.end;
  debugger_->add(std::move(typed), narrator);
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
