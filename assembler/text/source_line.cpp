#include "assembler/text/source_line.h"

#include "assembler/builder/module_builder.h"
#include "assembler/text/lexer.h"
#include "isa/support/text.h"

#include <algorithm>
#include <tuple>

namespace ptovm {
namespace {

/// In the body of a macro, a name may still hold `\a`, `\@` and `\()`.
size_t rawNameBytes(llvm::StringRef code) {
  if (code.starts_with("`"))
    return quotedBytes(code);
  llvm::StringRef rest = code;
  do
    rest = rest.drop_while(isNameCharacter);
  while (rest.consume_front("\\@") || rest.consume_front("\\()") || rest.consume_front("\\"));
  return code.size() - rest.size();
}

/// Whether `next` carries on the list that `code` leaves open.
bool continuesList(llvm::StringRef code, llvm::StringRef next) {
  code = trimSpace(code);
  next = trimSpace(next);
  if (next.empty() || next.starts_with("}"))
    return true;
  return (code.ends_with(",") || code.ends_with("{")) &&
         directiveOf(next) == Directive::Instruction;
}

} // namespace

llvm::StringRef nameOf(Directive directive) { return wordAt(directiveWords, indexOf(directive)); }

int blockDepthChange(Directive directive) {
  using enum Directive;
  if (opensCondition(directive) || directive == Macro || directive == Rept || directive == Irp)
    return 1;
  return directive == Endif || directive == Endm || directive == Endr ? -1 : 0;
}

SourceLocation SourceLine::locate(llvm::StringRef where) const {
  auto toSource = [&](const char *place, bool isEnd) {
    const auto offset =
        static_cast<size_t>(std::clamp(place, code.begin(), code.end()) - code.begin());
    size_t column = offset;
    for (const Splice &splice : splices) {
      if (offset < splice.begin || (offset == splice.begin && (!isEnd || splice.end > offset)))
        return offset == splice.begin ? splice.sourceBegin : column;
      if (offset < splice.end)
        return isEnd ? splice.sourceEnd : splice.sourceBegin;
      column = splice.sourceEnd + (offset - splice.end);
    }
    return column;
  };
  const size_t begin = std::min(toSource(where.begin(), false), source.size());
  const size_t end = std::clamp(toSource(where.end(), true), begin, source.size());
  return {.file = file,
          .line = number,
          .column = static_cast<uint32_t>(begin + 1),
          .length = static_cast<uint32_t>(end - begin),
          .lineText = source.take_front(longestKeptLine + 1).str()};
}

const Splice *SourceLine::spliceAt(llvm::StringRef where) const {
  for (const Splice &splice : splices)
    if (where.begin() >= code.begin() + splice.begin && where.end() <= code.begin() + splice.end)
      return &splice;
  return nullptr;
}

llvm::StringRef takeLabel(llvm::StringRef &code) {
  code = trimSpace(code);
  const llvm::StringRef name = code.take_front(rawNameBytes(code));
  llvm::StringRef rest = trimSpace(code.drop_front(name.size()));
  if (name.empty() || !rest.consume_front(":"))
    return {};
  code = trimSpace(rest);
  return name;
}

llvm::StringRef withoutLabels(llvm::StringRef code) {
  while (!takeLabel(code).empty()) {
  }
  return code;
}

llvm::StringRef takeHead(llvm::StringRef &code) {
  const llvm::StringRef head = code.take_while(isNameCharacter);
  code = trimSpace(code.drop_front(head.size()));
  return head;
}

Directive directiveOf(llvm::StringRef code) {
  code = withoutLabels(code);
  if (!code.starts_with("."))
    return Directive::Instruction;
  return findWordAs<Directive>(directiveWords, takeHead(code)).value_or(Directive::Instruction);
}

std::optional<SourceLine> takeLine(llvm::StringRef &text, uint32_t &number,
                                   llvm::StringSaver &saver) {
  SourceLine line;
  while (trimSpace(line.code).empty()) {
    if (text.empty())
      return std::nullopt;
    std::tie(line.source, text) = text.split('\n');
    line.code = withoutComment(line.source);
    line.number = ++number;
  }
  line.directive = directiveOf(line.code);
  const bool takesList = line.directive == Directive::Global ||
                         line.directive == Directive::Private ||
                         line.directive == Directive::Expect;
  if (!takesList || !line.code.contains('{') || line.code.contains('}'))
    return line;
  std::string joined = line.code.str();
  for (llvm::StringRef last = line.code; !text.empty() && !last.contains('}'); ++number) {
    const llvm::StringRef next = trimSpace(withoutComment(text.split('\n').first));
    if (!continuesList(last, next))
      break;
    text = text.split('\n').second;
    if (!next.empty())
      joined.append(" ").append(last = next);
  }
  line.code = saver.save(joined);
  return line;
}

} // namespace ptovm
