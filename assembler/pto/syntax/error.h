// How the PTO IR front end gives up on a file or a function. It never leaves assembler/pto.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <exception>
#include <string>

namespace ptovm::ir {

struct Error : std::exception {
  llvm::StringRef place; ///< A piece of the source text.
  std::string message;
  std::string help;

  Error(llvm::StringRef where, std::string cause, std::string advice = {})
      : place(where), message(std::move(cause)), help(std::move(advice)) {}
  const char *what() const noexcept override { return message.c_str(); }
};

/// The deepest nesting of regions, brackets, types or inlined calls.
inline constexpr unsigned maxNesting = 200;

} // namespace ptovm::ir
