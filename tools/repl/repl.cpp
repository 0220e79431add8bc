#include "tools/repl/repl.h"

#include "assembler/builder/mnemonic.h"
#include "assembler/builder/source_text.h"
#include "assembler/text/lexer.h"
#include "interp/debug/wrong_elements.h"
#include "interp/engine/describe.h"
#include "interp/state/fault.h"
#include "interp/timing/views/finding_placer.h"
#include "isa/diag/render.h"
#include "isa/support/spaces.h"
#include "tools/repl/commands.h"
#include "tools/repl/places.h"
#include "tools/repl/source_names.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

std::vector<std::string> listWaits(const Machine &machine, CoreId core) {
  std::vector<std::string> waits;
  if (machine.status() == Machine::Status::Running)
    for (const Blockage &blockage : describeBlockages(machine, core))
      waits.push_back(describeWait(blockage));
  return waits;
}

} // namespace

Repl::Repl(WorkbenchSetup setup, llvm::raw_ostream &out, EndHook onEnd)
    : workbench_(std::move(setup)), out_(out), onEnd_(std::move(onEnd)) {}

void Repl::execute(llvm::StringRef line) {
  aroundEachLine();
  try {
    dispatch(llvm::StringRef(plainSpaces(line, "\"'`")).trim());
  } catch (const Fault &fault) {
    repeated_.clear();
    printFinding(Diagnostic(Code::Input, reword(fault.message)).withHelp(fault.help), {});
  } catch (const Refusal &refusal) {
    for (const Diagnostic &diagnostic : refusal.diagnostics)
      printFinding(diagnostic, refusal.sources);
  }
  out_.flush();
  aroundEachLine();
}

void Repl::dispatch(llvm::StringRef line) {
  if (isInsideBlock())
    return type(std::exchange(block_, {}) + line.str());
  if (line.starts_with(";") || line.starts_with("//") || line.starts_with("#"))
    return;
  const std::string text = line.empty() ? repeated_ : line.str();
  if (text.empty())
    return;
  repeated_.clear();
  if (const std::optional<EncodingError> error = findEncodingError(withoutComment(text)))
    throw Fault(Code::Input, error->message, error->help);

  const llvm::StringRef word = firstWordOf(text);
  const llvm::StringRef rest = llvm::StringRef(text).drop_front(word.size()).trim();
  // `print "..."` is the instruction.
  if (const ReplCommand *command = findReplCommand(word); command && !rest.starts_with("\"")) {
    if (command->repeats)
      repeated_ = text;
    return runReplCommand(*command, *this, rest.split(';').first.split("//").first.trim());
  }
  try {
    type(statementInAssembly(machine(), core(), text));
  } catch (const Refusal &) {
    // A word that is close to a command was hardly meant as an instruction.
    const std::string hint = suggestReplCommand(word);
    const bool mayBeStatement =
        word.empty() || word.contains(':') || word[0] == '.' || opcodeSpelled(word);
    if (mayBeStatement || (hint.empty() && !rest.empty()))
      throw;
    throw Fault(Code::Input, formatText("unknown command or instruction '{}'{}", word, hint),
                "`help` lists the commands");
  }
}

void Repl::type(llvm::StringRef text) {
  if (!Session::isComplete(text)) {
    block_ = text.str() + "\n";
    return;
  }
  narrate([&](Narrator &narrator) {
    workbench_.type(text, narrator);
    return Stop::Done;
  });
  if (debugger().now().isOnDetour(core()))
    out_ << describePosition(machine(), core()) << '\n';
}

Diagnostics Repl::findings() const {
  const RunPoint &now = workbench_.debugger().now();
  const std::optional<Simulation> ended = now.ended();
  Diagnostics all = (ended ? *ended : now.simulation()).findings();
  explainWrongElements(all, workbench_.debugger().history(),
                       [&] { return workbench_.debugger().isInterrupted(); });
  machine().phrasebook().reword(all);
  return all;
}

void Repl::printFinding(const Diagnostic &finding, const SourceMap &sources) {
  render(out_, finding, sources, out_.colors_enabled());
}

void Repl::narrate(llvm::function_ref<Stop(Narrator &)> move) {
  const Diagnostics known = findings();
  const std::vector<std::string> knownWaits = listWaits(machine(), core());
  Narrator narrator(core(), [&](llvm::StringRef line) { out_ << line << '\n'; });
  const Stop stop = move(narrator);

  for (const std::string &line : narrator.lines())
    out_ << "  " << reword(line) << '\n';
  for (const std::string &wait : listWaits(machine(), core()))
    if (!llvm::is_contained(knownWaits, wait))
      out_ << "  " << reword(wait) << '\n';
  for (const Diagnostic &finding : findings())
    if (llvm::none_of(known, [&](const Diagnostic &old) { return isSameFinding(old, finding); }))
      printFinding(finding, module().sources);
  if (stop == Stop::Over)
    reportEnd();
}

void Repl::reportEnd() {
  const std::optional<Simulation> ended = debugger().now().ended();
  if (!ended) {
    const std::string &misfit = debugger().now().misfit();
    out_ << "the run has stopped" << (misfit.empty() ? "" : ": " + misfit) << '\n';
    return;
  }
  Diagnostics more;
  if (onEnd_)
    onEnd_(ended->machine(), more);
  explainWrongElements(more, debugger().history(), [&] { return debugger().isInterrupted(); });
  machine().phrasebook().reword(more);
  for (const Diagnostic &finding : more)
    printFinding(finding, module().sources);
  const size_t count = ended->findings().size() + more.size();
  out_ << "the program has ended after " << countOf(machine().instructionCount(), "instruction")
       << ", with " << (count == 0 ? "no findings" : countOf(count, "finding")) << '\n';
}

} // namespace ptovm
