// What goes into a front end, and what comes out.
#pragma once

#include "assembler/builder/limits.h"
#include "isa/module/module.h"

#include <map>

namespace ptovm {

/// The cores that a C++ kernel runs on.
enum class CoreChoice : uint8_t { Vector, Cube, Mixed };
inline constexpr llvm::StringLiteral coreChoiceWords = "vector cube mixed";

/// What the command line can override.
struct AssemblyOptions {
  std::optional<Product> product;
  std::optional<uint32_t> ranks;
  std::optional<uint32_t> blocks;
  std::optional<SyncMode> sync;
  /// `-D NAME=EXPRESSION`. For C++, the value of `-D NAME` is empty and that of `-D NAME=` a space.
  std::vector<std::pair<std::string, std::string>> defines;
  std::vector<std::string> includeFolders; ///< Searched in order.
  std::string standardLibrary;             ///< The folder that is searched last.
  ResourceLimits limits;

  // Only C++ reads these.
  std::string entry; ///< A kernel's name or a template instance; empty for all kernels.
  std::optional<CoreChoice> core;
  std::vector<std::string> compilerFlags; ///< Further arguments of Clang, from `ptovm cc`.
  /// Texts in place of the saved ones, by the paths that the source map gives the headers.
  std::map<std::string, std::string> editedHeaders;

  /// Of a program that says nothing itself.
  Product productOrDefault() const { return product.value_or(Product{Arch::A2A3}); }
};

struct Assembly {
  /// Fit to run only if `ok`. Its source map always holds the sites of the diagnostics.
  Module module;
  Diagnostics diagnostics;

  bool ok() const { return !hasError(diagnostics); }
};

} // namespace ptovm
