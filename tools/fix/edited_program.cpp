#include "tools/fix/edited_program.h"

#include "assembler/builder/source_text.h"
#include "isa/diag/refusal.h"

namespace ptovm {

std::unique_ptr<LoadedProgram> loadEdited(ProgramRequest request, llvm::ArrayRef<std::string> texts,
                                          const PreparedRun &original,
                                          llvm::ArrayRef<std::string> headers) {
  const SourceMap &sources = original.module().sources;
  for (size_t file = 1; file < texts.size(); ++file)
    if (texts[file] != headers[file - 1])
      request.assembly.editedHeaders[sources.files[static_cast<FileId>(file)].path] =
          llvm::cantFail(decodeSource(texts[file]));
  try {
    return std::make_unique<LoadedProgram>(
        request, texts.front(), Surroundings{llvm::nulls(), {}, original.surroundings().folder});
  } catch (const Refusal &) {
    return nullptr;
  }
}

const LoadedProgram *EditedPrograms::load(const std::vector<std::string> &texts) {
  constexpr size_t mostKeptPrograms = 4;
  if (const auto known = std::ranges::find(loaded_, texts, &Loaded::first);
      known != loaded_.end()) {
    loaded_.splice(loaded_.begin(), loaded_, known);
    return loaded_.front().second.get();
  }
  loaded_.resize(std::min(loaded_.size(), mostKeptPrograms - 1));
  std::unique_ptr<LoadedProgram> program = loadEdited(request_, texts, original_, headers_);
  if (!program)
    return nullptr;
  return loaded_.emplace_front(texts, std::move(program)).second.get();
}

} // namespace ptovm
