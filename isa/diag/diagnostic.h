// One record for everything that is reported, from an assembly error to a race.
#pragma once

#include "isa/diag/sync_step.h"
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

/// An element of GM that a run has left with another value than was expected.
struct WrongElement {
  RankId rank{};
  GlobalId tensor{};
  int64_t offset = 0; ///< In bytes.
  uint64_t bits = 0;  ///< What it holds.
};

struct Diagnostic {
  Code code = Code::Assembly;
  Severity severity = Severity::Error;
  std::string message;
  std::string help;
  std::vector<Site> sites; ///< The main one first.
  /// `help` in a form that `ptovm fix` can apply. Any one is enough, and the best comes first.
  std::vector<Repair> repairs;
  std::vector<Unmatched> unmatched; ///< The likeliest cause first.
  /// A lost line is known by the place of its other half. One finding `explains` it, and those that
  /// go away when it is restored have the same place in `follows`.
  std::optional<LocationId> explains;
  std::optional<LocationId> follows;
  /// The first one of an `expect` finding, until the lines behind it have been added as sites.
  std::optional<WrongElement> wrongElement;
  /// The token of the other schedule under which it was met. Empty for the run's own.
  std::string replay;
  std::string reproduce; ///< The command that repeats that schedule.
  uint64_t count = 1;    ///< How often the same lines met.
  bool expected = false; ///< Named by `.expect finding`, so it is not counted as an error.

  Diagnostic() = default;
  Diagnostic(Code code, std::string message);

  Diagnostic &at(LocationId location, std::string label = {}, std::optional<Actor> actor = {});
  Diagnostic &withHelp(std::string text);
  /// An `input` finding that no core has met: the run itself cannot be used.
  bool isRefusedInput() const { return code == Code::Input && (sites.empty() || !sites[0].actor); }
  bool isError() const { return severity == Severity::Error && !expected; }
};

using Diagnostics = std::vector<Diagnostic>;

bool hasError(const Diagnostics &diagnostics);

/// The position of the finding that `finding` follows from, if that is among `all`.
std::optional<size_t> causeOf(const Diagnostic &finding, const Diagnostics &all);
/// Whether text shows it only as a line under its cause. An error never hides under what is none.
bool isFolded(const Diagnostic &finding, const Diagnostics &all);

} // namespace ptovm
