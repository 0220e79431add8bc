// The debugger, together with the assembler that adds typed statements to its program.
#pragma once

#include "assembler/text/session.h"
#include "interp/debug/debugger.h"
#include "isa/diag/refusal.h"

namespace ptovm {

struct WorkbenchSetup {
  std::shared_ptr<const Program> program; ///< Null for a scratch pad.
  AssemblyOptions assembly;
  RunOptions run;
  bool followsSchedule = false; ///< The user named one.
  const std::atomic<bool> *interrupt = nullptr;
};

class Workbench {
public:
  explicit Workbench(WorkbenchSetup setup);

  Debugger &debugger() { return *debugger_; }
  const Debugger &debugger() const { return *debugger_; }
  bool isScratchPad() const { return !setup_.program; }

  /// Assembles statements and runs them on the current core. Throws a `Refusal` or a `Fault`.
  void type(llvm::StringRef text, Narrator &narrator);

private:
  /// The assembler as it stood when it had made a program.
  struct Stage {
    size_t functionCount = 0; ///< Of that program. Each input adds one.
    Session session;
    std::string declarations; ///< Its input, while no instruction has been typed.
    bool hasRun = false;      ///< This or an earlier stage held instructions.
  };

  Stage &currentStage();
  std::string declarationsSoFar();
  void start(std::shared_ptr<const Program> program, Stage stage);
  void requireFreshScratchPad(llvm::StringRef text);
  void startScratchPad(const std::vector<CoreKind> &kinds, const std::string &declarations);
  void chooseKindOfCore(llvm::StringRef word);
  void requireFreeCore() const;

  WorkbenchSetup setup_;
  std::vector<CoreKind> kinds_; ///< Those that `.core` has asked of a scratch pad.
  std::vector<Stage> stages_;
  std::optional<Debugger> debugger_;
};

} // namespace ptovm
