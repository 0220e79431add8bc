#include "tools/manual/reference_json.h"

#include "isa/support/json.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::vector<std::string> typeNamesOf(TypeSet set) {
  const std::string names = set.str();
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(names, words);
  return {words.begin(), words.end()};
}

} // namespace

void writeReferenceJson(llvm::raw_ostream &out, llvm::ArrayRef<OpcodeInfo> instructions,
                        const InstructionExamples &examples) {
  Json list = Json::array();
  for (const OpcodeInfo &info : instructions) {
    const ReferenceEntry entry(info);
    Json &object = list.emplace_back();
    object["mnemonic"] = info.mnemonic.str();
    object["opcode"] = indexOf(info.opcode);
    object["family"] = info.family.str();
    object["summary"] = info.summary.str();
    object["syntax"] = entry.syntax;
    object["operands"] = entry.operands;
    object["pipe"] = info.pipe ? entry.pipe : "routed";
    object["types"]["a2a3"] = typeNamesOf(info.a2a3Types);
    object["types"]["a5"] = typeNamesOf(info.a5Types);
    object["profiles"] = entry.profiles;
    object["rules"] = Json::array();
    for (const ReferenceRule &rule : entry.rules) {
      Json &shown = object["rules"].emplace_back();
      shown["profiles"] = rule.profiles();
      shown["text"] = rule.text;
      shown["finding"] = rule.finding.empty() ? Json() : Json(rule.finding.str());
      shown["basis"] = rule.basis.str();
      shown["source"] = rule.source.str();
    }
    object["example"] = std::string(examples.textOf(info));
  }
  out << jsonText(list) << '\n';
}

} // namespace ptovm
