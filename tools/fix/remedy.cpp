#include "tools/fix/remedy.h"

#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

llvm::StringRef mnemonicOfAdvice(llvm::StringRef statement) { return statement.split(' ').first; }

/// A statement that does all that this one does, whatever the pipes and the registers are.
std::string broaden(llvm::StringRef statement) {
  const llvm::StringRef mnemonic = mnemonicOfAdvice(statement);
  if (mnemonic == "wait_flag" || mnemonic == "pipe_barrier")
    return "pipe_barrier all";
  return mnemonic == "dcci" ? "dcci.entire" : statement.str();
}

std::string spellInPtoIr(llvm::StringRef statement) {
  const llvm::StringRef mnemonic = mnemonicOfAdvice(statement);
  llvm::SmallVector<llvm::StringRef, 3> operands;
  statement.drop_front(mnemonic.size()).trim().split(operands, ", ");
  if (mnemonic == "set_flag" || mnemonic == "wait_flag")
    return formatText("pto.{}[<PIPE_{}>, <PIPE_{}>, <EVENT_ID{}>]", mnemonic, operands[0].upper(),
                      operands[1].upper(), operands[2]);
  if (mnemonic == "pipe_barrier")
    return formatText("pto.barrier <PIPE_{}>", operands[0].upper());
  // The names of a finding's operands are those of the lowered program, so no line can be named.
  if (mnemonic.starts_with("dcci"))
    return "pto.cmo.cacheinvalid all #pto.address_space<gm>";
  if (mnemonic == "dsb.ub")
    return "pto.barrier <PIPE_ALL>";
  return "pto.fence.barrier_all #pto.fence_scope<gm>";
}

/// The lines of the main file that an instruction comes from: the use of a macro before its body.
std::vector<LineId> anchorsOf(CodeIndex instruction, const Module &module, const Draft &draft) {
  std::vector<LineId> lines;
  for (const LocationId location : module.sources.chainFrom(module.code[instruction].location))
    if (isInMainFile(module.sources, location))
      lines.insert(lines.begin(), draft.lineAt(module.sources.locations[location].line));
  return lines;
}

// A flag's set goes right before its wait. Anywhere else, a loop, a branch, an `.if` or another use
// of a macro could run one without the other.
Remedy remedyAt(size_t depth, bool broad, const Diagnostic &finding, const Module &module,
                const Draft &draft) {
  Remedy remedy;
  for (const Insertion &insertion : finding.insertions) {
    const llvm::StringRef text = insertion.text;
    if (mnemonicOfAdvice(text) == "set_flag")
      continue;
    const std::vector<LineId> anchors = anchorsOf(insertion.anchor, module, draft);
    Patch patch{anchors[std::min(depth, anchors.size() - 1)], insertion.place, {}};
    if (!broad && mnemonicOfAdvice(text) == "wait_flag")
      patch.statements.push_back("set_flag " + text.split(' ').second.str());
    patch.statements.push_back(broad ? broaden(text) : insertion.text);
    if (draft.dialect() == Dialect::PtoIr)
      for (std::string &statement : patch.statements)
        statement = spellInPtoIr(statement);
    remedy.push_back(std::move(patch));
  }
  return remedy;
}

} // namespace

bool isInMainFile(const SourceMap &sources, LocationId location) {
  return sources.locations[location].file == sources.locations[sources.outermost(location)].file;
}

std::vector<Remedy> remediesFor(const Diagnostic &finding, const Module &module, const Draft &draft,
                                bool onlyBroad) {
  size_t depths = 0;
  for (const Insertion &insertion : finding.insertions)
    depths = std::max(depths, anchorsOf(insertion.anchor, module, draft).size());

  std::vector<Remedy> remedies;
  for (const bool broad : {onlyBroad, true})
    for (size_t depth = 0; depth < depths; ++depth)
      if (Remedy remedy = remedyAt(depth, broad, finding, module, draft);
          !remedy.empty() && !llvm::is_contained(remedies, remedy))
        remedies.push_back(std::move(remedy));
  return remedies;
}

} // namespace ptovm
