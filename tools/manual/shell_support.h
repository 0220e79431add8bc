// The man page and bash completion, made from the options that the commands declare.
#pragma once

#include "tools/support/options.h"

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

struct CommandSynopsis {
  llvm::StringRef name;
  llvm::StringRef summary;
  std::vector<Option> options; ///< Without their handlers.
};

void writeManPage(llvm::raw_ostream &out, llvm::ArrayRef<CommandSynopsis> commands);
void writeBashCompletion(llvm::raw_ostream &out, llvm::ArrayRef<CommandSynopsis> commands);

} // namespace ptovm
