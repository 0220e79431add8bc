// The table of the REPL's commands, which dispatch, help and completion all read.
#pragma once

#include "interp/engine/describe.h"
#include "tools/repl/repl.h"

namespace ptovm {

struct ReplCommand {
  /// What completion offers after the command's name.
  enum class Takes : uint8_t { Nothing, Other, Place, Operand, Core, Topic };

  llvm::StringLiteral names; ///< The full one, then its short forms.
  llvm::StringLiteral usage; ///< Of the argument; in brackets if it may be left out.
  Takes takes;
  bool repeats; ///< On an empty line.
  void (*run)(Repl &repl, llvm::StringRef argument);
  llvm::StringLiteral summary;

  llvm::StringRef name() const { return names.split(' ').first; }
};

llvm::ArrayRef<ReplCommand> allReplCommands();
const ReplCommand *findReplCommand(llvm::StringRef word);
/// "; did you mean ...?" to end a message with, or nothing.
std::string suggestReplCommand(llvm::StringRef word);
/// Checks that the argument is there, or absent, as the command needs.
void runReplCommand(const ReplCommand &command, Repl &repl, llvm::StringRef argument);

/// Up to the first space, or the `/` of `print/x`.
llvm::StringRef firstWordOf(llvm::StringRef line);
/// A number from 1, or 1 if the text is empty.
uint64_t parsePositive(llvm::StringRef text);
/// Such as `mte3 waits for flag v -> mte3 id 0`.
std::string describeWait(const Blockage &blockage);

/// Each throws a `Fault` for a bad argument, before it has changed anything.
namespace command {
using Handler = void(Repl &repl, llvm::StringRef argument);
// motion_commands.cpp
Handler step, stepInstructions, next, resume, until, back, reverseResume, restart, choices, choose;
// stop_commands.cpp
Handler setBreakpoint, watch, deleteStop, listStops;
// position_commands.cpp
Handler core, cores, where, list;
// value_commands.cpp
Handler print, locals, registers, why, save;
// state_commands.cpp
Handler cache, posted, pipes, flags, scratch, fixpipe, findings;
} // namespace command

} // namespace ptovm
