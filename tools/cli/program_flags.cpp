#include "tools/cli/program_flags.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "tools/cli/data_folders.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

Arch parseArchName(llvm::StringRef text) {
  if (const Profile *profile = findProfile(text))
    return profile->arch;
  std::vector<llvm::StringRef> names;
  for (const Profile &profile : allProfiles())
    names.push_back(profile.name);
  throw Fault(Code::Input,
              formatText("expected one of {}, not '{}'", llvm::join(names, ", "), text));
}

} // namespace

void ProgramFlags::declare(OptionList &options, Presence presence) {
  options.text("PROGRAM", "FILE", "Assembly, PTO IR or bytecode; - is standard input", path)
      .isRequired = presence == Presence::Required;
  options.add("--arch", "PROFILE", "Override .arch: a2a3, a5, or a product's number",
              [this](llvm::StringRef text) { assembly.arch = parseArchName(text); });
  options.add("--ranks", "N", "Override .ranks", [this](llvm::StringRef text) {
    assembly.ranks = static_cast<uint32_t>(parseCount(text, 1, maxRanks));
  });
  options.add("--blocks", "N", "Override .blocks", [this](llvm::StringRef text) {
    assembly.blocks = static_cast<uint32_t>(parseCount(text, 1, UINT32_MAX));
  });
  options.add("--sync", "auto|manual", "Override .sync", [this](llvm::StringRef text) {
    assembly.sync = static_cast<SyncMode>(parseChoice(text, syncModeWords));
  });
  options
      .add("-D", "NAME=VALUE", "Override a .param",
           [this](llvm::StringRef text) {
             auto define = parseAssignment(text, "NAME=VALUE");
             std::erase_if(assembly.defines,
                           [&](const auto &earlier) { return earlier.first == define.first; });
             assembly.defines.push_back(std::move(define));
           })
      .repeatable();
  options.texts("-I", "DIR", "Search this folder for .include files", assembly.includeFolders);
  options
      .add("--limit", "NAME=N", "Raise or lower the limit that a message names",
           [this](llvm::StringRef text) { applyLimit(text); })
      .repeatable();
}

void ProgramFlags::applyLimit(llvm::StringRef assignment) {
  const auto [name, text] = parseAssignment(assignment, "NAME=N");
  if (llvm::Error error = setLimit(assembly.limits, formatText("{}={}", name, parseCount(text))))
    throw Fault(Code::Input, llvm::toString(std::move(error)));
}

AssemblyOptions ProgramFlags::assemblyOptions(const Console &console) const {
  AssemblyOptions options = assembly;
  for (std::string &folder : options.includeFolders)
    folder = console.resolve(folder);
  options.includeFolders.push_back(standardLibraryFolder());
  return options;
}

std::string ProgramFlags::sourceName(const Console &console) const {
  return console.resolve(path == "-" ? "<stdin>" : path);
}

std::string ProgramFlags::read(const Console &console) const {
  if (path == "-" && console.input)
    return *console.input;
  // The assembler applies the limit exactly, and only to text: bytecode may be longer.
  const uint64_t most = std::max(assembly.limits.sourceBytes, uint64_t{1} << 27);
  const std::unique_ptr<llvm::MemoryBuffer> contents = readFile(console.resolve(path), most);
  if (contents->getBufferSize() > most)
    throw Refusal({limitExceeded(assembly.limits, &ResourceLimits::sourceBytes,
                                 formatText("the size of '{}'", sourceName(console)))},
                  {});
  return contents->getBuffer().str();
}

Assembly ProgramFlags::load(const Console &console, llvm::StringRef contents) const {
  Assembly result = assemble(contents, sourceName(console), assemblyOptions(console));
  if (console.onAssembled)
    console.onAssembled(result);
  if (!result.ok())
    throw Refusal(std::move(result.diagnostics), std::move(result.module.sources));
  return result;
}

} // namespace ptovm
