#include "tools/fix/source_files.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/module/codec.h"
#include "tools/support/line_diff.h"

namespace ptovm {

std::string EditedFiles::diff(const std::string &output, const std::string &folder) const {
  std::string all = unifiedDiff(program.hunks, program.path, output, folder);
  for (const EditedFile &header : changedHeaders)
    all += unifiedDiff(header.hunks, header.path, header.path, folder);
  return all;
}

llvm::StringRef requireText(llvm::StringRef contents, llvm::StringRef path,
                            llvm::StringRef command) {
  if (isBytecode(contents))
    throw Fault(
        Code::Input, formatText("'{}' is bytecode, and {} edits text", path, command),
        formatText("{} its source, or the assembly that disasm --no-locations prints", command));
  return contents;
}

SourceFiles::SavedFile::SavedFile(std::string name, llvm::StringRef bytes)
    : path(std::move(name)), contents(bytes) {
  llvm::Expected<SavedText> decoded = SavedText::decode(bytes);
  if (!decoded)
    throw Fault(Code::Input,
                formatText("cannot edit '{}': {}", path, llvm::toString(decoded.takeError())));
  saved = std::move(*decoded);
}

EditedFile SourceFiles::SavedFile::editedTo(llvm::StringRef text) const {
  const std::string edited = saved.encode(text);
  // `patch` matches the file's very bytes, marks included. UTF-16 is beyond it, and only shown.
  return {path, edited,
          saved.isUtf16() ? diffLines(saved.text(), text) : diffLines(contents, edited)};
}

SourceFiles::SourceFiles(const ProgramRequest &program, llvm::StringRef contents,
                         const SourceMap &sources) {
  files_.emplace_back(program.path, contents);
  if (namesCxx(program.path))
    for (const SourceFile &file : llvm::drop_begin(sources.files))
      files_.emplace_back(file.path,
                          readFile(file.path, program.assembly.limits.sourceBytes)->getBuffer());
}

std::vector<std::string> SourceFiles::headers() const {
  std::vector<std::string> texts;
  for (const SavedFile &header : llvm::drop_begin(files_))
    texts.push_back(header.saved.text());
  return texts;
}

EditedFiles SourceFiles::editedTo(llvm::StringRef text, llvm::ArrayRef<std::string> headers) const {
  EditedFiles edited{files_.front().editedTo(text)};
  for (const auto &[header, now] : llvm::zip(llvm::drop_begin(files_), headers))
    if (now != header.saved.text())
      edited.changedHeaders.push_back(header.editedTo(now));
  return edited;
}

} // namespace ptovm
