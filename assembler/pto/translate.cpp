#include "assembler/pto/translate.h"

#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/kernel.h"
#include "assembler/pto/run_comments.h"
#include "assembler/pto/syntax/lexer.h"
#include "assembler/pto/syntax/micro_ops.h"
#include "assembler/pto/syntax/parser.h"
#include "assembler/pto/vendor/pipes.h"
#include "assembler/pto/vendor/verifier.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// Whether the two could run as the halves of one mixed kernel.
bool mayPair(const ir::Function &a, const ir::Function &b) {
  const std::vector<CoreKind> cube{CoreKind::Cube};
  const std::vector<CoreKind> vector{CoreKind::Vector};
  return std::minmax({a.coreKinds(), b.coreKinds()}) == std::minmax({cube, vector});
}

/// The vendor's assembler adds no flags to a function that has some. It would add them beside
/// barriers, but who writes those by hand does not call for that, in either half of a kernel.
SyncMode syncModeOf(const ir::Outline &outline, const ir::Function &function,
                    const ir::RunComments &comments) {
  const bool usesBarriers = llvm::any_of(outline.functions(), [&](const ir::Function &each) {
    return each.traits.hasHandWrittenBarriers &&
           (&each == &function || (each.isKernel() && mayPair(each, function)));
  });
  return function.traits.hasPipeFlags || (usesBarriers && !comments.insertsSync) ? SyncMode::Manual
                                                                                 : SyncMode::Auto;
}

/// Returns whether the file names its architecture.
bool translateFile(llvm::StringRef text, ir::Locator &locator, ModuleBuilder &builder) {
  const ir::File file = ir::parse(text, ir::requireKnownOp);
  const ir::Outline outline(file);
  if (outline.functions().empty()) {
    ir::refuseMicroOps(text);
    throw ir::Error(ir::skipBlank(text).take_front(1), "this file defines no function");
  }
  const ir::RunComments comments(text);
  const std::optional<Product> product = outline.product() ? outline.product() : comments.product;
  if (product)
    builder.setProduct(*product);
  builder.setLooseShapes();

  ir::Translation translation(file, outline, locator, builder);
  bool isLowered = true;
  for (const ir::Function &function : outline.functions()) {
    if (!function.isKernel() || builder.hasTooManyErrors())
      continue;
    try {
      ir::lowerKernel(translation, function, syncModeOf(outline, function, comments));
    } catch (const ir::Error &error) {
      locator.report(error);
      isLowered = false;
    }
  }
  ir::warnOfRefusals(file, comments.isLevel3, builder.module().profile(), locator);
  if (isLowered)
    ir::refusePipes(translation.pipes, builder.module().profile(), locator);
  return product.has_value();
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
    mayBeForA5 = !translateFile(text, locator, builder) && !options.product;
  } catch (const ir::Error &error) {
    locator.report(error);
  }
  Assembly assembly = std::move(builder).finish();
  locator.addRefusalsTo(assembly);
  if (assembly.ok() || !mayBeForA5)
    return assembly;

  AssemblyOptions forA5 = options;
  forA5.product = Product{Arch::A5};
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
