#include "tools/manual/reference.h"

#include "interp/io/files.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

struct OperandWording {
  llvm::StringRef pattern; ///< With `{}` for the operand's name.
  llvm::StringRef meaning;
};

OperandWording wordingOfKind(OperandKind kind) {
  switch (kind) {
  case OperandKind::Out:
    return {"%{}", "register, written"};
  case OperandKind::Int:
    return {"{}", "integer register or constant"};
  case OperandKind::Num:
    return {"{}", "register or constant"};
  case OperandKind::Label:
    return {"{}", "label"};
  case OperandKind::Text:
    return {"\"{}\"", "string"};
  case OperandKind::Pipe:
    return {"{}", "pipe"};
  case OperandKind::Event:
    return {"%{}", "event"};
  case OperandKind::Fifo:
    return {"%{}", "FIFO"};
  case OperandKind::None:
    return {"none", ""};
  case OperandKind::Gm:
    return {"{}", "GM tensor, slice or element"};
  case OperandKind::Word:
    return {"{}", "GM element"};
  case OperandKind::View:
    return {"%{}", "view"};
  case OperandKind::Dst:
    return {"%{}", "tile, written"};
  case OperandKind::Src:
    return {"%{}", "tile, read"};
  case OperandKind::Upd:
    return {"%{}", "tile, read and written"};
  case OperandKind::Tmp:
    return {"%{}", "scratch tile"};
  case OperandKind::Tile:
    return {"%{}", "tile"};
  case OperandKind::Cell:
    return {"%{}[row, col]", "tile element"};
  case OperandKind::List:
    break;
  }
  return {"{}", "list, as in [1, 2]"};
}

std::string spellAlternatives(llvm::StringRef words) { return replaceEvery(words, " ", "|"); }

std::string spellSuffixes(const Signature &signature) {
  std::string text;
  for (const AttributeSpec &spec : signature.attributes) {
    const AttributeInfo &info = infoOf(spec.attribute);
    if (info.style == AttributeStyle::Switch)
      text += formatText(spec.required ? ".{}" : "[.{}]", info.key);
    else if (info.style == AttributeStyle::Suffix)
      text += formatText(spec.required ? ".<{}>" : "[.<{}>]", info.words == elementTypeWords
                                                                  ? info.key.str()
                                                                  : spellAlternatives(info.words));
  }
  return text;
}

/// Empty for a suffix, and for `wait=` and `record=`, which every pipe instruction takes.
std::string spellOption(const AttributeInfo &info) {
  switch (info.style) {
  case AttributeStyle::Choice:
    return formatText("{}={}", info.key, spellAlternatives(info.words));
  case AttributeStyle::Value:
    return formatText("{}=VALUE", info.key);
  case AttributeStyle::List:
    return formatText("{}=[...]", info.key);
  default:
    return "";
  }
}

std::string spellForm(const OpcodeInfo &info, const OperandForm &form) {
  const Signature &signature = signatureOf(info.opcode);
  std::string text = info.mnemonic.str() + spellSuffixes(signature);
  bool isFirst = true;
  const auto append = [&](const std::string &item, bool optional) {
    if (optional)
      text += formatText(isFirst ? " [{}]" : "[, {}]", item);
    else
      text += (isFirst ? " " : ", ") + item;
    isFirst = false;
  };
  for (const OperandSpec &operand : form.operands) {
    const llvm::StringRef pattern = wordingOfKind(operand.kind).pattern;
    const std::string item = replaceEvery(pattern, "{}", operand.name);
    append(operand.repeated ? item + "..." : item, operand.optional || operand.repeated);
  }
  for (const AttributeSpec &spec : signature.attributes)
    if (const std::string option = spellOption(infoOf(spec.attribute)); !option.empty())
      append(option, !spec.required);
  return text;
}

std::vector<std::string> describeOperandKinds(const Signature &signature) {
  llvm::MapVector<llvm::StringRef, std::vector<llvm::StringRef>> namesByMeaning;
  for (const OperandForm &form : signature.forms)
    for (const OperandSpec &operand : form.operands)
      if (operand.kind != OperandKind::None) {
        auto &names = namesByMeaning[wordingOfKind(operand.kind).meaning];
        if (!llvm::is_contained(names, operand.name))
          names.push_back(operand.name);
      }
  std::vector<std::string> lines;
  for (const auto &[meaning, names] : namesByMeaning)
    lines.push_back(formatText("{}: {}", llvm::join(names, ", "), meaning));
  return lines;
}

std::string exampleFileStem(const OpcodeInfo &info) {
  return replaceEvery(info.mnemonic, ".", "_");
}

/// If one of a test's runs has no options, the example needs none of them.
std::string withoutFurtherRuns(llvm::StringRef test) {
  if (!test.contains(";; run:\n"))
    return test.str();
  std::vector<llvm::StringRef> kept;
  for (const llvm::StringRef line : llvm::split(test, '\n'))
    if (!line.starts_with(";; run:") && !line.starts_with(";; explore:"))
      kept.push_back(line);
  return llvm::join(kept, "\n");
}

