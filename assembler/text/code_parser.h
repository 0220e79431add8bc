// The statements whose order matters: kernels, sections, functions, loops, labels and instructions.
#pragma once

#include "assembler/text/instruction_parser.h"

#include <map>
#include <tuple>

namespace ptovm {

class CodeParser {
public:
  CodeParser(ModuleBuilder &builder, Names &names, const Expansion &expansion,
             InstructionParser &instructions);

  /// From here on, code goes into a function of this name, and `.sync` and `.exit` hold for every
  /// kernel. Directives that start or launch a kernel or section are refused.
  void beginTypedInput(const std::string &name);
  void parse(const Statement &statement);
  /// Closes what is open, resolves the labels and settles the kernels' settings.
  void finish();

private:
  struct Loop {
    const Statement *opening = nullptr;
    bool isSound = false; ///< False if its `.for` had an error.
    bool stepsAtTop = false;
    Value counter;
    Value stop; ///< With `stepsAtTop`, the limit that is one step short of it.
    Value step;
    LabelId top{};
    LabelId test{};
    LabelId end{};
  };

  struct OpenBody {
    size_t number = 0;
    const Statement *function = nullptr; ///< Its `.func`, if it has one.
    const Statement *last = nullptr;
    std::vector<Loop> loops;
  };

  struct KernelSettings {
    std::optional<ExitPolicy> exit;
    std::optional<SyncMode> sync;
    std::optional<uint32_t> subs;
  };

  struct Launch {
    const Statement *statement = nullptr;
    llvm::StringRef spelling;
    std::string name;
  };

  struct LabelUse {
    const Statement *statement = nullptr;
    Token name;
    size_t body = 0;
    LabelId label{};
    bool isCall = false;
  };

  // Kernels, sections and functions, in bodies.cpp.
  void parseKernel(const Statement &statement, OperandParser &parser);
  void parseArgument(const Statement &statement, OperandParser &parser);
  void parseCore(const Statement &statement, OperandParser &parser);
  void parseKernelSetting(const Statement &statement, OperandParser &parser);
  void parseFunction(const Statement &statement, OperandParser &parser);
  void requireTopLevel(const Statement &statement) const;
  KernelId currentKernel(const Statement &statement);
  OpenBody &currentBody(const Statement &statement);
  void endBody(std::optional<LocationId> location = {});
  void settleKernels();

  // `.for`, in loops.cpp.
  void beginLoop(const Statement &statement);
  void endLoop(const Statement &statement);
  void enterLoopThatMayWrap(Loop &loop, LocationId location);
  Value holdLoopBound(Value value, llvm::StringRef role, LocationId location);
  void emitCopy(Value to, Value from, LocationId location);

  void defineLabel(const Statement &statement);
  void emitInstruction(const Statement &statement);
  std::optional<LabelId> findLabel(const LabelUse &use) const;
  void reportUnknownLabel(const LabelUse &use);
  void fail(const Statement &statement, const SyntaxError &error) {
    reportSyntaxError(builder_, error, statement);
  }

  ModuleBuilder &builder_;
  Names &names_;
  const Expansion &expansion_;
  InstructionParser &instructions_;
  bool isTypedInput_ = false;

  std::optional<KernelId> kernel_;
  llvm::StringMap<KernelId> kernels_;
  std::map<KernelId, KernelSettings> settings_;
  KernelSettings leadingSettings_; ///< Those that stand before any kernel.
  KernelSettings firstSettings_;
  std::vector<Launch> launches_;

  std::vector<OpenBody> bodies_; ///< A section, a function, or a function inside a section.
  size_t bodyCount_ = 0;
  llvm::StringMap<LabelId> functions_;
  std::map<std::tuple<size_t, ScopeId, std::string>, LabelId> labels_;
  std::vector<LabelUse> labelUses_;
};

} // namespace ptovm
