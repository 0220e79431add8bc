#include "assembler/cxx/ir/sides.h"

#include "assembler/cxx/ir/error.h"

#include <future>

namespace ptovm::cxx {
namespace {

bool mentionsCoreMacro(llvm::StringRef text) {
  return text.contains("__DAV_") || text.contains("ASCEND_IS_") || text.contains("g_coreType");
}

} // namespace

Sides compileSides(const Unit &unit, const AssemblyOptions &options) {
  const bool isCubeOnly = options.core == CoreChoice::Cube;
  const bool mayNeedBoth = !isCubeOnly && options.core != CoreChoice::Vector;
  // Guards in a header show only once the first side is compiled.
  std::future<Compiled> second = std::async(
      mayNeedBoth && mentionsCoreMacro(unit.text) ? std::launch::async : std::launch::deferred,
      [&] { return compile(unit, Side::Cube, options); });
  Sides sides;
  const auto load = [&](Compiled compiled) -> std::shared_ptr<CompiledFile> {
    if (hasError(compiled.errors)) {
      sides.errors = std::move(compiled.errors);
      sides.sources = std::move(compiled.sources);
      return nullptr;
    }
    for (const SourceFile &file : compiled.sources.files) {
      sides.hasCoreGuards |= mentionsCoreMacro(file.text);
      if (std::ranges::count(sides.sources.files, file.path, &SourceFile::path) == 0)
        sides.sources.files.add(file);
    }
    try {
      return std::make_shared<CompiledFile>(compiled, options.limits);
    } catch (const Error &error) {
      sides.errors.emplace_back(Code::Assembly, error.what()).withHelp(error.help);
      return nullptr;
    }
  };
  (isCubeOnly ? sides.cube : sides.vector) =
      load(compile(unit, isCubeOnly ? Side::Cube : Side::Vector, options));
  if (!mayNeedBoth || !sides.errors.empty())
    return sides;
  sides.cube = sides.hasCoreGuards ? load(second.get()) : sides.vector;
  if (!sides.errors.empty() && sides.errors.front().help.empty())
    sides.errors.front().help =
        "the file compiles for the vector core but not for the cube core; if it is only for the "
        "vector core, add --core vector";
  return sides;
}

} // namespace ptovm::cxx
