#include "isa/diag/diagnostic.h"

#include <algorithm>

namespace ptovm {

llvm::ArrayRef<CodeInfo> allCodes() {
  static constexpr CodeInfo codes[] = {
#define CODE(id, number, name, severity, summary) {Code::id, name, Severity::severity, summary},
#include "isa/diag/codes.def"
#undef CODE
  };
  return codes;
}

const CodeInfo &infoOf(Code code) { return allCodes()[indexOf(code)]; }

std::optional<Code> findCode(llvm::StringRef name) {
  for (const CodeInfo &info : allCodes())
    if (info.name.equals_insensitive(name))
      return info.code;
  return std::nullopt;
}

Diagnostic::Diagnostic(Code code, std::string message)
    : code(code), severity(infoOf(code).severity), message(std::move(message)) {}

Diagnostic &Diagnostic::at(LocationId location, std::string label, std::optional<Actor> actor) {
  sites.push_back({location, std::move(label), std::move(actor)});
  return *this;
}

Diagnostic &Diagnostic::withHelp(std::string text) {
  help = std::move(text);
  return *this;
}

bool hasError(const Diagnostics &diagnostics) {
  return std::ranges::any_of(diagnostics, &Diagnostic::isError);
}

std::optional<size_t> causeOf(const Diagnostic &finding, const Diagnostics &all) {
  if (!finding.follows)
    return std::nullopt;
  const auto cause = std::ranges::find(all, finding.follows, &Diagnostic::explains);
  return cause == all.end() ? std::nullopt : std::optional<size_t>(cause - all.begin());
}

bool isFolded(const Diagnostic &finding, const Diagnostics &all) {
  const std::optional<size_t> cause = causeOf(finding, all);
  return cause && (all[*cause].isError() || !finding.isError());
}

} // namespace ptovm
