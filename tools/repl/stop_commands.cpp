// The commands for breakpoints and watches.
#include "interp/debug/wording.h"
#include "interp/state/fault.h"
#include "isa/support/text_table.h"
#include "tools/repl/commands.h"
#include "tools/repl/places.h"
#include "tools/repl/query.h"
#include "tools/repl/source_names.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// A watch reads all its elements after every move.
constexpr int64_t mostWatchedElements = 65536;

std::function<bool(const Machine &, CoreId)> compileCondition(Repl &repl, llvm::StringRef text) {
  // What a variable's name means is known only at the breakpoint.
  if (isFromCxx(repl.module()))
    return [source = text.str()](const Machine &machine, CoreId core) {
      try {
        const TypedExpression expression(machine.module(),
                                         resolveSourceNames(machine, core, source));
        return expression.evaluate(machine, core).toDouble() != 0;
      } catch (const Fault &) {
        return true;
      }
    };
  const TypedExpression expression(repl.module(), text);
  expression.checkSyntax(repl.module());
  return [expression, names = repl.module().registers.size() + repl.module().globals.size() +
                              repl.module().tiles.size()](const Machine &machine, CoreId core) {
    // Going back can remove names that were typed.
    const Module &module = machine.module();
    if (module.registers.size() + module.globals.size() + module.tiles.size() < names)
      return false;
    try {
      return expression.evaluate(machine, core).toDouble() != 0;
    } catch (const Fault &) {
      return true; // As in gdb: `print` then says what is wrong.
    }
  };
}

} // namespace

void command::setBreakpoint(Repl &repl, llvm::StringRef argument) {
  const llvm::StringRef where = argument.take_until(llvm::isSpace);
  llvm::StringRef condition = argument.drop_front(where.size()).ltrim();
  if (!condition.empty() && (!condition.consume_front_insensitive("if") || condition.empty()))
    throw Fault(Code::Input, "expected `if` and a condition after the line or label");
  condition = condition.ltrim();

  const CodePlace place = findCodePlace(repl.module(), where);
  Breakpoint breakpoint{place.instructions, {}};
  std::string description = describePlace(repl.module(), place.location);
  if (!condition.empty()) {
    breakpoint.condition = compileCondition(repl, condition);
    description += " if " + condition.str();
  }
  const StopNumber number = repl.debugger().stopPoints().add(description, std::move(breakpoint));
  repl.out() << "breakpoint " << indexOf(number) << " set at " << description << '\n';
}

void command::watch(Repl &repl, llvm::StringRef argument) {
  const Subject subject = requireSubject(repl.machine(), repl.core(), argument);
  const auto *window = std::get_if<Window>(&subject);
  if (window && window->rows.count * window->cols.count > mostWatchedElements)
    throw Fault(Code::Input, formatText("a watch takes at most {} elements", mostWatchedElements),
                "name a slice");
  std::string description = argument.str();
  if (repl.machine().coreCount() > CoreId{1} && !(window && window->buffer.isGm()))
    description += " of " + describeCore(repl.machine(), repl.core());
  const StopNumber number = repl.debugger().stopPoints().add(description, subject);
  repl.out() << "watch " << indexOf(number) << " set on " << description << '\n';
}

void command::deleteStop(Repl &repl, llvm::StringRef argument) {
  StopPoints &points = repl.debugger().stopPoints();
  if (argument.empty()) {
    while (!points.all().empty())
      points.remove(points.all().back().number);
    return;
  }
  const uint64_t number = parsePositive(argument);
  if (number > UINT32_MAX || !points.find(static_cast<StopNumber>(number)))
    throw Fault(Code::Input, formatText("there is no breakpoint or watch {}", number),
                "`breakpoints` lists them");
  points.remove(static_cast<StopNumber>(number));
}

void command::listStops(Repl &repl, llvm::StringRef) {
  TextTable table;
  for (const StopPoint &point : repl.debugger().stopPoints().all())
    table.push_back({std::to_string(indexOf(point.number)),
                     std::holds_alternative<Breakpoint>(point.trigger) ? "break" : "watch",
                     point.description});
  repl.out() << (table.empty() ? "no breakpoints or watches\n" : alignColumns(table));
}

} // namespace ptovm
