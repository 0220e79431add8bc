#include "assembler/text/other_language.h"

#include "assembler/builder/mnemonic.h"
#include "assembler/builder/vendor_names.h"
#include "assembler/text/lexer.h"
#include "assembler/text/source_line.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <utility>

namespace ptovm {
namespace {

enum class LineKind : uint8_t {
  Statement, ///< A directive, or an instruction with a list of operands.
  Doubtful,  ///< It could be a statement with a mistake.
  Comment,   ///< Of another language, which people also write into assembly.
  Foreign,
};

bool isOperandList(llvm::StringRef text) {
  if (text.starts_with("=") || text.starts_with("(") || text.starts_with(",") ||
      text.ends_with(",") || text.ends_with(":") || text.ends_with("{"))
    return false;
  try {
    bool followsWord = false;
    for (Cursor cursor(text); !cursor.atEnd();) {
      const bool isOption = cursor.atOption();
      const bool isWord = cursor.next().kind != Token::Kind::Punctuation;
      if (std::exchange(followsWord, isWord) && isWord && !isOption)
        return false;
    }
    return true;
  } catch (const SyntaxError &) {
    return false;
  }
}

LineKind kindOfLine(const SourceLine &line) {
  if (line.directive != Directive::Instruction)
    return LineKind::Statement;
  llvm::StringRef operands = trimSpace(line.code);
  if (operands.starts_with("#"))
    return LineKind::Comment;
  // `name: value` is a key, but `AscendC::SetFlag` is not.
  const bool hasKey = !takeLabel(operands).empty() && !operands.consume_front(":");
  if (operands.empty())
    return LineKind::Doubtful;
  const llvm::StringRef head = takeHead(operands);
  if (head.empty() || llvm::isDigit(head[0]))
    return LineKind::Foreign;
  if (opcodeSpelled(head))
    return isOperandList(operands)     ? LineKind::Statement
           : operands.starts_with("(") ? LineKind::Foreign
                                       : LineKind::Doubtful;
  const bool endsAsInC = trimSpace(line.source.substr(line.code.size()).split("//").first) == ";";
  const bool mayBeMeant =
      (isOperandList(operands) && !endsAsInC) || !hintForVendorOperation(head).empty();
  return mayBeMeant && !hasKey ? LineKind::Doubtful : LineKind::Foreign;
}

/// C's block comments and Markdown's fenced code, which say nothing of the file around them.
class Asides {
public:
  /// Whether the next line belongs to one.
  bool take(llvm::StringRef line) {
    line = trimSpace(line);
    if (end_.empty())
      end_ = line.consume_front("/*") ? "*/" : line.consume_front("```") ? "```" : "";
    const bool belongs = !end_.empty();
    if (line.contains(end_))
      end_ = {};
    return belongs;
  }

private:
  llvm::StringRef end_;
};

/// Whether a foreign line comes before any statement, and such lines far outweigh the others.
bool isOtherLanguage(llvm::StringRef text) {
  constexpr size_t enoughOfAKind = 500;
  llvm::BumpPtrAllocator arena;
  llvm::StringSaver saver(arena);
  std::array<size_t, 4> counts{};
  const auto &[statements, doubtful, comments, foreign] = counts;
  Asides asides;
  uint32_t number = 0;
  while (const std::optional<SourceLine> line = takeLine(text, number, saver)) {
    const LineKind kind = asides.take(line->source) ? LineKind::Comment : kindOfLine(*line);
    if (kind == LineKind::Statement && foreign == 0)
      return false;
    if (++counts[indexOf(kind)] == enoughOfAKind && kind != LineKind::Comment)
      break;
  }
  // One bad line is best served by its own error.
  return foreign + comments > 1 && 2 * foreign > 4 * statements + doubtful;
}

} // namespace

void foldErrorsOfOtherLanguage(Assembly &assembly) {
  if (assembly.ok() || !isOtherLanguage(assembly.module.sources.files.front().text))
    return;
  Diagnostic error = *std::ranges::find_if(assembly.diagnostics, &Diagnostic::isError);
  error.help = formatText("read as assembly, it first fails here: {}", error.message);
  error.message =
      "this file seems to be in another language: it is neither ptovm assembly nor PTO IR";
  assembly.diagnostics = {std::move(error)};
}

} // namespace ptovm
