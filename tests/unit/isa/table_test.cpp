#include "isa/table/opcode.h"

#include <doctest/doctest.h>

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

} // namespace ptovm
