// From LLVM's debug locations to the module's.
#pragma once

#include "assembler/builder/module_builder.h"
#include "assembler/cxx/ir/error.h"
#include "assembler/cxx/ir/user_files.h"

#include <map>
#include <set>

namespace ptovm::cxx {

class Locator {
public:
  explicit Locator(ModuleBuilder &builder) : builder_(builder) {}

  /// Lists a file in the module even if no code comes from it.
  void addFile(const SourceFile &source) { fileFor(source); }
  /// With the calls that inlined it as its parents. Lines outside the user's files are left out,
  /// so what a library does is at the user's call. Empty if none is left.
  std::optional<LocationId> locate(const llvm::DILocation *place, const UserFiles &files);
  /// The function's name in its definition.
  LocationId locate(const llvm::DISubprogram *function, const UserFiles &files);

  /// At `fallback`, unless the error has a place of its own. A line gets only its first error.
  void report(const Error &error, LocationId fallback, const UserFiles &files);

private:
  struct File {
    FileId id{};
    std::vector<std::string> lines;

    llvm::StringRef line(uint32_t number) const;
  };

  const File &fileFor(const SourceFile &source);
  LocationId add(const File &file, SourceLocation location);

  ModuleBuilder &builder_;
  std::map<std::string, File> files_;
  llvm::DenseMap<const llvm::DILocation *, std::optional<LocationId>> places_;
  std::map<std::tuple<FileId, uint32_t, uint32_t, std::optional<LocationId>>, LocationId> known_;
  std::set<std::tuple<FileId, uint32_t, std::optional<LocationId>>> faultyLines_;
};

} // namespace ptovm::cxx
