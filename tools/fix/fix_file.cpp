#include "tools/fix/fix_file.h"

namespace ptovm {

FileFixer::FileFixer(const ProgramRequest &program, llvm::StringRef contents,
                     const RunRequest &request, const Surroundings &surroundings)
    : program_(program), contents_(requireText(contents, program.path, "fix")),
      original_(LoadedProgram(program, contents, surroundings), request, surroundings) {}

FixedFile FileFixer::edit(std::function<void(size_t)> onProgress) const {
  const SourceFiles files(program_, contents_, original_.module().sources);
  FixResult result;
  try {
    result =
        fixProgram({files.text(), program_, original_, std::move(onProgress), files.headers()});
  } catch (const Cancelled &) {
    result.text = files.text();
    result.findings = {Cancelled::finding()};
  }
  return {result, files.editedTo(result.text, result.headers)};
}

} // namespace ptovm
