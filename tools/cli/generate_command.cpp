#include "interp/state/fault.h"
#include "tools/cli/command.h"
#include "tools/manual/cxx_wrappers.h"
#include "tools/manual/grammar.h"
#include "tools/manual/reference.h"
#include "tools/manual/shell_support.h"
#include "tools/report/text_report.h"
#include "tools/session/data_folders.h"
#include "tools/support/output_guard.h"

namespace ptovm {
namespace {

std::vector<CommandSynopsis> synopsesOfCommands(Console &console) {
  std::vector<CommandSynopsis> synopses;
  for (const CommandInfo &info : allCommands()) {
    const std::unique_ptr<Command> command = info.make();
    synopses.push_back({info.name, info.summary, optionsOf(*command, console).all().vec()});
    for (Option &option : synopses.back().options)
      option.handle = nullptr;
  }
  return synopses;
}

class GenerateCommand final : public Command {
public:
  void declare(OptionList &options) override {
    options
        .add("WHAT", "man|bash|textmate|instructions|cxx",
             "One of man, bash (completion), textmate (grammar), instructions (Markdown) and cxx "
             "(a header)",
             [this](llvm::StringRef text) {
               what_ = static_cast<What>(parseChoice(text, "man bash textmate instructions cxx"));
             })
        .required();
    options.text("-o,--output", "FILE", "Write it to a file instead", output_);
  }

  Verdict execute(Console &console) override {
    if (output_ == "-" && console.json)
      throw Fault(Code::Input, "with --json, name a file with -o");
    OutputGuard(console).claim("-o", output_,
                               what_ == What::CxxWrappers ? OutputGuard::Content::Source
                                                          : OutputGuard::Content::Data);
    console.save(output_, [&](llvm::raw_ostream &out) {
      switch (what_) {
      case What::ManPage:
        return writeManPage(out, synopsesOfCommands(console));
      case What::Completion:
        return writeBashCompletion(out, synopsesOfCommands(console));
      case What::Grammar:
        return writeTextMateGrammar(out);
      case What::Instructions:
        return writeInstructionsPage(out, InstructionExamples(instructionExamplesFolder()));
      case What::CxxWrappers:
        return writeCxxWrappers(out);
      }
    });
    reportOutcome(console, Verdict::Ok, {}, {});
    return Verdict::Ok;
  }

private:
  enum class What : uint8_t { ManPage, Completion, Grammar, Instructions, CxxWrappers };

  What what_{};
  std::string output_ = "-";
};

} // namespace

std::unique_ptr<Command> makeGenerateCommand() { return std::make_unique<GenerateCommand>(); }

} // namespace ptovm
