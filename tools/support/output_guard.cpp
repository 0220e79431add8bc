#include "tools/support/output_guard.h"

#include "interp/io/files.h"
#include "interp/io/tensor_file.h"
#include "interp/state/fault.h"
#include "isa/support/words.h"

#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

bool isStandardOutput(const std::string &path) {
  using llvm::sys::fs::equivalent;
  return path == "-" || path == "/dev/stdout" ||
         (equivalent(path, "/dev/stdout") && !equivalent(path, "/dev/null"));
}

bool namesSourceOfHost(llvm::StringRef path) {
  return findWord(".h .hh .hpp .hxx .c .c++", llvm::sys::path::extension(path).lower()).has_value();
}

} // namespace

void OutputGuard::protect(llvm::StringRef path, std::string role) {
  protected_.push_back({path == "-" ? "/dev/stdin" : surroundings_.resolve(path), std::move(role)});
}

void OutputGuard::protectProgram(llvm::StringRef path, const SourceMap &sources) {
  protect(path, "the program itself");
  // A file without text is only named, as by bytecode, and was not read.
  for (const SourceFile &file : sources.files)
    if (!file.text.empty())
      protected_.push_back({file.path, "a file that the program includes"});
}

void OutputGuard::claim(llvm::StringRef option, llvm::StringRef path, Content content) {
  if (path.empty())
    return;
  const std::string resolved = surroundings_.resolve(path);
  if (surroundings_.json && isStandardOutput(resolved))
    throw Fault(Code::Input,
                formatText("{}: '{}' and --json cannot share standard output", option, path),
                "name a file instead");
  if (path == "-")
    return;
  for (const Protected &file : protected_)
    if (wouldReplace(resolved, file.path))
      throw Fault(Code::Input, formatText("{}: '{}' is {}", option, path, file.role));
  // In `--junit *.pto` the first program is the option's value, so nothing else protects it.
  const bool namesAssembly =
      path.ends_with_insensitive(".pto") || path.ends_with_insensitive(".ptob");
  if (content != Content::Source &&
      (namesCxx(path) || namesSourceOfHost(path) || (namesAssembly && content != Content::Program)))
    throw Fault(Code::Input, formatText("{}: '{}' is the name of a program", option, path),
                formatText("{} takes the file to write", option));
  if (content != Content::Tensor && (path.ends_with_insensitive(".npy") || namesArchive(path)))
    throw Fault(Code::Input, formatText("{}: '{}' is the name of a tensor file", option, path),
                "only --out and --dump write tensors");
  checkWritable(resolved);
  protect(path, formatText("already written by {}", option));
}

} // namespace ptovm
