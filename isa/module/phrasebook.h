// The pieces of a finding's help that are written in the program's own language.
#pragma once

#include "isa/module/spelling.h"

namespace ptovm {

class Phrasebook {
public:
  /// Without a spelling it gives each step in words, and each instruction by its mnemonic.
  Phrasebook(const Module &module, const Spelling *spelling)
      : module_(module), spelling_(spelling) {}

  bool canSpell(const SyncStep &step) const;
  bool canName(Opcode opcode) const { return !spelling_ || spelling_->nameOf(opcode, module_); }
  bool hasModifiers() const { return !spelling_ || spelling_->hasModifiers(); }

  FlagOwner ownerOfFlag(CodeIndex flag) const {
    return spelling_ ? spelling_->ownerOfFlag(flag, module_) : FlagOwner::None;
  }

  /// Its statements in backquotes, joined by "and". A step that cannot be spelled is described.
  std::string quote(const SyncStep &step) const;
  /// The language's word for it, or else its mnemonic.
  std::string name(Opcode opcode) const;
  std::string quote(Opcode opcode) const { return "`" + name(opcode) + "`"; }
  /// For a flag between cores, the mode may choose the word.
  std::string name(Opcode opcode, uint8_t mode) const;
  /// How a FIFO's calls pair up, if the flag is part of one. No lone flag should be advised then.
  std::optional<std::string> fifoRuleFor(CodeIndex flag) const;
  /// As the source has it, which may be a call that holds more than this instruction.
  std::string name(CodeIndex instruction) const;
  /// `line 7`, or `kit.h:7` outside the main file.
  std::string line(LocationId location) const;

  /// Messages are written in the words of assembly. Whoever shows one passes it through here, once.
  std::string reword(llvm::StringRef text) const;
  void reword(Diagnostic &finding) const;
  void reword(Diagnostics &findings) const;

private:
  std::string describe(const SyncStep &step) const;

  const Module &module_;
  const Spelling *spelling_;
};

} // namespace ptovm
