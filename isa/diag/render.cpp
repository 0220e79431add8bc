#include "isa/diag/render.h"

#include "isa/support/format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/WithColor.h>

#include <algorithm>
#include <set>

namespace ptovm {
namespace {

/// LLVM colours only what it takes for a terminal; here the caller decides.
class ColouredText : public llvm::raw_string_ostream {
public:
  ColouredText(std::string &text, bool colour) : raw_string_ostream(text) { enable_colors(colour); }
  bool has_colors() const override { return colors_enabled(); }
};

/// A source line must not steer the terminal.
std::string withoutControls(std::string text) {
  std::ranges::replace_if(
      text,
      [](char c) { return (static_cast<unsigned char>(c) < ' ' && c != '\t') || c == '\x7F'; },
      ' ');
  return text;
}

size_t displayColumn(llvm::StringRef text) {
  size_t column = 0;
  for (;;) {
    const size_t tab = text.find('\t');
    const llvm::StringRef run = text.take_front(tab);
    const int width = llvm::sys::unicode::columnWidthUTF8(run);
    column += width < 0 ? run.size() : static_cast<size_t>(width);
    if (tab == llvm::StringRef::npos)
      return column;
    column = (column / 8 + 1) * 8;
    text = text.drop_front(tab + 1);
  }
}

class DiagnosticPrinter {
public:
  DiagnosticPrinter(llvm::raw_ostream &out, const SourceMap &sources)
      : out_(out), sources_(sources) {}

  void print(const Diagnostic &diagnostic) {
    std::string message = diagnostic.message;
    if (diagnostic.code != Code::Assembly && !diagnostic.isRefusedInput())
      message += formatText(" [{}{}]", infoOf(diagnostic.code).name,
                            diagnostic.expected ? ", expected" : "");
    const Kind kind = diagnostic.expected                      ? llvm::SourceMgr::DK_Note
                      : diagnostic.severity == Severity::Error ? llvm::SourceMgr::DK_Error
                                                               : llvm::SourceMgr::DK_Warning;
    if (diagnostic.sites.empty())
      printPlain(kind, message);
    for (const Site &site : diagnostic.sites) {
      const std::string caption = captionOf(site);
      if (&site == diagnostic.sites.data()) {
        printAt(site.location, kind, message);
        if (!caption.empty())
          printPlain(llvm::SourceMgr::DK_Note, caption);
      } else {
        printAt(site.location, llvm::SourceMgr::DK_Note, caption.empty() ? "see here" : caption);
      }
      printChain(site.location);
    }
    if (diagnostic.count > 1)
      printPlain(llvm::SourceMgr::DK_Note, formatText("this happened {} times", diagnostic.count));
    if (!diagnostic.help.empty()) {
      llvm::WithColor(out_, llvm::raw_ostream::CYAN, true) << "help: ";
      out_ << diagnostic.help << '\n';
    }
    if (!diagnostic.reproduce.empty())
      printPlain(llvm::SourceMgr::DK_Note,
                 "found under another schedule; to reproduce: " + diagnostic.reproduce);
  }

  void printConsequences(const Diagnostic &cause, const Diagnostics &all) {
    llvm::MapVector<llvm::StringRef, std::vector<const Diagnostic *>> byCode;
    for (const Diagnostic &finding : all)
      if (finding.follows == cause.explains && isFolded(finding, all) &&
          &all[*causeOf(finding, all)] == &cause)
        byCode[infoOf(finding.code).name].push_back(&finding);
    for (const auto &[code, findings] : byCode)
      printPlain(llvm::SourceMgr::DK_Note,
                 formatText("that also cures {}{} [{}]", countOf(findings.size(), "finding"),
                            listLines(findings), code));
  }

private:
  using Kind = llvm::SourceMgr::DiagKind;

