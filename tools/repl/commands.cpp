#include "tools/repl/commands.h"

#include "assembler/builder/mnemonic.h"
#include "interp/debug/wording.h"
#include "interp/state/fault.h"
#include "isa/support/suggest.h"
#include "isa/support/text.h"
#include "isa/support/text_table.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string synopsisOf(const ReplCommand &command) {
  return llvm::StringRef(formatText("{} {}", command.name(), command.usage)).rtrim().str();
}

std::string shortFormsOf(const ReplCommand &command) {
  return replaceEvery(command.names.split(' ').second, " ", ", ");
}

void helpOnTopic(Repl &repl, llvm::StringRef topic) {
  if (const ReplCommand *command = findReplCommand(topic)) {
    const std::string forms = shortFormsOf(*command);
    repl.out() << synopsisOf(*command) << (forms.empty() ? "" : " (also " + forms + ")") << "\n  "
               << command->summary << '\n';
    return;
  }
  const std::vector<OpcodeInfo> instructions = instructionsNamed(topic);
  if (instructions.empty())
    throw Fault(Code::Input, formatText("there is no command or instruction '{}'{}", topic,
                                        suggestReplCommand(topic)));
  for (const OpcodeInfo &info : instructions)
    repl.out() << info.mnemonic << ' ' << info.operandText << "\n  " << info.summary
               << "\n  `ptovm isa " << info.mnemonic << "` has its types and an example.\n";
}

void showHelp(Repl &repl, llvm::StringRef topic) {
  if (!topic.empty())
    return helpOnTopic(repl, topic);
  TextTable table;
  for (const ReplCommand &command : allReplCommands())
    table.push_back({synopsisOf(command), shortFormsOf(command), command.summary.str()});
  repl.out() << alignColumns(table)
             << "Any other line is assembled and run on the current core. An empty line repeats a "
                "move.\n";
}

void showInfo(Repl &repl, llvm::StringRef topic) {
  const auto names = [&](llvm::StringRef word) { return word.starts_with_insensitive(topic); };
  if (names("registers"))
    return command::registers(repl, {});
  if (names("locals"))
    return command::locals(repl, {});
  if (names("breakpoints") || names("watchpoints"))
    return command::listStops(repl, {});
  if (names("threads"))
    return command::cores(repl, {});
  throw Fault(Code::Input,
              "expected `info registers`, `info locals`, `info breakpoints` or `info threads`");
}

void leaveRepl(Repl &repl, llvm::StringRef) { repl.quit(); }

} // namespace

