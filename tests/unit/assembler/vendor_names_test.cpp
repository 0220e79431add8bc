// Holds docs/vendor-names.md and the tables behind the messages to each other.
#include "assembler/builder/mnemonic.h"
#include "assembler/builder/vendor_names.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <fstream>
#include <map>
#include <ostream>
#include <set>

namespace ptovm::test {
namespace {

/// What stands in backquotes, without a class before it or operands after it.
std::set<std::string> namesInCell(llvm::StringRef cell) {
  llvm::SmallVector<llvm::StringRef> parts;
  cell.split(parts, '`');
  std::set<std::string> names;
  for (size_t index = 1; index < parts.size(); index += 2)
    names.insert(parts[index].substr(parts[index].rfind(':') + 1).split(' ').first.str());
  return names;
}

/// For each name in the page's left column, the names to the right of it.
std::map<std::string, std::set<std::string>> documentedVendorNames() {
  std::map<std::string, std::set<std::string>> names;
  std::ifstream page(sourcePath("docs/vendor-names.md"));
  for (std::string line; std::getline(page, line);) {
    llvm::StringRef row = line;
    if (row.consume_front("|"))
      for (const std::string &vendor : namesInCell(row.split('|').first))
        names[vendor].merge(namesInCell(row.split('|').second));
  }
  return names;
}

bool spellsInstruction(llvm::StringRef word) {
  return !llvm::errorToBool(findMnemonic(word).takeError());
}

} // namespace

TEST_CASE("the page on vendor names has each translation that a message gives") {
  auto documented = documentedVendorNames();
  for (const llvm::ArrayRef<VendorName> table : {vendorOperations(), vendorKeywords()})
    for (const VendorName &name : table)
      for (const llvm::StringRef ours : llvm::split(name.ours, ' '))
        CHECK_MESSAGE(documented[name.vendor.str()].contains(ours.str()), name.vendor.str());
}

TEST_CASE("each name on the page on vendor names assembles or is translated") {
  for (const auto &entry : documentedVendorNames()) {
    const std::string &name = entry.first;
    const bool isKnown = name.starts_with("--") || spellsInstruction(name) ||
                         !translateVendorOperation(name).empty() ||
                         !translateVendorKeyword(name).empty();
    CHECK_MESSAGE(isKnown, name);
  }
}

TEST_CASE("a vendor's operation is translated into instructions, registers or directives") {
  for (const VendorName &name : vendorOperations())
    for (const llvm::StringRef ours : llvm::split(name.ours, ' '))
      CHECK_MESSAGE((ours[0] == '%' || ours[0] == '.' || spellsInstruction(ours)), ours.str());
}

TEST_CASE("ptovm isa shows each instruction that a vendor's name stands for") {
  CHECK(runPtovm({"isa", "WriteGmByPassDCache"}).out == runPtovm({"isa", "stgm.bypass"}).out);
  CHECK(runPtovm({"isa", "DataCopy"}).out ==
        runPtovm({"isa", "tload"}).out + "\n" + runPtovm({"isa", "tstore"}).out);
  CHECK(mentions(runPtovm({"isa", "GetBlockIdx"}).err, "'%block'"));
}

} // namespace ptovm::test
