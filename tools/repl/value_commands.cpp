// The commands that show values, and where they came from.
#include "assembler/text/lexer.h"
#include "interp/debug/provenance.h"
#include "interp/debug/wording.h"
#include "interp/state/fault.h"
#include "isa/support/text.h"
#include "tools/repl/commands.h"
#include "tools/repl/query.h"
#include "tools/repl/source_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

constexpr int64_t mostPrintedElements = 4096;
constexpr size_t mostPrintedDivergences = 32;

std::string spellValue(Scalar value, bool hex) {
  if (!hex)
    return toString(value);
  const unsigned unused = 64 - bitsOf(value.type);
  return "0x" + llvm::utohexstr(value.bits << unused >> unused, true);
}

/// A row or a column goes on one line.
std::string spellWindow(const Machine &machine, const Window &window, bool hex) {
  if (window.extent() == Extent{1, 1})
    return spellValue(readElement(machine, window, 0, 0), hex);
  if (window.cols.count == 1)
    return spellWindow(machine, window.transposed(), hex);
  std::vector<std::string> rows;
  for (int64_t row = 0; row < window.rows.count; ++row) {
    std::vector<std::string> values;
    values.reserve(static_cast<size_t>(window.cols.count));
    for (int64_t col = 0; col < window.cols.count; ++col)
      values.push_back(spellValue(readElement(machine, window, row, col), hex));
    rows.push_back("{" + llvm::join(values, ", ") + "}");
  }
  return rows.size() == 1 ? rows.front() : "{\n  " + llvm::join(rows, ",\n  ") + "\n}";
}

void printDivergences(Repl &repl, const Window &window, bool hex) {
  constexpr std::array<llvm::StringLiteral, 5> holders{
      "{} = {} in a dirty line of {}'s cache", "{} = {} in a stale line of {}'s cache",
      "{} = {} in a write-back posted by {}", "{} = {} in a write posted by {}",
      "{} += {} in an add posted by {}"};
  const Machine &machine = repl.machine();
  const std::vector<Divergence> divergences = findDivergences(machine, window);
  for (const Divergence &found : llvm::ArrayRef(divergences).take_front(mostPrintedDivergences))
    repl.out() << "  "
               << formatText(holders[indexOf(found.holder)],
                             describeElements(machine, found.address, 1),
                             spellValue(found.value, hex), describeCore(machine, found.core))
               << '\n';
  if (divergences.size() > mostPrintedDivergences)
    repl.out() << "  and " << divergences.size() - mostPrintedDivergences << " more\n";
}

bool mayWriteWindow(const Work &work, const Window &window) {
  for (size_t position = 0; position < work.operands.size(); ++position) {
    const OperandKind kind = work.instruction->operandForm().at(position).kind;
    const auto *tensor = std::get_if<TensorValue>(&work.operands[position]);
    const auto *tile = std::get_if<TileValue>(&work.operands[position]);
    if (tensor && position == 0 && Buffer(tensor->address) == window.buffer)
      return true;
    if (tile && tile->buffer() == window.buffer && kind != OperandKind::Src &&
        llvm::any_of(window.regions(),
                     [&](const Region &r) { return r.bounds().overlaps(tile->span()); }))
      return true;
  }
  return false;
}

/// Since work stays queued by default, an old value would otherwise be a puzzle.
void printQueuedWriters(Repl &repl, const Window &window) {
  const Machine &machine = repl.machine();
  size_t count = 0;
  for (CoreId id : IdRange(machine.coreCount()))
    for (const std::vector<PipeOp> &queue : machine.core(id).queues)
      for (const PipeOp &op : queue)
        count += op.work && !op.isPass() && mayWriteWindow(*op.work, window) ? 1U : 0U;
  if (count != 0)
    repl.out() << "  " << countOf(count, "queued instruction")
               << " may still write it; see `pipes`\n";
}

void printWindow(Repl &repl, const Window &whole, bool hex) {
  if (whole.extent().empty()) {
    repl.out() << "{}\n";
    return;
  }
  const int64_t cols = std::min(whole.cols.count, mostPrintedElements);
  const Window shown =
      whole.slice({{std::min(whole.rows.count, mostPrintedElements / cols), cols}});
  repl.out() << spellWindow(repl.machine(), shown, hex) << '\n';
  if (shown.extent() != whole.extent())
    repl.out() << formatText(
        "  these are the first {} of {} elements; name a slice for the others\n",
        shown.rows.count * cols, whole.rows.count * whole.cols.count);
  printDivergences(repl, shown, hex);
  printQueuedWriters(repl, shown);
}