llvm::ArrayRef<ReplCommand> allReplCommands() {
  using enum ReplCommand::Takes;
  // clang-format off
  static constexpr ReplCommand commands[] = {
    {"step s",              "[N]",   Other,   true,  command::step,          "Issue instructions on the current core, or lines of C++; a tput goes by chunks"},
    {"stepi si",            "[N]",   Other,   true,  command::stepInstructions, "Issue single instructions, also in C++"},
    {"next n",              "[N]",   Other,   true,  command::next,          "Step over a whole line: a call, a macro or a tput"},
    {"continue c",          "",      Nothing, true,  command::resume,        "Run all cores to a breakpoint, a watch, a finding or the end"},
    {"until u",             "LINE",  Place,   false, command::until,         "Step until the current core reaches a line or label"},
    {"back rs",             "[N]",   Other,   true,  command::back,          "Undo steps, choices and typed lines"},
    {"reverse-continue rc", "",      Nothing, true,  command::reverseResume, "Go back to the last breakpoint or watch"},
    {"restart",             "",      Nothing, false, command::restart,       "Go back to the start; breakpoints stay"},
    {"break b", "LINE|LABEL [if COND]", Place, false, command::setBreakpoint, "Stop before a line, if the condition holds"},
    {"watch",               "OPERAND", Operand, false, command::watch,       "Stop when a register, a tile or part of GM changes"},
    {"delete d",            "[N]",   Other,   false, command::deleteStop,    "Remove a breakpoint or a watch, or all of them"},
    {"breakpoints",         "",      Nothing, false, command::listStops,     "List the breakpoints and watches"},
    {"core",      "[NAME[@RANK]]",   Core,    false, command::core,          "Choose the current core, or name it"},
    {"cores",               "",      Nothing, false, command::cores,         "What each core is doing or waiting for"},
    {"where bt",            "",      Nothing, false, command::where,         "The current core's line, macros, calls and waits"},
    {"list l",              "[LINE]", Place,  false, command::list,          "The source around the current line, or another"},
    {"print p",             "OPERAND", Operand, false, command::print,       "A value, with each cached or posted copy that differs; p/x for hex"},
    {"regs",                "",      Nothing, false, command::registers,     "The current core's registers"},
    {"why",                 "OPERAND", Operand, false, command::why,         "What last wrote it, and the path that the bytes took; for a NaN, back to where it was made"},
    {"save",           "OPERAND FILE", Operand, false, command::save,        "Write part of a tile or a tensor to a file, such as t.npy"},
    {"cache",               "",      Nothing, false, command::cache,         "The lines in each data cache"},
    {"posted",              "",      Nothing, false, command::posted,        "The writes on their way to GM"},
    {"pipes",               "",      Nothing, false, command::pipes,         "What is queued on each pipe"},
    {"flags",               "",      Nothing, false, command::flags,         "The pipe flags and cross-core signals that are raised"},
    {"scratch",             "",      Nothing, false, command::scratch,       "A map of the current core's scratchpads"},
    {"fixpipe",             "",      Nothing, false, command::fixpipe,       "The quantisation table and the unit flags"},
    {"findings",            "",      Nothing, false, command::findings,      "All findings so far"},
    {"choices",             "",      Nothing, false, command::choices,       "What the hardware may land, complete or evict now"},
    {"choose",              "N",     Other,   false, command::choose,        "Do one of those"},
    {"info i",              "WHAT",  Other,   false, showInfo,               "As in gdb: registers, locals, breakpoints or threads"},
    {"help h ?",            "[TOPIC]", Topic, false, showHelp,               "This list, or more on a command or an instruction"},
    {"quit q exit",         "",      Nothing, false, leaveRepl,              "Leave; so does Ctrl-D"},
  };
  // clang-format on
  return commands;
}

const ReplCommand *findReplCommand(llvm::StringRef word) {
  for (const ReplCommand &command : allReplCommands())
    if (findWord(command.names, word))
      return &command;
  return nullptr;
}

std::string suggestReplCommand(llvm::StringRef word) {
  Suggester suggester(word);
  for (const ReplCommand &command : allReplCommands())
    suggester.consider(command.name());
  return suggester.hint();
}

void runReplCommand(const ReplCommand &command, Repl &repl, llvm::StringRef argument) {
  const std::string usage = "usage: " + synopsisOf(command);
  if (command.usage.empty() && !argument.empty())
    throw Fault(Code::Input, formatText("`{}` takes no argument", command.name()), usage);
  if (!command.usage.empty() && command.usage[0] != '[' && argument.empty())
    throw Fault(Code::Input, formatText("`{}` needs an argument", command.name()), usage);
  command.run(repl, argument);
}

llvm::StringRef firstWordOf(llvm::StringRef line) {
  return line.take_until([](char c) { return llvm::isSpace(c) || c == '/' || c == ';'; });
}

uint64_t parsePositive(llvm::StringRef text) {
  uint64_t number = 1;
  if (!text.empty() && (text.getAsInteger(10, number) || number == 0))
    throw Fault(Code::Input, formatText("expected a whole number from 1, not '{}'", text));
  return number;
}

std::string describeWait(const Blockage &blockage) {
  return formatText("{} {}", blockage.pipe == Pipe::S ? "the scalar unit" : nameOf(blockage.pipe),
                    blockage.reason);
}

} // namespace ptovm
