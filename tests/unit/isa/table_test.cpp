#include "isa/table/opcode.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

namespace ptovm {

TEST_CASE("every row has a signature, and a number and a mnemonic of its own") {
  std::set<Opcode> numbers;
  std::set<std::string> mnemonics;
  for (const OpcodeInfo &info : allOpcodes()) {
    CAPTURE(info.mnemonic.str());
    CHECK(numbers.insert(info.opcode).second);
    CHECK(mnemonics.insert(info.mnemonic.str()).second);
    CHECK(findOpcode(info.opcode) == &info);
    CHECK_FALSE(signatureOf(info.opcode).forms.empty());
  }
}

TEST_CASE("the traits of a row agree with its operands") {
  for (const OpcodeInfo &info : allOpcodes()) {
    CAPTURE(info.mnemonic.str());
    const auto has = [&](TraitSet traits) { return info.traits.intersects(traits); };
    const Signature &signature = signatureOf(info.opcode);
    for (const OperandForm &form : signature.forms) {
      const auto count = [&](OperandKind kind) {
        return std::ranges::count(form.operands, kind, &OperandSpec::kind);
      };
      const bool jumps = has(Trait::Branch | Trait::Call);
      CHECK(count(OperandKind::Label) == (jumps ? 1 : 0));
      if (jumps)
        CHECK(form.operands.back().kind == OperandKind::Label);
      if (has(Trait::Store))
        CHECK(count(OperandKind::Gm) + count(OperandKind::Word) > 0);
      if (count(OperandKind::Word) > 0)
        CHECK(has(count(OperandKind::Out) > 0 ? Trait::Load : Trait::Store));
      if (info.instructionClass != InstructionClass::Work)
        continue;
      CHECK(has(Trait::ReadsCell | Trait::WritesCell) == (count(OperandKind::Cell) > 0));
      if (count(OperandKind::Out) > 0)
        CHECK((has(Trait::HoldsScalar) || signature.accepts(Attribute::Exhausted)));
    }
    if (has(Trait::Return))
      CHECK(has(Trait::Terminator));
    if (has(Trait::Call))
      CHECK_FALSE(has(Trait::Terminator));
  }
}

} // namespace ptovm
