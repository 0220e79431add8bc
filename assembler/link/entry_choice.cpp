#include "assembler/link/entry_choice.h"

#include "assembler/cxx/spelling/wording.h"
#include "isa/diag/refusal.h"
#include "isa/module/spelling.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

using EntryList = std::vector<const Kernel *>;

bool runsOnlyOn(const Kernel &kernel, CoreKind kind) {
  return llvm::all_of(kernel.sections,
                      [&](const Section &section) { return section.kind == kind; });
}

bool isMixedPair(const Kernel &cube, const Kernel &vector) {
  return runsOnlyOn(cube, CoreKind::Cube) && runsOnlyOn(vector, CoreKind::Vector);
}

std::string listEntries(const Module &module, const EntryList &entries) {
  constexpr size_t mostListed = 40;
  std::string text = "the functions are:";
  for (const Kernel *entry : llvm::ArrayRef(entries).take_front(mostListed))
    text += "\n  " + describeEntry(module, *entry);
  if (entries.size() > mostListed)
    text += formatText("\n  and {} more", entries.size() - mostListed);
  return text;
}

/// Two functions are the halves of one kernel if a FIFO joins them, or if the cube one says so.
bool belongTogether(const Module &module, const Kernel &first, const Kernel &second) {
  const Kernel &cube = runsOnlyOn(first, CoreKind::Cube) ? first : second;
  return (isMixedPair(first, second) || isMixedPair(second, first)) &&
         (!module.fifos.empty() || cube.isPaired);
}

EntryList entriesOf(const Module &module) {
  EntryList entries;
  for (const Kernel &kernel : module.kernels)
    if (kernel.isEntry)
      entries.push_back(&kernel);
  return entries;
}

/// Nothing if the user has to choose.
std::optional<EntryList> findObviousEntries(const Module &module, bool hasArguments) {
  for (const KernelId launch : module.launches)
    if (module.kernels[launch].isEntry)
      return EntryList{&module.kernels[launch]};
  if (!module.launches.empty() && !hasArguments)
    return EntryList();
  EntryList entries = entriesOf(module);
  if (entries.size() <= 1 ||
      (entries.size() == 2 && belongTogether(module, *entries[0], *entries[1])))
    return entries;
  return std::nullopt;
}

EntryList obviousEntries(const Module &module, const EntryList &entries,
                         const EntryRequest &request) {
  if (std::optional<EntryList> obvious = findObviousEntries(module, !request.arguments.empty()))
    return std::move(*obvious);
  refuseRequest(formatText("the program has {} functions: choose one with --entry", entries.size()),
                formatText("{}\nfor example: {}", listEntries(module, entries),
                           completeCommand({*entries[0]}, request)));
}

std::string withoutSpaces(std::string text) {
  std::erase_if(text, llvm::isSpace);
  return text;
}

EntryList namedEntries(const Module &module, const EntryList &entries, llvm::StringRef names) {
  // The instance of a template has commas of its own.
  for (const Kernel *entry : entries)
    if (withoutSpaces(entry->name) == withoutSpaces(names.str()))
      return {entry};
  llvm::SmallVector<llvm::StringRef> parts;
  names.split(parts, ',', names.contains('<') ? 0 : -1);
  EntryList chosen;
  for (const llvm::StringRef written : parts) {
    const llvm::StringRef name = written.trim().ltrim('@');
    const auto found =
        llvm::find_if(entries, [&](const Kernel *entry) { return entry->name == name; });
    if (found == entries.end())
      refuseRequest(
          formatText("--entry: the program has no function '{}'", name),
          listEntries(module, entries) +
              (isFromCxx(module)
                   ? "\nfor a template, name an instance, as in --entry 'scale<float, 64>'"
                   : ""));
    chosen.push_back(*found);
  }
  return chosen;
}

} // namespace

bool hasObviousEntry(const Module &module) { return findObviousEntries(module, false).has_value(); }

