#include "tools/fix/fix_file.h"

#include "interp/io/files.h"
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

struct SavedFile {
  std::string path;
  std::string contents;
  SavedText saved;

  SavedFile(std::string name, llvm::StringRef bytes) : path(std::move(name)), contents(bytes) {
    llvm::Expected<SavedText> decoded = SavedText::decode(bytes);
    if (!decoded)
      throw Fault(Code::Input,
                  formatText("cannot edit '{}': {}", path, llvm::toString(decoded.takeError())));
    saved = std::move(*decoded);
  }

  EditedFile editedTo(llvm::StringRef text) const {
    const std::string edited = saved.encode(text);
    // `patch` matches the file's very bytes, marks included. UTF-16 is beyond it, and only shown.
    return {path, edited,
            saved.isUtf16() ? diffLines(saved.text(), text) : diffLines(contents, edited)};
  }
};

} // namespace

FileFixer::FileFixer(const ProgramRequest &program, llvm::StringRef contents,
                     const RunRequest &request, const Surroundings &surroundings)
    : program_(program), contents_(requireText(contents, program.path)),
      original_(LoadedProgram(program, contents, surroundings), request, surroundings) {}

FixedFile FileFixer::fix(std::function<void(size_t)> onProgress) const {
  const SavedFile program(program_.path, contents_);
  std::vector<SavedFile> headers;
  FixRequest request{program.saved.text(), program_, original_, std::move(onProgress)};
  if (namesCxx(program_.path))
    for (const SourceFile &file : llvm::drop_begin(original_.program()->module().sources.files)) {
      headers.emplace_back(file.path,
                           readFile(file.path, program_.assembly.limits.sourceBytes)->getBuffer());
      request.headers.push_back(headers.back().saved.text());
    }
  FixedFile fixed;
  try {
    fixed = {fixProgram(request)};
  } catch (const Cancelled &) {
    fixed.text = request.text;
    fixed.findings = {Cancelled::finding()};
  }
  fixed.program = program.editedTo(fixed.text);
  for (const auto &[header, text] : llvm::zip(headers, fixed.headers))
    if (text != header.saved.text())
      fixed.changedHeaders.push_back(header.editedTo(text));
  return fixed;
}

std::string FixedFile::diff(const std::string &output, const std::string &folder) const {
  std::string all = unifiedDiff(program.hunks, program.path, output, folder);
  for (const EditedFile &header : changedHeaders)
    all += unifiedDiff(header.hunks, header.path, header.path, folder);
  return all;
}

} // namespace ptovm
