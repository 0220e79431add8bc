#include "assembler/cxx/lower/locator.h"

#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm::cxx {
namespace {

/// The name that starts the text, with its qualifiers; or else one character.
uint32_t tokenLength(llvm::StringRef text) {
  size_t length = 0;
  while (true) {
    const size_t word = text.substr(length).take_while(isIdentifierCharacter).size();
    length += word;
    if (word == 0 || !text.substr(length).starts_with("::"))
      return static_cast<uint32_t>(std::max<size_t>(length, 1));
    length += 2;
  }
}

/// Without template arguments, which can run to many lines.
std::string shortNameOf(const llvm::DISubprogram *function) {
  const llvm::StringRef name = function ? function->getName() : "";
  if (name.empty() || name.starts_with("operator()"))
    return "lambda";
  return (name.starts_with("operator") ? name : name.split('<').first).str();
}

} // namespace

llvm::StringRef Locator::File::line(uint32_t number) const {
  return number >= 1 && number <= lines.size() ? llvm::StringRef(lines[number - 1]) : "";
}

const Locator::File &Locator::fileFor(const SourceFile &source) {
  const auto [entry, isNew] = files_.try_emplace(source.path);
  if (isNew) {
    entry->second.id = builder_.addFile(source.path, source.text, Language::Cxx);
    for (const llvm::StringRef line : llvm::split(source.text, '\n'))
      entry->second.lines.push_back(line.rtrim('\r').str());
  }
  return entry->second;
}

LocationId Locator::add(const File &file, SourceLocation location) {
  const auto [entry, isNew] =
      known_.try_emplace({file.id, location.line, location.column, location.parent});
  if (isNew) {
    const llvm::StringRef text = file.line(location.line);
    location.file = file.id;
    location.length = tokenLength(text.substr(location.column - 1));
    location.lineText = text.take_front(longestKeptLine + 1);
    entry->second = builder_.addLocation(std::move(location));
  }
  return entry->second;
}

std::optional<LocationId> Locator::locate(const llvm::DILocation *place, const UserFiles &files) {
  if (!place)
    return std::nullopt;
  if (const auto known = places_.find(place); known != places_.end())
    return known->second;
  std::optional<LocationId> result = locate(place->getInlinedAt(), files);
  if (const SourceFile *source = files.find(place->getFile()); source && place->getLine() != 0)
    result = add(fileFor(*source),
                 {.line = place->getLine(),
                  .column = std::max(place->getColumn(), 1U),
                  .parent = result,
                  .macro = result ? shortNameOf(place->getScope()->getSubprogram()) : ""});
  return places_[place] = result;
}

LocationId Locator::locate(const llvm::DISubprogram *function, const UserFiles &files) {
  const File &main = fileFor(files.main());
  const SourceFile *source = function ? files.find(function->getFile()) : nullptr;
  if (!source)
    return add(main, {.line = 1, .column = 1});
  const File &file = fileFor(*source);
  const size_t at = file.line(function->getLine()).find(shortNameOf(function));
  return add(file, {.line = function->getLine(),
                    .column = at == llvm::StringRef::npos ? 1 : static_cast<uint32_t>(at + 1)});
}

void Locator::report(const Error &error, LocationId fallback, const UserFiles &files) {
  const LocationId location = locate(error.place, files).value_or(fallback);
  const SourceLocation &place = builder_.module().sources.locations[location];
  if (faultyLines_.insert({place.file, place.line, place.parent}).second)
    builder_.error(location, error.what(), error.help);
}

} // namespace ptovm::cxx