  /// Such as " at lines 4, 9": where the findings are in the user's own file.
  std::string listLines(llvm::ArrayRef<const Diagnostic *> findings) const {
    constexpr size_t mostListed = 8;
    std::set<uint32_t> lines;
    for (const Diagnostic *finding : findings)
      if (!finding->sites.empty())
        lines.insert(sources_.locations[sources_.outermost(finding->sites[0].location)].line);
    std::vector<std::string> listed;
    for (const uint32_t line : lines)
      if (listed.size() <= mostListed)
        listed.push_back(listed.size() < mostListed ? std::to_string(line) : "...");
    if (listed.empty())
      return {};
    return formatText(" at line{} {}", listed.size() == 1 ? "" : "s", llvm::join(listed, ", "));
  }

  static std::string captionOf(const Site &site) {
    if (!site.actor)
      return site.label;
    const Actor &actor = *site.actor;
    const std::string who = formatText("rank {}, {}{}{}", indexOf(actor.rank), actor.core,
                                       actor.pipe.empty() ? "" : ", pipe ", actor.pipe);
    return site.label.empty() ? "on " + who : formatText("{} ({})", site.label, who);
  }

  void printPlain(Kind kind, llvm::StringRef message) {
    llvm::SMDiagnostic("", kind, message).print(nullptr, out_);
  }

  void printAt(LocationId id, Kind kind, llvm::StringRef message) {
    const SourceLocation &location = sources_.locations[id];
    const std::string line = withoutControls(location.lineText);
    const size_t begin = std::min<size_t>(std::max(location.column, 1U) - 1, line.size());
    const size_t end = std::min(begin + location.length, line.size());
    const std::pair<unsigned, unsigned> range(begin, end);
    llvm::SMDiagnostic(manager_, {}, sources_.files[location.file].path,
                       static_cast<int>(location.line), line.empty() ? -1 : static_cast<int>(begin),
                       kind, message, line, range)
        .print(nullptr, out_);
    // LLVM leaves the caret out when the line is not ASCII.
    if (std::ranges::any_of(line, [](char c) { return (c & 0x80) != 0; })) {
      const size_t first = displayColumn(llvm::StringRef(line).take_front(begin));
      const size_t last = displayColumn(llvm::StringRef(line).take_front(end));
      llvm::WithColor(out_, llvm::raw_ostream::GREEN, true)
          << std::string(first, ' ') << '^' << std::string(last > first ? last - first - 1 : 0, '~')
          << '\n';
    }
    if (!location.origin.empty())
      printPlain(llvm::SourceMgr::DK_Note, "from " + withoutControls(location.origin));
  }

  void printChain(LocationId id) {
    constexpr size_t shownAtEachEnd = 4;
    std::vector<const SourceLocation *> chain;
    for (; sources_.locations[id].parent; id = *sources_.locations[id].parent)
      chain.push_back(&sources_.locations[id]);
    for (size_t level = 0; level < chain.size(); ++level) {
      if (level == shownAtEachEnd && chain.size() > 2 * shownAtEachEnd + 1) {
        level = chain.size() - shownAtEachEnd;
        printPlain(llvm::SourceMgr::DK_Note,
                   formatText("{} more levels are not shown", level - shownAtEachEnd));
      }
      const SourceLocation &inner = *chain[level];
      printAt(*inner.parent, llvm::SourceMgr::DK_Note,
              inner.macro.empty() ? "included from here"
              : sources_.files[inner.file].language == Language::Cxx
                  ? formatText("in '{}', called from here", inner.macro)
                  : formatText("in macro '{}', used here", inner.macro));
    }
  }

  llvm::raw_ostream &out_;
  const SourceMap &sources_;
  llvm::SourceMgr manager_;
};

} // namespace

void render(llvm::raw_ostream &out, const Diagnostic &diagnostic, const SourceMap &sources,
            bool colour) {
  std::string text;
  ColouredText stream(text, colour);
  DiagnosticPrinter(stream, sources).print(diagnostic);
  out << text;
}

std::string renderToString(const Diagnostics &diagnostics, const SourceMap &sources, bool colour) {
  std::string text;
  ColouredText stream(text, colour);
  DiagnosticPrinter printer(stream, sources);
  for (const Diagnostic &diagnostic : diagnostics) {
    if (isFolded(diagnostic, diagnostics))
      continue;
    printer.print(diagnostic);
    if (diagnostic.explains)
      printer.printConsequences(diagnostic, diagnostics);
  }
  return text;
}

} // namespace ptovm
