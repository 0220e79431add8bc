#include "assembler/text/include_files.h"

#include "assembler/builder/source_text.h"
#include "assembler/text/lexer.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"
#include "isa/support/text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace ptovm {

IncludeFile findInclude(llvm::StringRef operand, llvm::StringRef includer,
                        const AssemblyOptions &options) {
  namespace fs = llvm::sys::fs;
  requireUtf8(operand);
  const bool isLibrary = operand.starts_with("<") && operand.ends_with(">");
  if (!isLibrary && (operand.size() < 2 || !operand.starts_with("\"") || !operand.ends_with("\"")))
    Cursor(operand).failExpecting("\"file\" or <file>");
  const llvm::StringRef name = operand.drop_front().drop_back();
  std::vector<std::string> places = options.includeFolders;
  if (!options.standardLibrary.empty())
    places.push_back(options.standardLibrary);
  if (llvm::sys::path::is_absolute(name))
    places = {""};
  else if (!isLibrary)
    places.insert(places.begin(), llvm::sys::path::parent_path(includer).str());

  for (const std::string &place : places) {
    llvm::SmallString<128> path(place);
    llvm::sys::path::append(path, name);
    llvm::sys::path::remove_dots(path);
    // Only a regular file: a device or a pipe might never end.
    if (fs::file_status status; !fs::status(path, status) && fs::is_regular_file(status))
      return {path.str().str(), status.getSize(), isLibrary};
  }
  Suggester near(name);
  for (const std::string &place : places) {
    std::error_code error;
    for (fs::directory_iterator entry(place.empty() ? "." : place, error);
         !error && entry != fs::directory_iterator(); entry.increment(error))
      if (fs::is_regular_file(entry->path()))
        near.consider(llvm::sys::path::filename(entry->path()));
  }
  throw SyntaxError{
      operand, formatText("cannot find the file {} to include{}", quoteSource(name), near.hint()),
      "-I FOLDER adds a folder to search"};
}

std::string readInclude(llvm::StringRef operand, const IncludeFile &file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file.path);
  llvm::Expected<std::string> text =
      buffer ? decodeSource((*buffer)->getBuffer()) : llvm::errorCodeToError(buffer.getError());
  if (!text)
    throw SyntaxError{operand, formatText("cannot include '{}': {}", validText(file.path),
                                          llvm::toString(text.takeError()))};
  return std::move(*text);
}

} // namespace ptovm
