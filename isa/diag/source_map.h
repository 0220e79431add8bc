// Where each statement came from. A location carries the text of its line, so a finding can be
// shown from bytecode without opening any file.
#pragma once

#include "isa/support/ids.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace ptovm {

enum class Language : uint8_t { Assembly, PtoIr, Cxx };
inline constexpr llvm::StringLiteral languageWords = "assembly pto_ir cxx";

/// Whether the file's name says that it is C++.
bool namesCxx(llvm::StringRef path);

struct SourceFile {
  std::string path;
  /// The whole file as UTF-8. Bytecode does not keep it, so it may be empty.
  std::string text;
  Language language = Language::Assembly;
};

struct SourceLocation {
  FileId file{};
  uint32_t line = 0;   ///< From 1.
  uint32_t column = 0; ///< From 1, in bytes.
  uint32_t length = 0; ///< Bytes to underline.
  std::string lineText;
  /// The macro use or `.include` that brought this line in. Always a lower id than this one.
  std::optional<LocationId> parent;
  /// The macro that `parent` uses; empty for an `.include`.
  std::string macro;
  /// PTO IR's `loc(...)`, such as `model.py:12:5`.
  std::string origin;
};

struct SourceMap {
  IdVector<FileId, SourceFile> files;
  IdVector<LocationId, SourceLocation> locations;
  /// The folder of the standard library on this host. It is not stored.
  std::string standardLibrary;

  /// Sets the folder, and puts it in place of `<stdlib>` in the paths.
  void locateStandardLibrary(llvm::StringRef folder);
  /// The path as bytecode and disassembly hold it: the same wherever the standard library lies.
  std::string portablePathOf(const SourceFile &file) const;

  /// By its path, or by the end of that.
  std::optional<FileId> findFile(llvm::StringRef name) const;

  /// The language of the line, in which advice about it is spelled.
  Language languageAt(LocationId id) const { return files[locations[id].file].language; }

  /// The location itself, and then each parent in turn.
  std::vector<LocationId> chainFrom(LocationId id) const {
    std::vector<LocationId> chain{id};
    while (const std::optional<LocationId> parent = locations[chain.back()].parent)
      chain.push_back(*parent);
    return chain;
  }

  /// The end of the chain of parents: the line that the user's own file holds.
  LocationId outermost(LocationId id) const {
    while (locations[id].parent)
      id = *locations[id].parent;
    return id;
  }
};

} // namespace ptovm
