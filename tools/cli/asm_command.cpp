#include "interp/state/fault.h"
#include "isa/module/codec.h"
#include "tools/cli/program_flags.h"
#include "tools/cli/report.h"

#include <llvm/Support/FileSystem.h>

namespace ptovm {
namespace {

class AsmCommand final : public Command {
public:
  void declare(OptionList &options) override {
    program_.declare(options);
    options.text("-o,--output", "FILE", "Where the bytecode goes; without it, only check", output_);
  }

  Verdict execute(Console &console) override {
    if (output_ == "-" && console.json)
      throw Fault(Code::Input, "'-o -' and --json cannot share standard output");
    if (llvm::sys::fs::equivalent(console.resolve(output_), console.resolve(program_.path)))
      throw Fault(Code::Input, formatText("-o: '{}' is the program itself", output_));

    const Module module = program_.load(console);
    if (!output_.empty())
      console.save(output_, [&](llvm::raw_ostream &out) { out << encode(module); });
    reportOutcome(console, Verdict::Ok, {}, module.sources);
    return Verdict::Ok;
  }

private:
  ProgramFlags program_;
  std::string output_;
};

} // namespace

std::unique_ptr<Command> makeAsmCommand() { return std::make_unique<AsmCommand>(); }

} // namespace ptovm
