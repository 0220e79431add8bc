// The command line of a compiler, sorted by which step of `ptovm cc` needs each word.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

struct CompilerFlags {
  struct LinkWord {
    std::string text;
    /// For a source file, whose object takes its place: `c` or `c++`.
    std::string language;
  };

  std::vector<std::string> preprocessor; ///< For kernels and host code alike.
  std::vector<std::string> hostOnly; ///< Code generation and warnings; the linker sees them too.
  std::vector<std::string> dependencies; ///< `-MD` and its kin.
  std::vector<LinkWord> link;            ///< Files, libraries and linker flags, in their order.
  /// What the flags of the vendor's compiler say.
  std::optional<Product> product;
  std::optional<CoreChoice> core;

  /// Takes the first word, with its value if that is the next, and returns how many it took.
  /// Throws a `Fault` for one that cannot be honoured.
  size_t take(llvm::ArrayRef<std::string> words);

private:
  void takeFile(llvm::StringRef path);
  void takeValue(llvm::StringRef flag, const std::string &value);
  void takeVendorFlag(llvm::StringRef word);

  std::string language_; ///< From `-x`.
};

/// Replaces each `@FILE` by the words in it, which build tools use for long command lines.
std::vector<std::string> withResponseFilesRead(llvm::ArrayRef<std::string> words);

} // namespace ptovm
