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

} // namespace ptovm
