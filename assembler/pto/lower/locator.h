// From a piece of the source text to a location of the module.
#pragma once

#include "assembler/builder/module_builder.h"
#include "assembler/pto/syntax/error.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

namespace ptovm::ir {

class Locator {
public:
  Locator(llvm::StringRef text, llvm::StringRef path, ModuleBuilder &builder);

  /// One id for each place, however often inlining comes by. `origin` is its `loc(...)`.
  LocationId locate(llvm::StringRef place, std::string origin = {});
  void report(const Error &error);
  void warn(llvm::StringRef place, std::string message, std::string help);
  /// Notes a `vendor-refuses` warning. `what` follows "the vendor's assembler refuses".
  void refuse(llvm::StringRef place, llvm::StringRef what, std::string help = {});
  /// Adds those warnings, one for each line without an error. It replaces any of the library's
  /// there.
  void addRefusalsTo(Assembly &assembly);

private:
  llvm::StringRef text_;
  ModuleBuilder &builder_;
  FileId file_;
  std::vector<size_t> lineStarts_{0};
  llvm::DenseMap<const char *, LocationId> known_;
  llvm::MapVector<LocationId, Diagnostic> refusals_;
};

} // namespace ptovm::ir