std::vector<Kernel> chooseEntries(const Module &module, const EntryRequest &request) {
  const EntryList entries = entriesOf(module);
  if (entries.empty() && (!request.entry.empty() || !request.arguments.empty()))
    refuseRequest("--entry and --arg need a program with functions, as C++ and PTO IR have",
                  "-D NAME=VALUE overrides a .param of assembly");
  if (entries.empty())
    return {};

  std::vector<Kernel> parts;
  for (const Kernel *entry : request.entry.empty() ? obviousEntries(module, entries, request)
                                                   : namedEntries(module, entries, request.entry))
    parts.push_back(*entry);
  if (parts.size() == 2 && isMixedPair(parts[1], parts[0]))
    std::swap(parts[0], parts[1]);
  if (parts.size() > 2 || (parts.size() == 2 && !isMixedPair(parts[0], parts[1])))
    refuseRequest("--entry takes one function, or a cube and a vector function",
                  listEntries(module, entries));
  return parts;
}

std::vector<Parameter> parametersOf(llvm::ArrayRef<Kernel> parts) {
  // A later part adds only the parameters beyond those of the earlier one.
  std::vector<Parameter> parameters;
  for (const Kernel &part : parts)
    llvm::append_range(parameters,
                       llvm::ArrayRef(part.parameters)
                           .drop_front(std::min(parameters.size(), part.parameters.size())));
  return parameters;
}

bool isGivenBy(const EntryRequest &request, const Parameter &parameter) {
  return llvm::is_contained(llvm::make_first_range(request.arguments), parameter.name);
}

std::vector<std::string> tensorNamesOf(const Module &module, const EntryRequest &request) {
  std::vector<std::string> names;
  for (const Global &global : module.globals)
    names.push_back(global.name);
  for (const Parameter &parameter : parametersOf(chooseEntries(module, request)))
    if (parameter.isPointer && !isGivenBy(request, parameter))
      names.push_back(parameter.name);
  return names;
}

std::optional<SpecialRegister> defaultOf(const Parameter &parameter) {
  switch (parameter.role) {
  case ParameterRole::Block:
    return SpecialRegister::Block;
  case ParameterRole::Blocks:
    return SpecialRegister::Blocks;
  case ParameterRole::Sub:
    return SpecialRegister::Sub;
  default:
    return std::nullopt;
  }
}

std::string describeEntry(const Module &module, const Kernel &entry) {
  std::vector<std::string> parameters;
  parameters.reserve(entry.parameters.size());
  for (const Parameter &parameter : entry.parameters)
    parameters.push_back(isFromCxx(module)
                             ? cxx::cxxDeclarationOf(parameter)
                             : formatText(parameter.isPointer ? "{}: ptr<{}>" : "{}: {}",
                                          parameter.name, nameOf(parameter.type)));
  std::vector<llvm::StringRef> kinds;
  kinds.reserve(entry.sections.size());
  for (const Section &section : entry.sections)
    kinds.push_back(nameOf(section.kind));
  return formatText("{}({}) on {} cores", entry.name, llvm::join(parameters, ", "),
                    llvm::join(kinds, " and "));
}

std::string completeCommand(llvm::ArrayRef<Kernel> parts, const EntryRequest &request) {
  std::string command = request.command;
  const bool isInstance = llvm::StringRef(parts[0].name).contains('<');
  if (request.entry.empty())
    command += formatText(isInstance ? " --entry '{}{}{}'" : " --entry {}{}{}", parts[0].name,
                          parts.size() > 1 ? "," : "", parts.size() > 1 ? parts[1].name : "");
  for (const Parameter &parameter : parametersOf(parts)) {
    if (isGivenBy(request, parameter))
      continue;
    if (parameter.isPointer && !request.inputLength(parameter.name, parameter.type))
      command += formatText(" --in {}={}.npy", parameter.name, parameter.name);
    else if (!parameter.isPointer && !defaultOf(parameter))
      command += formatText(" --arg {}=N", parameter.name);
  }
  return command;
}

void refuseRequest(std::string message, std::string help) {
  throw Refusal({Diagnostic(Code::Input, std::move(message)).withHelp(std::move(help))}, {});
}

} // namespace ptovm
