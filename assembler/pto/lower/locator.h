// From a piece of the source text to a location of the module.
#pragma once

#include "assembler/builder/module_builder.h"
#include "assembler/pto/syntax/error.h"

#include <llvm/ADT/DenseMap.h>

namespace ptovm::ir {

class Locator {
public:
  Locator(llvm::StringRef text, llvm::StringRef path, ModuleBuilder &builder);

  /// One id for each place, however often inlining comes by. `origin` is its `loc(...)`.
  LocationId locate(llvm::StringRef place, std::string origin = {});
  void report(const Error &error);

private:
  llvm::StringRef text_;
  ModuleBuilder &builder_;
  FileId file_;
  std::vector<size_t> lineStarts_{0};
  llvm::DenseMap<const char *, LocationId> known_;
};

} // namespace ptovm::ir
