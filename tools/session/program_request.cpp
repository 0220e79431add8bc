#include "tools/session/program_request.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/diag/refusal.h"
#include "isa/support/text.h"
#include "tools/session/data_folders.h"

namespace ptovm {
namespace {

void chooseProfile(std::optional<Product> &chosen, llvm::StringRef text) {
  const std::optional<Product> named = findProduct(text);
  if (!named)
    throw Fault(Code::Input, formatText("expected one of {}, not '{}'", profileNames(", "), text),
                "a product's name works too, such as 910B, A3, 950 or kirin9030");
  if (chosen && chosen->card && chosen->arch != named->arch)
    throw Fault(Code::Input, formatText("the card {} has the profile {}, not {}",
                                        nameOf(*chosen->card), profileOf(chosen->arch).name, text));
  chosen = chosen.value_or(*named).overriddenBy(named);
}

void chooseCard(std::optional<Product> &chosen, llvm::StringRef text) {
  const std::optional<Card> card = findCard(text);
  if (!card)
    throw Fault(Code::Input, formatText("expected one of {}, not '{}'",
                                        replaceEvery(cardWords, " ", ", "), text));
  const Arch arch = infoOf(*card).arch;
  if (chosen && !chosen->card && chosen->arch != arch)
    throw Fault(Code::Input, formatText("the card {} has the profile {}, not {}", nameOf(*card),
                                        profileOf(arch).name, profileOf(chosen->arch).name));
  chosen = Product{arch, card};
}

void applyLimit(ResourceLimits &limits, llvm::StringRef assignment) {
  const auto [name, text] = parseAssignment(assignment, "NAME=N");
  if (llvm::Error error = setLimit(limits, formatText("{}={}", name, parseCount(text))))
    throw Fault(Code::Input, llvm::toString(std::move(error)));
}

/// As `AssemblyOptions::defines` holds it.
std::pair<std::string, std::string> parseDefine(llvm::StringRef text) {
  const auto [name, value] = text.split('=');
  if (name.empty())
    return parseAssignment(text, "NAME=VALUE");
  return {name.str(), value.empty() && name != text ? " " : value.str()};
}

void refuseOptionsOfCxx(const AssemblyOptions &options) {
  for (const auto &[name, value] : options.defines)
    if (value.empty() || value == " ")
      throw Fault(Code::Input, formatText("-D: expected NAME=VALUE, not '{}{}'", name,
                                          value.empty() ? "" : "="));
  if (options.core)
    throw Fault(Code::Input, "--core applies only to C++");
}

/// The name that messages give the program.
std::string sourceNameOf(const ProgramRequest &request, const Surroundings &surroundings) {
  return surroundings.resolve(request.path == "-" ? "<stdin>" : request.path);
}

} // namespace

void addEntryOption(OptionList &options, std::string &entry) {
  options.text("--entry", "NAME",
               "The kernel: a C++ name or template instance; in PTO IR, a function or CUBE,VECTOR",
               entry);
}

void addAssemblyOptions(OptionList &options, AssemblyOptions &assembly) {
  addEntryOption(options, assembly.entry);
  options.add("--core", "cube|vector|mixed",
              "C++: the cores to run on, whatever the source implies",
              [&assembly](llvm::StringRef text) {
                assembly.core = static_cast<CoreChoice>(parseChoice(text, coreChoiceWords));
              });
  options.add("--arch", "PROFILE", "Override .arch: a2a3, a5, or a product's name or number",
              [&assembly](llvm::StringRef text) { chooseProfile(assembly.product, text); });
  options.add("--card", "NAME", "Override .card: 910B1, 910B2, 910B3, 910B4 or 950PR",
              [&assembly](llvm::StringRef text) { chooseCard(assembly.product, text); });
  options.add("--ranks", "N", "Override .ranks", [&assembly](llvm::StringRef text) {
    assembly.ranks = static_cast<uint32_t>(parseCount(text, 1, maxRanks));
  });
  options.add("--blocks", "N", "Override .blocks", [&assembly](llvm::StringRef text) {
    assembly.blocks = static_cast<uint32_t>(parseCount(text, 1, UINT32_MAX));
  });
  options.add("--sync", "auto|manual|ascendc|tensors", "Override .sync",
              [&assembly](llvm::StringRef text) {
                assembly.sync = static_cast<SyncMode>(parseChoice(text, syncModeWords));
              });
  options
      .add("-D", "NAME=VALUE", "Override a .param, or define a C++ macro",
           [&assembly](llvm::StringRef text) {
             auto define = parseDefine(text);
             std::erase_if(assembly.defines,
                           [&](const auto &earlier) { return earlier.first == define.first; });
             assembly.defines.push_back(std::move(define));
           })
      .repeatable();
  options.texts("-I", "DIR", "Search this folder for included files", assembly.includeFolders);
  options
      .add("--limit", "NAME=N", "Raise or lower the limit that a message names",
           [&assembly](llvm::StringRef text) { applyLimit(assembly.limits, text); })
      .repeatable();
}

AssemblyOptions resolvedAssemblyOptions(const ProgramRequest &request,
                                        const Surroundings &surroundings) {
  AssemblyOptions options = request.assembly;
  for (std::string &folder : options.includeFolders)
    folder = surroundings.resolve(folder);
  options.standardLibrary = standardLibraryFolder();
  return options;
}

std::string readProgram(const ProgramRequest &request, const Surroundings &surroundings) {
  if (request.path == "-" && surroundings.input)
    return *surroundings.input;
  // The assembler applies the limit exactly, and only to text: bytecode may be longer.
  const ResourceLimits &limits = request.assembly.limits;
  const uint64_t most = std::max(limits.sourceBytes, uint64_t{1} << 27);
  const std::unique_ptr<llvm::MemoryBuffer> contents =
      readFile(surroundings.resolve(request.path), most);
  if (contents->getBufferSize() > most)
    throw Refusal(
        {limitExceeded(limits, &ResourceLimits::sourceBytes,
                       formatText("the size of '{}'", sourceNameOf(request, surroundings)))},
        {});
  return contents->getBuffer().str();
}

Assembly assembleProgram(const ProgramRequest &request, llvm::StringRef contents,
                         const Surroundings &surroundings) {
  if (!namesCxx(request.path))
    refuseOptionsOfCxx(request.assembly);
  Assembly result = assemble(contents, sourceNameOf(request, surroundings),
                             resolvedAssemblyOptions(request, surroundings));
  if (surroundings.onAssembled)
    surroundings.onAssembled(result);
  if (!result.ok())
    throw Refusal(std::move(result.diagnostics), std::move(result.module.sources));
  return result;
}

} // namespace ptovm
