#include "isa/module/disassembler.h"
#include "tools/cli/program_flags.h"
#include "tools/cli/report.h"

namespace ptovm {
namespace {

class DisasmCommand final : public Command {
public:
  void declare(OptionList &options) override {
    program_.declare(options);
    options.text("-o,--output", "FILE", "Write it to a file instead", output_);
    options.flag("--no-locations", "Leave out where each line came from", bare_);
  }

  Verdict execute(Console &console) override {
    const std::string text =
        disassemble(program_.load(console), bare_ ? Locations::Omit : Locations::Keep);
    if (!console.json || output_ != "-")
      console.save(output_, [&](llvm::raw_ostream &out) { out << text; });
    if (console.json)
      writeJsonReport(console, Verdict::Ok, {}, {}, [&](llvm::json::OStream &json) {
        json.attribute("assembly", jsonText(text));
      });
    return Verdict::Ok;
  }

private:
  ProgramFlags program_;
  std::string output_ = "-";
  bool bare_ = false;
};

} // namespace

std::unique_ptr<Command> makeDisasmCommand() { return std::make_unique<DisasmCommand>(); }

} // namespace ptovm