void writeReferenceIndex(llvm::raw_ostream &out) {
  out << "| Family | Instructions |\n|---|---|";
  llvm::StringRef family;
  for (const OpcodeInfo &info : allOpcodes()) {
    if (info.family != family)
      out << (family.empty() ? "" : " |") << "\n| " << info.family << " |";
    family = info.family;
    out << formatText(" [{}](#{})", info.mnemonic, replaceEvery(info.mnemonic, ".", ""));
  }
  out << " |\n";
}

std::string escapeMarkdown(llvm::StringRef text) {
  std::string escaped;
  for (const char c : text) {
    if (llvm::StringRef("\\*<`").contains(c))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

} // namespace

ReferenceEntry::ReferenceEntry(const OpcodeInfo &info)
    : operands(describeOperandKinds(signatureOf(info.opcode))),
      pipe(info.pipe ? nameOf(*info.pipe) : "chosen by the operands' buffers") {
  for (const OperandForm &form : signatureOf(info.opcode).forms)
    syntax.push_back(spellForm(info, form));
  for (const Profile &profile : allProfiles())
    if (info.availableOn(profile))
      profiles.push_back(profile.name.str());

  if (!operands.empty())
    facts.emplace_back("Operands", llvm::join(operands, "; "));
  facts.emplace_back("Pipe", pipe);
  if (info.a2a3Types == info.a5Types && !info.a5Types.empty()) {
    facts.emplace_back("Types", info.a5Types.str());
  } else {
    if (!info.a2a3Types.empty())
      facts.emplace_back("Types on a2a3", info.a2a3Types.str());
    if (!info.a5Types.empty())
      facts.emplace_back("Types on a5", info.a5Types.str());
  }
  facts.emplace_back("Profiles",
                     profiles.size() == allProfiles().size() ? "all" : llvm::join(profiles, " "));
  rules = referenceRulesOf(info.opcode);
}

InstructionExamples::InstructionExamples(const std::string &folder) {
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    if (llvm::sys::path::extension(entry->path()) == ".pto") {
      // Should two folders use one name, the choice must not depend on the file system.
      std::string &path = paths_[llvm::sys::path::stem(entry->path())];
      path = std::max(path, entry->path());
    }
}

std::string InstructionExamples::pathOf(const OpcodeInfo &info) const {
  return paths_.lookup(exampleFileStem(info));
}

std::string InstructionExamples::textOf(const OpcodeInfo &info) const {
  const std::string path = pathOf(info);
  if (path.empty())
    return "";
  std::string whole = readFile(path, 0)->getBuffer().rtrim().str() + "\n";
  // The output is that of the whole file, and a part of it would not match.
  if (llvm::StringRef(whole).contains(";; output:"))
    return whole;
  whole = llvm::StringRef(withoutFurtherRuns(whole)).rtrim().str() + "\n";
  for (size_t gap = whole.find("\n\n"); gap != std::string::npos;
       gap = whole.find("\n\n", gap + 1)) {
    const llvm::StringRef opening = llvm::StringRef(whole).take_front(gap);
    if (opening.rsplit('\n').second.ltrim().starts_with(".expect"))
      return opening.str() + "\n";
  }
  return whole;
}

void writeInstructionsPage(llvm::raw_ostream &out, const InstructionExamples &examples) {
  out << "# Instructions\n\n"
         "<!-- Generated from isa/table and tests/golden/isa by "
         "`cmake --build build --target ptovm_docs`. -->\n\n"
         "`ptovm isa MNEMONIC` prints the same entries. In the syntax, `[ ]` marks what may be "
         "left "
         "out and\n`<a|b>` a choice of suffix. Every instruction that is queued on a pipe also "
         "takes `wait=%event` and\n`record=%event`. Kirin takes the types of both a2a3 and a5 that "
         "it can store, and the other profiles take a2a3's. "
         "Each example is a whole program.\n\n";
  writeReferenceIndex(out);
  llvm::StringRef family;
  for (const OpcodeInfo &info : allOpcodes()) {
    if (info.family != family)
      out << "\n## " << info.family << '\n';
    family = info.family;
    const ReferenceEntry entry(info);
    out << formatText("\n### {}\n\n{}\n\n```asm\n{}\n```\n\n", info.mnemonic,
                      escapeMarkdown(info.summary), llvm::join(entry.syntax, "\n"));
    for (const auto &[label, text] : entry.facts)
      out << "- " << label << ": " << text << '\n';
    if (!entry.rules.empty())
      out << "- Device rules:\n";
    for (const ReferenceRule &rule : entry.rules)
      out << "  - " << escapeMarkdown(rule.str()) << '\n';
    if (const std::string example = examples.textOf(info); !example.empty())
      out << "\n```pto\n" << example << "```\n";
  }
}

} // namespace ptovm
