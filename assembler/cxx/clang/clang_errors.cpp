#include "assembler/cxx/clang/clang_errors.h"

#include "assembler/cxx/clang/missing_api.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/Support/Regex.h>

namespace ptovm::cxx {
namespace {

struct ClangPlace {
  llvm::StringRef path;
  uint32_t line = 0;
  uint32_t column = 1;
};

struct ClangRemark {
  ClangPlace place;
  llvm::StringRef text;
};

struct ClangError : ClangRemark {
  std::vector<ClangPlace> includers; ///< The outermost first.
  std::vector<ClangRemark> notes;
};

std::vector<ClangError> parseClangLog(llvm::StringRef log) {
  const llvm::Regex placed("^(.*):([0-9]+):([0-9]+)$");
  const llvm::Regex includer("^In file included from (.*):([0-9]+):$");
  const llvm::Regex kinds("(^|: )(fatal error|error|note): ");
  std::vector<ClangError> errors;
  std::vector<ClangPlace> includers;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<llvm::StringRef, 4> parts;
    ClangRemark remark;
    if (includer.match(line, &parts)) {
      llvm::to_integer(parts[2], remark.place.line);
      includers.push_back({parts[1], remark.place.line});
    } else if (kinds.match(line, &parts)) {
      const bool isNote = parts[2] == "note";
      const auto start = static_cast<size_t>(parts[0].data() - line.data());
      remark.text = line.drop_front(start + parts[0].size());
      if (placed.match(line.take_front(start), &parts)) {
        remark.place.path = parts[1];
        llvm::to_integer(parts[2], remark.place.line);
        llvm::to_integer(parts[3], remark.place.column);
      }
      if (!isNote)
        errors.push_back({remark, includers, {}});
      else if (!errors.empty())
        errors.back().notes.push_back(remark);
      includers.clear();
    }
  }
  return errors;
}

std::optional<LocationId> locateClangPlace(const ClangPlace &place, SourceMap &sources) {
  const std::string name = validText(sourceNameOf(place.path));
  for (const FileId file : IdRange(sources.files.nextId())) {
    if (sources.files[file].path != name)
      continue;
    llvm::StringRef rest = sources.files[file].text;
    for (uint32_t line = 1; line < place.line && !rest.empty(); ++line)
      rest = rest.split('\n').second;
    if (rest.empty())
      return std::nullopt;
    const llvm::StringRef line = rest.split('\n').first;
    const size_t word = line.substr(place.column - 1).take_while(isIdentifierCharacter).size();
    sources.locations.push_back({.file = file,
                                 .line = place.line,
                                 .column = place.column,
                                 .length = static_cast<uint32_t>(std::max<size_t>(word, 1)),
                                 .lineText = validText(line.str())});
    return static_cast<LocationId>(sources.locations.size() - 1);
  }
  return std::nullopt;
}

Diagnostic findingOf(const ClangError &error, SourceMap &sources) {
  constexpr size_t mostSites = 6;
  constexpr size_t mostReasons = 3;
  Diagnostic finding(Code::Assembly, validText(error.text.str()));
  if (error.place.path == entryOptionFile)
    finding.message.insert(0, "--entry names no kernel: ");
  else if (error.place.path == "<command line>")
    finding.message.insert(0, "in a -D option: ");
  if (const std::optional<LocationId> own = locateClangPlace(error.place, sources))
    finding.at(*own);
  std::vector<std::string> reasons;
  for (const ClangRemark &note : error.notes) {
    if (finding.sites.size() == mostSites)
      break;
    if (const std::optional<LocationId> place = locateClangPlace(note.place, sources))
      finding.at(*place, validText(note.text.str()));
    else if (note.text.starts_with("candidate") && note.text.contains(": ") &&
             reasons.size() < mostReasons && !llvm::is_contained(reasons, note.text))
      reasons.push_back(validText(note.text.str()));
  }
  for (const ClangPlace &includer : llvm::reverse(error.includers))
    if (finding.sites.empty())
      if (const std::optional<LocationId> place = locateClangPlace(includer, sources))
        finding.at(*place, "in a header that is included here");
  finding.help = llvm::join(reasons, "; ");
  if (error.text.contains("' file not found"))
    finding.help = "-I FOLDER adds a folder to search";
  return finding;
}

} // namespace

std::string sourceNameOf(llvm::StringRef path) {
  path.consume_front("./");
  return path.str();
}

Diagnostics readClangErrors(llvm::StringRef log, SourceMap &sources) {
  Diagnostics findings;
  Diagnostics missing;
  const bool usesAscendC = llvm::any_of(sources.files, [](const SourceFile &file) {
    const llvm::StringRef text = file.text;
    return text.contains("kernel_operator") || text.contains("AscendC") ||
           llvm::StringRef(file.path).ends_with(".asc");
  });
  for (const ClangError &error : parseClangLog(log)) {
    if (error.text.starts_with("too many errors emitted") ||
        (!findings.empty() && error.place.path == entryOptionFile))
      continue;
    Diagnostic &finding = findings.emplace_back(findingOf(error, sources));
    if (nameMissingApi(finding, usesAscendC) && llvm::none_of(missing, [&](const Diagnostic &seen) {
          return seen.message == finding.message;
        }))
      missing.push_back(finding);
  }
  // Most other errors only follow from those.
  return missing.empty() ? findings : missing;
}

} // namespace ptovm::cxx
