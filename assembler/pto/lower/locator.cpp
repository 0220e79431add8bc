#include "assembler/pto/lower/locator.h"

#include "assembler/builder/finishing.h"
#include "isa/support/format.h"

#include <algorithm>
#include <map>

namespace ptovm::ir {

Locator::Locator(llvm::StringRef text, llvm::StringRef path, ModuleBuilder &builder)
    : text_(text), builder_(builder),
      file_(builder.addFile(path.str(), text.str(), Language::PtoIr)) {
  for (size_t end = text.find('\n'); end != llvm::StringRef::npos; end = text.find('\n', end + 1))
    lineStarts_.push_back(end + 1);
}

LocationId Locator::locate(llvm::StringRef place, std::string origin) {
  if (const auto found = known_.find(place.begin()); found != known_.end())
    return found->second;
  const bool isInText = std::greater_equal()(place.begin(), text_.begin()) &&
                        std::less_equal()(place.begin(), text_.end());
  const size_t offset = isInText ? static_cast<size_t>(place.begin() - text_.begin()) : 0;
  const auto nextLine = std::ranges::upper_bound(lineStarts_, offset);
  const size_t start = *std::prev(nextLine);
  // A whole file may stand on one line, and each of its ops would get a copy.
  constexpr size_t longestLine = 4096;
  const llvm::StringRef line = text_.substr(start, longestLine).split('\n').first;
  return known_[place.begin()] =
             builder_.addLocation({.file = file_,
                                   .line = static_cast<uint32_t>(nextLine - lineStarts_.begin()),
                                   .column = static_cast<uint32_t>(offset - start + 1),
                                   .length = static_cast<uint32_t>(place.split('\n').first.size()),
                                   .lineText = line.str(),
                                   .origin = std::move(origin)});
}

void Locator::report(const Error &error) {
  builder_.error(locate(error.place), error.message, error.help);
}

void Locator::warn(llvm::StringRef place, std::string message, std::string help) {
  Diagnostic notice(Code::Assembly, std::move(message));
  notice.severity = Severity::Warning;
  builder_.report(notice.at(locate(place)).withHelp(std::move(help)));
}

void Locator::refuse(llvm::StringRef place, llvm::StringRef what, std::string help) {
  if (refusals_.size() == maxReportedErrors)
    return;
  const LocationId location = locate(place);
  Diagnostic warning(Code::VendorRefuses, formatText("the vendor's assembler refuses {}", what));
  refusals_.insert({location, warning.at(location).withHelp(std::move(help))});
}

void Locator::addRefusalsTo(Assembly &assembly) {
  if (refusals_.empty() || assembly.diagnostics.size() >= maxReportedErrors)
    return;
  const SourceMap &sources = assembly.module.sources;
  const auto lineOf = [&](const Diagnostic &each) {
    return each.sites.empty() ? 0 : sources.locations[each.sites[0].location].line;
  };
  std::map<uint32_t, Diagnostic> byLine;
  for (auto &[location, warning] : refusals_)
    byLine.emplace(sources.locations[location].line, std::move(warning));
  for (const Diagnostic &earlier : assembly.diagnostics)
    if (earlier.isError())
      byLine.erase(lineOf(earlier));
  std::erase_if(assembly.diagnostics, [&](const Diagnostic &earlier) {
    return earlier.code == Code::VendorRefuses && byLine.contains(lineOf(earlier));
  });
  for (auto &[line, warning] : byLine)
    assembly.diagnostics.push_back(std::move(warning));
  putInSourceOrder(assembly.diagnostics, sources);
}

} // namespace ptovm::ir
