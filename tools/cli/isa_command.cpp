#include "assembler/builder/mnemonic.h"
#include "interp/state/fault.h"
#include "tools/cli/data_folders.h"
#include "tools/cli/report.h"
#include "tools/manual/reference.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace ptovm {
namespace {

const OpcodeInfo &instructionNamed(llvm::StringRef spelling) {
  // A bare mnemonic is enough here, even where a program needs a suffix.
  for (const OpcodeInfo &info : allOpcodes())
    if (info.mnemonic.equals_insensitive(spelling))
      return info;
  llvm::Expected<Mnemonic> mnemonic = findMnemonic(spelling);
  if (!mnemonic)
    throw Fault(Code::Input, llvm::toString(mnemonic.takeError()), "'ptovm isa' lists them all");
  return infoOf(mnemonic->opcode);
}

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
  if (!example.empty())
    out << "\nExample:\n" << example;
}

void writeJsonInstruction(llvm::json::OStream &json, const OpcodeInfo &info,
                          llvm::StringRef example) {
  const auto typeNames = [&](llvm::StringRef profile, TypeSet set) {
    const std::string names = set.str();
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(names, words);
    json.attribute(profile, llvm::json::Array(words));
  };
  const ReferenceEntry entry(info);
  json.attribute("mnemonic", info.mnemonic);
  json.attribute("opcode", indexOf(info.opcode));
  json.attribute("family", info.family);
  json.attribute("summary", info.summary);
  json.attribute("syntax", entry.syntax);
  json.attribute("operands", entry.operands);
  json.attribute("pipe", info.pipe ? entry.pipe : "routed");
  json.attributeObject("types", [&] {
    typeNames("a2a3", info.a2a3Types);
    typeNames("a5", info.a5Types);
  });
  json.attribute("profiles", entry.profiles);
  json.attribute("example", jsonText(example));
}

class IsaCommand final : public Command {
public:
  void declare(OptionList &options) override {
    options.text("MNEMONIC", "MNEMONIC", "One instruction to show in full, with an example",
                 mnemonic_);
  }

  Verdict execute(Console &console) override {
    const llvm::ArrayRef<OpcodeInfo> chosen =
        mnemonic_.empty() ? allOpcodes() : instructionNamed(mnemonic_);
    const InstructionExamples examples(instructionExamplesFolder());
    if (console.json) {
      llvm::json::OStream json(console.out);
      json.array([&] {
        for (const OpcodeInfo &info : chosen)
          json.object([&] { writeJsonInstruction(json, info, examples.textOf(info)); });
      });
      console.out << '\n';
    } else if (mnemonic_.empty()) {
      printInstructionList(console.out);
    } else {
      printInstructionEntry(console.out, chosen.front(), examples.textOf(chosen.front()));
    }
    return Verdict::Ok;
  }

private:
  std::string mnemonic_;
};

} // namespace

std::unique_ptr<Command> makeIsaCommand() { return std::make_unique<IsaCommand>(); }

} // namespace ptovm
