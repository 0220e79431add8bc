#include "tools/fix/fix_file.h"

#include "interp/state/fault.h"
#include "isa/module/codec.h"
#include "isa/support/saved_text.h"
#include "tools/support/line_diff.h"

namespace ptovm {
namespace {

llvm::StringRef requireText(llvm::StringRef contents, llvm::StringRef path) {
  if (isBytecode(contents))
    throw Fault(Code::Input, formatText("'{}' is bytecode, and fix edits text", path),
                "fix its source, or the assembly that disasm --no-locations prints");
  return contents;
}

} // namespace

FileFixer::FileFixer(const ProgramRequest &program, llvm::StringRef contents,
                     const RunRequest &request, const Surroundings &surroundings)
    : program_(program), contents_(requireText(contents, program.path)),
      original_(LoadedProgram(program, contents, surroundings), request, surroundings) {}

FixedFile FileFixer::fix(std::function<void(size_t)> onProgress) const {
  const SavedText saved = llvm::cantFail(SavedText::decode(contents_));
  FixedFile fixed;
  try {
    fixed = {fixProgram({saved.text(), program_, original_, std::move(onProgress)})};
  } catch (const Cancelled &) {
    fixed.text = saved.text();
    fixed.findings = {Cancelled::finding()};
  }
  fixed.contents = saved.encode(fixed.text);
  // `patch` matches the file's very bytes, marks included. UTF-16 is beyond it, and only shown.
  fixed.hunks =
      saved.isUtf16() ? diffLines(saved.text(), fixed.text) : diffLines(contents_, fixed.contents);
  return fixed;
}

} // namespace ptovm
