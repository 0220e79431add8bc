// The static constraints of instructions: types, buffers, layouts and allocated shapes. What
// depends on addresses, indices or valid regions is a finding of the run instead.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// One instruction whose operands are known to fit its form. Only its first failure is reported.
class RuleContext {
public:
  RuleContext(const Module &module, const Instruction &instruction)
      : module(module), instruction(instruction), profile(module.profile()) {}

  const Module &module;
  const Instruction &instruction;
  const Profile &profile;

  bool has(size_t position) const { return instruction.hasOperand(position); }
  bool isTile(size_t position) const;
  const TileType &tile(size_t position) const;
  const TensorRef &tensor(size_t position) const;
  /// The element type of a tile or GM operand.
  ElementType typeOf(size_t position) const;
  /// A tile or GM operand as the user named it: `%t` or `x`.
  std::string nameOf(size_t position) const;
  llvm::StringRef mnemonic() const { return infoOf(instruction.opcode).mnemonic; }

  void fail(std::string message, std::string help = {});
  const std::optional<Diagnostic> &failure() const { return failure_; }

  /// `type` must be in the row's column for this profile.
  void requireListedType(ElementType type);
  void requireType(size_t position, TypeSet allowed);
  void requireSameType(size_t position, size_t other);
  void requireSpace(size_t position, Space space);
  /// `what` is something like "dcci.atomic". The error names the profiles that have it.
  void requireFeature(Feature feature, llvm::StringRef what);

private:
  std::optional<Diagnostic> failure_;
};

#define INSN(id, number, mnemonic, pipe, needs, rule, ...) void check##rule(RuleContext &context);
#include "isa/table/instructions.def"

/// Applies the profile's limits and the row's rule. The diagnostic has no site yet.
std::optional<Diagnostic> checkRules(const Module &module, const Instruction &instruction);

} // namespace ptovm