void printPath(Repl &repl, llvm::ArrayRef<std::string> path) {
  for (const std::string &hop : path)
    repl.out() << "  <- " << repl.reword(hop) << '\n';
}

} // namespace

void command::print(Repl &repl, llvm::StringRef argument) {
  const bool hex = argument.consume_front("/x");
  argument = argument.ltrim();
  if (const auto aggregate = spellAggregate(repl.machine(), repl.core(), argument)) {
    repl.out() << argument << " = " << *aggregate << '\n';
    return;
  }
  const std::string operand = resolveSourceNames(repl.machine(), repl.core(), argument);
  const std::optional<Subject> subject = findSubject(repl.machine(), repl.core(), operand);
  if (const Window *window = subject ? std::get_if<Window>(&*subject) : nullptr) {
    repl.out() << argument << " = ";
    return printWindow(repl, *window, hex);
  }
  const Scalar value =
      subject ? takeReading(repl.machine(), *subject).values.front()
              : TypedExpression(repl.module(), operand).evaluate(repl.machine(), repl.core());
  repl.out() << argument << " = " << spellValue(value, hex) << '\n';
}

void command::registers(Repl &repl, llvm::StringRef) {
  const Module &module = repl.module();
  std::vector<std::string> specials;
  for (RegisterId reg : IdRange(module.registers.nextId())) {
    const std::optional<Scalar> value = readRegister(repl.machine(), {repl.core(), reg});
    if (!value)
      continue;
    const std::string text = formatText("%{} = {}", module.registers[reg], toString(*value));
    if (indexOf(reg) < specialRegisterCount)
      specials.push_back(text);
    else
      repl.out() << text << (isFloat(value->type) ? formatText(" ({})", nameOf(value->type)) : "")
                 << '\n';
  }
  repl.out() << llvm::join(specials, ", ") << '\n';
}

void command::locals(Repl &repl, llvm::StringRef) {
  const std::vector<std::string> lines = listVariables(repl.machine(), repl.core());
  repl.out() << (lines.empty() ? "no variable has a value here" : llvm::join(lines, "\n")) << '\n';
}

void command::save(Repl &repl, llvm::StringRef argument) {
  constexpr int64_t mostSavedElements = int64_t{1} << 28;
  const bool isQuoted = argument.size() > 1 && argument.consume_back("\"");
  auto [operand, path] = argument.rsplit(isQuoted ? '"' : ' ');
  operand = operand.rtrim();
  if (operand.empty() || path.empty() || path.ends_with("]"))
    throw Fault(Code::Input, "`save` needs an operand and a file", "usage: save OPERAND FILE");
  const Subject subject = requireSubject(repl.machine(), repl.core(), operand);
  const auto *window = std::get_if<Window>(&subject);
  if (!window || window->rows.count * window->cols.count > mostSavedElements)
    throw Fault(Code::Input, formatText("`save` takes up to {} elements of a tile or a tensor",
                                        mostSavedElements));
  SavedArray array = arrayOf(repl.machine(), *window);
  if (window->buffer.isGm())
    array.header =
        NpyHeader::naming(window->type, shapeOfTensor(repl.machine(), repl.core(), operand));
  if (repl.saveArray)
    repl.saveArray(path.str(), operand.ltrim('%').take_while(isNameCharacter).str(), array);
  repl.out() << formatText("saved {} of shape {} in '{}'\n", array.header.typeName(),
                           array.header.shapeText(), path);
  printQueuedWriters(repl, *window);
}

void command::why(Repl &repl, llvm::StringRef argument) {
  Subject subject = requireSubject(repl.machine(), repl.core(), argument);
  std::string name = argument.str();
  auto *window = std::get_if<Window>(&subject);
  if (window && window->extent().empty())
    throw Fault(Code::Input, formatText("'{}' has no elements", argument));
  if (window && window->extent() != Extent{1, 1}) {
    *window = window->slice({{1, 1}});
    name = "the first element of " + name;
  }
  repl.out() << name << " = " << toString(takeReading(repl.machine(), subject).values.front())
             << '\n';
  const Provenance provenance = traceProvenance(repl.debugger(), subject);
  printPath(repl, provenance.path);
  if (provenance.overwrittenValue) {
    repl.out() << "it overwrote " << toString(*provenance.overwrittenValue) << '\n';
    printPath(repl, provenance.overwritten);
  }
  if (window && !findDivergences(repl.machine(), *window).empty()) {
    repl.out() << "not in GM:\n";
    printDivergences(repl, *window, false);
  }
}

} // namespace ptovm
