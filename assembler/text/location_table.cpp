#include "assembler/text/location_table.h"

#include "isa/module/version1.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace ptovm {
namespace {

void parseEntryNumber(OperandParser &parser, size_t expected) {
  const Token first = parser.peek();
  if (parser.parseInteger() != static_cast<int64_t>(expected))
    throw SyntaxError{parser.since(first),
                      formatText("entries are numbered in order, so this one is {}", expected)};
}

uint32_t parseNumberBelow(OperandParser &parser, llvm::StringRef what, size_t end) {
  return static_cast<uint32_t>(parser.parseInteger(what, 0, static_cast<int64_t>(end) - 1));
}

} // namespace

void LocationTable::parseFile(OperandParser &parser) {
  parseEntryNumber(parser, table_.files.size());
  SourceFile &file = table_.files.emplace_back();
  parser.expect(",");
  file.path = parser.parseText();
  parser.parseOptions(".file", "language", [&](llvm::StringRef) {
    file.language = parser.parseWord<Language>(languageWords, "language");
  });
}

void LocationTable::parseLocation(OperandParser &parser) {
  const size_t number = table_.locations.size();
  parseEntryNumber(parser, number);
  SourceLocation &location = table_.locations.emplace_back();
  parser.expect(",");
  location.file = FileId{parseNumberBelow(parser, "the number of the .file", table_.files.size())};
  for (uint32_t *field : {&location.line, &location.column, &location.length}) {
    parser.expect(",");
    *field = parseNumberBelow(parser, "a line, column or length", size_t{1} << 32);
  }
  parser.expect(",");
  location.lineText = parser.parseText();
  parser.parseOptions(".loc", "parent macro origin", [&](llvm::StringRef key) {
    if (key == "parent")
      location.parent = LocationId{parseNumberBelow(parser, "parent=", number)};
    else
      (key == "macro" ? location.macro : location.origin) = parser.parseText();
  });
}

void LocationTable::takeReference(Statement &statement) {
  const auto [before, digits] = statement.operands.rsplit('#');
  if (uint32_t number = 0; !digits.getAsInteger(10, number) && number < table_.locations.size()) {
    references_[statement.location] = LocationId{number};
    statement.operands = trimSpace(before);
  }
}

void LocationTable::applyTo(Module &module) const {
  if (references_.empty())
    return;
  const SourceMap own = std::exchange(module.sources, table_);
  std::map<LocationId, LocationId> moved = references_;
  std::map<FileId, FileId> movedFiles;
  auto move = [&](LocationId &id) {
    std::vector<LocationId> chain;
    for (std::optional link = id; link && !moved.contains(*link);
         link = own.locations[*link].parent)
      chain.push_back(*link);
    for (LocationId link : llvm::reverse(chain)) {
      SourceLocation location = own.locations[link];
      if (!movedFiles.contains(location.file))
        movedFiles[location.file] = module.sources.files.add(own.files[location.file]);
      location.file = movedFiles[location.file];
      if (location.parent)
        location.parent = moved[*location.parent];
      moved[link] = module.sources.locations.add(std::move(location));
    }
    id = moved[id];
  };
  auto moveAll = [&](auto &...tables) {
    (llvm::for_each(tables, [&](auto &entry) { move(entry.location); }), ...);
  };
  moveAll(module.globals, module.tiles, module.events, module.fifos, module.privates, module.code,
          module.kernels, module.expectations, module.expectedFindings);
  if (isDisassemblyOfVersion1(module))
    upgradeFromVersion1(module);
}

} // namespace ptovm
