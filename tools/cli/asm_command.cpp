#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/module/codec.h"
#include "tools/cli/command.h"
#include "tools/report/text_report.h"
#include "tools/support/output_guard.h"

namespace ptovm {
namespace {

bool holdsProgramText(const std::string &path) {
  return llvm::StringRef(path).ends_with_insensitive(".pto") &&
         llvm::sys::fs::is_regular_file(path) && !isBytecode(readFile(path, 0)->getBuffer());
}

class AsmCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_);
    options.text("-o,--output", "FILE", "Where the bytecode goes; without it, only check", output_);
  }

  Verdict execute(Console &console) override {
    const Assembly assembly = assembleProgram(program_, console);
    const Module &module = assembly.module;
    OutputGuard guard(console);
    guard.protectProgram(program_.path, module.sources);
    guard.claim("-o", output_, OutputGuard::Content::Program);
    if (holdsProgramText(console.resolve(output_)))
      throw Fault(Code::Input, formatText("-o: '{}' is the text of another program", output_),
                  "name bytecode .ptob");

    if (!output_.empty())
      console.save(output_, [&](llvm::raw_ostream &out) { out << encode(module); });
    reportOutcome(console, Verdict::Ok, assembly.diagnostics, module.sources);
    return Verdict::Ok;
  }

private:
  ProgramRequest program_;
  std::string output_;
};

} // namespace

std::unique_ptr<Command> makeAsmCommand() { return std::make_unique<AsmCommand>(); }

} // namespace ptovm
