#include "assembler/assemble.h"

#include "assembler/builder/finishing.h"
#include "assembler/builder/source_text.h"
#include "assembler/cxx/translate.h"
#include "assembler/pto/translate.h"
#include "assembler/spelling_of.h"
#include "assembler/text/text_assembler.h"
#include "isa/module/codec.h"
#include "isa/module/phrasebook.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

namespace ptovm {
namespace {

Assembly refuseFile(llvm::StringRef path, const std::string &why, Code code = Code::Assembly) {
  return {{}, {Diagnostic(code, formatText("{}: {}", validText(path.str()), why))}};
}

Assembly loadBytecode(llvm::StringRef contents, llvm::StringRef path,
                      const AssemblyOptions &options) {
  if (!options.defines.empty())
    return refuseFile(path, "-D cannot change bytecode; assemble its source again instead",
                      Code::Input);
  llvm::Expected<Module> module = decode(contents);
  if (!module)
    return refuseFile(path, llvm::toString(module.takeError()));
  Assembly assembly{std::move(*module)};
  admit(assembly, options);
  // An error without a place may be about the module's own ids, which nothing must then follow.
  if (!assembly.ok() &&
      llvm::all_of(assembly.diagnostics, [](const Diagnostic &each) { return each.sites.empty(); }))
    assembly.module = Module();
  return assembly;
}

Assembly runFrontEnd(llvm::StringRef contents, llvm::StringRef path,
                     const AssemblyOptions &options) {
  // Only its name tells bytecode that was cut down to nothing from an empty program.
  if (isBytecode(contents) || (contents.empty() && path.ends_with_insensitive(".ptob")))
    return loadBytecode(contents, path, options);
  if (contents.size() > options.limits.sourceBytes)
    return refuseFile(
        path, limitExceeded(options.limits, &ResourceLimits::sourceBytes, "the file").message);
  llvm::Expected<std::string> text = decodeSource(contents);
  if (!text)
    return refuseFile(path, llvm::toString(text.takeError()));
  if (namesCxx(path))
    return translateCxx(std::move(*text), path, options);
  if (looksLikePtoIr(*text))
    return translatePtoIr(*text, path, options);
  const bool mayBeCxx = text->find("__global__") != std::string::npos;
  Assembly assembly = assembleText(std::move(*text), path, options);
  if (mayBeCxx && !assembly.ok())
    assembly.diagnostics.front().help =
        "C++ is read only from a file named *.cpp, *.cc, *.cxx, *.cce or *.asc";
  return assembly;
}

} // namespace

Assembly assemble(llvm::StringRef contents, llvm::StringRef path, const AssemblyOptions &options) {
  Assembly assembly = runFrontEnd(contents, path, options);
  assembly.module.sources.locateStandardLibrary(options.standardLibrary);
  Phrasebook(assembly.module, &spellingOf(assembly.module)).reword(assembly.diagnostics);
  return assembly;
}

} // namespace ptovm
