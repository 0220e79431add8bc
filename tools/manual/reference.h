// The instruction reference, worded once from the table for the terminal, JSON and the manual.
#pragma once

#include "tools/manual/reference_rules.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

namespace ptovm {

struct ReferenceEntry {
  explicit ReferenceEntry(const OpcodeInfo &info);

  std::vector<std::string> syntax;   ///< One line for each form.
  std::vector<std::string> operands; ///< Such as `a, b: tile, read`.
  std::string pipe;
  std::vector<std::string> profiles;
  /// Labels and their texts, in the order in which they are shown.
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<ReferenceRule> rules;
};

/// The opening of each instruction's golden test.
class InstructionExamples {
public:
  /// Looks for `FAMILY/MNEMONIC.pto` in the folder.
  explicit InstructionExamples(const std::string &folder);

  /// Empty if the instruction has no file.
  std::string pathOf(const OpcodeInfo &info) const;
  /// The file up to the first paragraph that ends in a check, or all of it.
  std::string textOf(const OpcodeInfo &info) const;

private:
  llvm::StringMap<std::string> paths_;
};

/// docs/instructions.md.
void writeInstructionsPage(llvm::raw_ostream &out, const InstructionExamples &examples);

} // namespace ptovm
