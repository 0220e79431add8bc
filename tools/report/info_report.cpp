#include "tools/report/info_report.h"

#include "isa/support/text_table.h"
#include "tools/report/json_report.h"
#include "tools/report/text_report.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string spellDefault(SpecialRegister special) {
  return "%" + wordAt(specialRegisterWords, indexOf(special)).str();
}

std::vector<std::string> coreNamesOf(const EntryInfo &entry) {
  std::vector<std::string> names;
  names.reserve(entry.cores.size());
  for (const CoreKind kind : entry.cores)
    names.push_back(nameOf(kind).str());
  llvm::sort(names);
  return names;
}

Json jsonOfParameter(const ParameterInfo &parameter) {
  return {{"name", parameter.name},
          {"type", nameOf(parameter.type)},
          {"tensor", parameter.isTensor},
          {"any_type", parameter.takesAnyType},
          {"shape", parameter.shape.empty() ? Json() : Json(parameter.shape)},
          {"read", parameter.isRead},
          {"written", parameter.isWritten},
          {"default", parameter.ownDefault ? Json(spellDefault(*parameter.ownDefault)) : Json()}};
}

Json jsonOfEntry(const EntryInfo &entry) {
  Json parameters = Json::array();
  for (const ParameterInfo &parameter : entry.parameters)
    parameters.push_back(jsonOfParameter(parameter));
  return {{"name", entry.name},
          {"cores", coreNamesOf(entry)},
          {"sync", wordAt(syncModeWords, indexOf(entry.sync))},
          {"parameters", std::move(parameters)},
          {"scratchpads", jsonOfScratchpads(entry.scratchpads)},
          {"placed_at_run_time", entry.placesTilesAtRunTime}};
}

std::vector<std::string> rowOfParameter(const ParameterInfo &parameter) {
  if (!parameter.isTensor)
    return {parameter.name, nameOf(parameter.type).str(),
            parameter.ownDefault ? spellDefault(*parameter.ownDefault) + " by default" : ""};
  return {parameter.name,
          !parameter.shape.empty()
              ? Global{.type = parameter.type, .shape = parameter.shape}.typeText()
          : parameter.takesAnyType ? "any*"
                                   : nameOf(parameter.type).str() + "*",
          parameter.isRead && parameter.isWritten ? "read and written"
          : parameter.isRead                      ? "read"
          : parameter.isWritten                   ? "written"
                                                  : ""};
}

void printEntry(llvm::raw_ostream &out, const EntryInfo &entry) {
  out << formatText("\n{} on {} cores, sync {}\n", entry.name,
                    llvm::join(coreNamesOf(entry), " and "),
                    wordAt(syncModeWords, indexOf(entry.sync)));
  TextTable table;
  for (const ParameterInfo &parameter : entry.parameters)
    table.push_back(rowOfParameter(parameter));
  out << alignColumns(table);
  for (const ScratchMap &map : entry.scratchpads)
    out << "  " << describeUse(map) << '\n';
  if (entry.placesTilesAtRunTime)
    out << (entry.scratchpads.empty() ? "  its" : "  further")
        << " tiles are placed at run time, and `ptovm run --stats` maps them\n";
}

} // namespace

void reportInfo(const Console &console, const LoadedProgram &program,
                llvm::ArrayRef<EntryInfo> entries) {
  const Module &module = program.module();
  const std::optional<Card> card = module.product().cardOrDefault();
  if (console.json)
    return writeJsonReport(console, Verdict::Ok, program.warnings(), module.sources,
                           [&](JsonObjectStream &report) {
                             report.add("arch", module.profile().name);
                             report.add("card", card ? Json(nameOf(*card)) : Json());
                             report.add("ranks", module.ranks);
                             report.add("blocks", module.blocks);
                             streamJsonArray(report.begin("entries"), [&](auto add) {
                               for (const EntryInfo &entry : entries)
                                 add(jsonOfEntry(entry));
                             });
                           });
  console.out << formatText("{}{}, {} of {}\n", module.profile().name,
                            card ? formatText(" ({})", nameOf(*card)) : "",
                            countOf(module.ranks, "rank"), countOf(module.blocks, "block"));
  for (const EntryInfo &entry : entries)
    printEntry(console.out, entry);
  printFindings(console, program.warnings(), module.sources);
}

} // namespace ptovm
