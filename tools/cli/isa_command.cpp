#include "assembler/builder/mnemonic.h"
#include "interp/state/fault.h"
#include "tools/cli/command.h"
#include "tools/manual/reference_json.h"
#include "tools/session/data_folders.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace ptovm {
namespace {

void printInstructionList(llvm::raw_ostream &out) {
  constexpr unsigned mnemonicWidth = 20;
  llvm::StringRef family;
  for (const OpcodeInfo &info : allOpcodes()) {
    if (info.family != family)
      out << (family.empty() ? "" : "\n") << info.family << '\n';
    family = info.family;
    out << "  " << llvm::left_justify(info.mnemonic, mnemonicWidth) << info.summary << '\n';
  }
}

void printInstructionEntry(llvm::raw_ostream &out, const OpcodeInfo &info,
                           llvm::StringRef example) {
  constexpr unsigned labelWidth = 15;
  const ReferenceEntry entry(info);
  out << llvm::join(entry.syntax, "\n") << "\n\n" << info.summary << "\n\n";
  for (const auto &[label, text] : entry.facts)
    out << llvm::left_justify(label + ":", labelWidth) << text << '\n';
  if (!entry.rules.empty())
    out << "\nDevice rules:\n";
  for (const ReferenceRule &rule : entry.rules)
    out << "- " << rule.str() << '\n';
  if (!example.empty())
    out << "\nExample:\n" << example;
}

class IsaCommand final : public Command {
public:
  void declare(OptionList &options) override {
    options.text("MNEMONIC", "MNEMONIC",
                 "An instruction to show in full, by its own or the vendor's name", mnemonic_);
  }

  Verdict execute(Console &console) override {
    const std::vector<OpcodeInfo> chosen =
        mnemonic_.empty() ? allOpcodes().vec() : instructionsNamed(mnemonic_);
    if (chosen.empty())
      throw Fault(Code::Input, llvm::toString(findMnemonic(mnemonic_).takeError()),
                  "'ptovm isa' lists them all");
    const InstructionExamples examples(instructionExamplesFolder());
    if (console.json) {
      writeReferenceJson(console.out, chosen, examples);
    } else if (mnemonic_.empty()) {
      printInstructionList(console.out);
    } else {
      llvm::ListSeparator gap("\n");
      for (const OpcodeInfo &info : chosen)
        printInstructionEntry(console.out << gap, info, examples.textOf(info));
    }
    return Verdict::Ok;
  }

private:
  std::string mnemonic_;
};

} // namespace

std::unique_ptr<Command> makeIsaCommand() { return std::make_unique<IsaCommand>(); }

} // namespace ptovm
