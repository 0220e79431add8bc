// One record for everything that is reported, from an assembly error to a race.
#pragma once

#include "isa/support/ids.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace ptovm {

enum class Severity : uint8_t { Error, Warning };

enum class Code : uint8_t {
#define CODE(id, number, name, severity, summary) id = number,
#include "isa/diag/codes.def"
#undef CODE
};

struct CodeInfo {
  Code code;
  llvm::StringLiteral name;
  Severity severity;
  llvm::StringLiteral summary;
};

llvm::ArrayRef<CodeInfo> allCodes();
const CodeInfo &infoOf(Code code);
std::optional<Code> findCode(llvm::StringRef name);

/// Who executed a line.
struct Actor {
  RankId rank{};
  std::string core; ///< Such as `vector0`.
  std::string pipe; ///< Such as `mte2`.
};

struct Site {
  LocationId location{};
  std::string label; ///< What this line did, such as "writes it here".
  std::optional<Actor> actor;
};

/// One line of assembly that a finding asks for.
struct Insertion {
  enum class Place : uint8_t { Before, After };
  Place place = Place::Before;
  CodeIndex anchor{};
  std::string text;
};

struct Diagnostic {
  Code code = Code::Assembly;
  Severity severity = Severity::Error;
  std::string message;
  std::string help;
  std::vector<Site> sites; ///< The main one first.
  /// `help` in a form that `ptovm fix` can apply. Empty when no insertion can help.
  std::vector<Insertion> insertions;
  uint64_t count = 1;    ///< How often the same lines met.
  bool expected = false; ///< Named by `.expect finding`, so it is not counted as an error.

  Diagnostic() = default;
  Diagnostic(Code code, std::string message);

  Diagnostic &at(LocationId location, std::string label = {}, std::optional<Actor> actor = {});
  Diagnostic &withHelp(std::string text);
  bool isError() const { return severity == Severity::Error && !expected; }
};

using Diagnostics = std::vector<Diagnostic>;

bool hasError(const Diagnostics &diagnostics);

} // namespace ptovm
