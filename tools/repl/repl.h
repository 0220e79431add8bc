// The REPL without its terminal: lines in, text out.
#pragma once

#include "tools/repl/workbench.h"

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

class Repl {
public:
  /// Adds to the findings of a program that has ended, and may print more about it.
  using EndHook = std::function<void(const Machine &, Diagnostics &)>;

  Repl(WorkbenchSetup setup, llvm::raw_ostream &out, EndHook onEnd = {});

  /// Called before and after each line. What it throws passes through `execute`.
  std::function<void()> aroundEachLine = [] {};
  /// Writes an array, which has a name in an archive, to a path. It throws a `Fault` if it cannot.
  std::function<void(const std::string &path, const std::string &name, const SavedArray &)>
      saveArray;

  /// Takes one line. Whatever is wrong with it becomes a message, and changes nothing.
  void execute(llvm::StringRef line);
  bool wantsToQuit() const { return wantsToQuit_; }
  /// Whether a block such as `.macro` waits for its end.
  bool isInsideBlock() const { return !block_.empty(); }
  void abandonBlock() { block_.clear(); }

  // For the commands.
  Workbench &workbench() { return workbench_; }
  Debugger &debugger() { return workbench_.debugger(); }
  const Machine &machine() const { return workbench_.debugger().machine(); }
  const Module &module() const { return machine().module(); }
  CoreId core() const { return workbench_.debugger().currentCore(); }
  llvm::raw_ostream &out() { return out_; }
  /// Of a description of the machine, in the words of the program's language.
  std::string reword(llvm::StringRef text) const { return machine().phrasebook().reword(text); }
  void quit() { wantsToQuit_ = true; }
  /// Those so far, with those of the program's end if it has ended.
  Diagnostics findings() const;
  void printFinding(const Diagnostic &finding, const SourceMap &sources);

  /// Runs `move` and prints what it changed, what is new among findings and waits, and why it
  /// stopped.
  void narrate(llvm::function_ref<Stop(Narrator &)> move);

private:
  void dispatch(llvm::StringRef line);
  void type(llvm::StringRef text);
  void reportEnd();

  Workbench workbench_;
  llvm::raw_ostream &out_;
  EndHook onEnd_;
  std::string repeated_; ///< What an empty line stands for.
  std::string block_;
  bool wantsToQuit_ = false;
};

} // namespace ptovm
