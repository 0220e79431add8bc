// The commands that say where the cores are.
#include "interp/debug/wording.h"
#include "interp/state/fault.h"
#include "tools/repl/commands.h"
#include "tools/repl/places.h"

#include <llvm/Support/Format.h>

#include <map>

namespace ptovm {
namespace {

constexpr uint32_t listedLinesAround = 5;

/// `vector1`, `cube` for `cube0`, or `@2` for the same core of another rank.
CoreId findNamedCore(const Machine &machine, const Core &current, llvm::StringRef text) {
  const auto [name, rankText] = text.split('@');
  size_t rank = indexOf(current.rank);
  const bool rankIsGood = !text.contains('@') || !rankText.trim().getAsInteger(10, rank);
  const std::string wanted = name.empty() ? current.name() : name.trim().lower();
  for (CoreId id : IdRange(machine.coreCount()))
    if (const Core &core = machine.core(id); rankIsGood && indexOf(core.rank) == rank &&
                                             (core.name() == wanted || core.name() == wanted + "0"))
      return id;
  throw Fault(Code::Input, formatText("there is no core '{}'", text), "`cores` lists them");
}

void printWaits(Repl &repl, CoreId core, llvm::StringRef indent) {
  for (const Blockage &blockage : describeBlockages(repl.machine(), core))
    repl.out() << indent << repl.reword(describeWait(blockage)) << '\n';
}

void printExpansion(Repl &repl, LocationId id) {
  const Module &module = repl.module();
  for (const SourceLocation *location = &module.sources.locations[id];;
       location = &module.sources.locations[*location->parent]) {
    if (!location->origin.empty())
      repl.out() << "  from " << location->origin << '\n';
    if (!location->parent)
      return;
    repl.out() << (location->macro.empty() ? "  included at "
                   : isFromCxx(module)     ? "  in " + location->macro + ", called from "
                                           : "  in macro " + location->macro + ", used at ")
               << describePlace(module, *location->parent) << '\n';
  }
}

/// Bytecode keeps only the lines that hold statements.
std::map<uint32_t, llvm::StringRef> linesOfFile(const SourceMap &sources, FileId file) {
  std::map<uint32_t, llvm::StringRef> lines;
  uint32_t number = 0;
  for (llvm::StringRef rest = sources.files[file].text; !rest.empty();)
    std::tie(lines[++number], rest) = rest.split('\n');
  for (const SourceLocation &location : sources.locations)
    if (location.file == file && !location.lineText.empty())
      lines.emplace(location.line, location.lineText);
  return lines;
}

} // namespace

void command::core(Repl &repl, llvm::StringRef argument) {
  const Machine &machine = repl.machine();
  if (!argument.empty())
    repl.debugger().setCurrentCore(findNamedCore(machine, machine.core(repl.core()), argument));
  repl.out() << describePosition(machine, repl.core()) << '\n';
}

void command::cores(Repl &repl, llvm::StringRef) {
  for (CoreId id : IdRange(repl.machine().coreCount())) {
    const Core &core = repl.machine().core(id);
    repl.out() << (id == repl.core() ? "* " : "  ") << describePosition(repl.machine(), id);
    if (!core.isDrained())
      repl.out() << formatText("  [{} posted, {} queued]", core.posted.size(), core.queued);
    repl.out() << '\n';
    printWaits(repl, id, "    ");
  }
}

void command::where(Repl &repl, llvm::StringRef) {
  const Machine &machine = repl.machine();
  const Module &module = repl.module();
  const Core &core = machine.core(repl.core());
  repl.out() << describePosition(machine, core.id) << '\n';
  if (core.status == Core::Status::Running) {
    printExpansion(repl, module.code[core.frame.pc].location);
    for (CodeIndex after : llvm::reverse(core.frame.returns))
      repl.out() << "  called by " << describeInstruction(module, preceding(after)) << '\n';
  }
  if (module.launches.size() > 1)
    repl.out() << formatText("  in kernel {}, launch {} of {}\n", machine.kernel().name,
                             machine.launchNumber() + 1, module.launches.size());
  printWaits(repl, core.id, "  ");
}

void command::list(Repl &repl, llvm::StringRef argument) {
  const Module &module = repl.module();
  const Core &core = repl.machine().core(repl.core());
  const SourceLocation &current = module.sources.locations[module.code[core.frame.pc].location];
  const bool showsArrow =
      core.status == Core::Status::Running && !isClosingHalt(module, core.frame.pc);

  FileId file = current.file;
  uint32_t centre = current.line;
  if (!argument.empty() && !argument.getAsInteger(10, centre)) {
    file = FileId{};
  } else if (!argument.empty()) {
    const SourceLocation &named =
        module.sources.locations[findCodePlace(module, argument).location];
    file = named.file;
    centre = named.line;
  }
  bool listed = false;
  for (const auto &[number, text] : linesOfFile(module.sources, file)) {
    if (std::max(number, centre) - std::min(number, centre) > listedLinesAround)
      continue;
    const bool isCurrent = showsArrow && file == current.file && number == current.line;
    repl.out() << (isCurrent ? "=>" : "  ") << llvm::format_decimal(number, 4)
               << (text.empty() ? "" : "  ") << text << '\n';
    listed = true;
  }
  if (!listed)
    throw Fault(Code::Input, "there is no source to list there");
}

} // namespace ptovm
