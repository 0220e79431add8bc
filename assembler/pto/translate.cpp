#include "assembler/pto/translate.h"

#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/kernel.h"
#include "assembler/pto/syntax/lexer.h"
#include "assembler/pto/syntax/parser.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// The `--pto-arch` of the first `// RUN:` line that expects the vendor's assembler to succeed.
const Profile *profileOfRunComment(llvm::StringRef text) {
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const llvm::StringRef command = line.split("// RUN:").second.ltrim();
    const llvm::StringRef name = command.split("-pto-arch").second.ltrim("= ");
    if (!name.empty() && !command.starts_with("not "))
      return findProfile(name.take_while(llvm::isAlnum));
  }
  return nullptr;
}

/// Returns whether the file names its architecture.
bool translateFile(llvm::StringRef text, ir::Locator &locator, ModuleBuilder &builder) {
  const ir::File file = ir::parse(text, ir::requireKnownOp);
  const ir::Outline outline(file);
  if (outline.functions().empty())
    throw ir::Error(ir::skipBlank(text).take_front(1), "this file defines no function");
  const Profile *profile = outline.profile() ? outline.profile() : profileOfRunComment(text);
  if (profile)
    builder.setArch(profile->arch);
  builder.setLooseShapes();

  ir::Translation translation(file, outline, locator, builder);
  for (const ir::Function &function : outline.functions()) {
    if ((function.isPrivate && function.isCalled) || builder.hasTooManyErrors())
      continue;
    try {
      ir::lowerKernel(translation, function);
    } catch (const ir::Error &error) {
      locator.report(error);
    }
  }
  return profile != nullptr;
}

} // namespace

bool looksLikePtoIr(llvm::StringRef text) {
  llvm::StringRef rest = ir::skipBlank(text);
  if (rest.starts_with("#") || rest.starts_with("!"))
    return rest.split('=').first.rtrim().find_first_of(" \t\n") == llvm::StringRef::npos;
  if (rest.starts_with("func.func") || rest.starts_with("\"func.func\"") ||
      rest.starts_with("\"builtin.module\""))
    return true;
  if (!rest.consume_front("module") && !rest.consume_front("builtin.module"))
    return false;
  rest = ir::skipBlank(rest);
  return rest.starts_with("{") || rest.starts_with("@") || rest.starts_with("attributes");
}

Assembly translatePtoIr(llvm::StringRef text, llvm::StringRef path,
                        const AssemblyOptions &options) {
  ModuleBuilder builder(options);
  ir::Locator locator(text, path, builder);
  bool mayBeForA5 = false;
  try {
    mayBeForA5 = !translateFile(text, locator, builder) && !options.arch;
  } catch (const ir::Error &error) {
    locator.report(error);
  }
  Assembly assembly = std::move(builder).finish();
  if (assembly.ok() || !mayBeForA5)
    return assembly;

  AssemblyOptions forA5 = options;
  forA5.arch = Arch::A5;
  Assembly second = translatePtoIr(text, path, forA5);
  if (!second.ok())
    return assembly;
  Diagnostic notice(Code::Assembly, "the file names no architecture, and is taken to be for a5");
  notice.severity = Severity::Warning;
  second.diagnostics.push_back(notice.withHelp(
      formatText("on a2a3, {}; --arch chooses",
                 llvm::find_if(assembly.diagnostics, std::mem_fn(&Diagnostic::isError))->message)));
  return second;
}

} // namespace ptovm
