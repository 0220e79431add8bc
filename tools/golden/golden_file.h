// The `;;` comments that make a program a test.
#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/support/saved_text.h"
#include "tools/golden/stated_verdict.h"

#include <optional>
#include <string>
#include <vector>

namespace ptovm {

struct Marker;

class GoldenFile {
public:
  struct Invocation {
    std::string command; ///< `run`, `explore`, `fix` or `repl`.
    std::vector<std::string> options;
    std::string input; ///< The REPL's script.
    StatedVerdict verdict;
  };
  struct DemandedError {
    uint32_t line = 0;
    std::string text;
    Severity severity = Severity::Error;
  };

  explicit GoldenFile(llvm::StringRef contents, bool isCxx = false);

  /// In file order; the script stands where its first line does.
  const std::vector<Invocation> &invocations() const { return invocations_; }
  const std::vector<DemandedError> &errors() const { return errors_; }
  /// Whether it has a marker, or a near miss of one.
  bool hasMarkers() const;
  /// Whether any command has a `StatedVerdict`.
  bool statesVerdict() const;
  /// The `;; output:` block, in the form that `comparableOutput` gives.
  const std::optional<std::string> &output() const { return output_; }
  /// Why the file cannot be a test; empty if it can.
  const std::string &defect() const { return defect_; }

  /// The file's bytes with another output in the block that it has.
  std::string withOutput(llvm::StringRef output) const;

private:
  void readLine(llvm::StringRef line, uint32_t number);
  void readMarker(const Marker &marker, uint32_t number);
  void readVerdict(const Marker &marker, uint32_t number);
  void readOutputBlock(llvm::StringRef rest);
  /// The first one stands, since it may be the cause of the others.
  void noteDefect(std::string defect);
  Invocation &script();

  SavedText saved_;
  std::string lineEnd_ = "\n"; ///< The last one before the lines of the block.
  std::string blockPrefix_;    ///< What stands before the `;;` of each line of the block.
  size_t blockHeaderEnd_ = 0;  ///< Just after `;; output:`.
  size_t blockEnd_ = 0;        ///< After its last line and that line's end.
  std::vector<Invocation> invocations_;
  size_t lastNamed_ = 0; ///< The invocation of the last line that named one.
  std::vector<DemandedError> errors_;
  std::optional<std::string> output_;
  std::string defect_;
};

/// Ends every line with one `\n` and no blank, since editors change both.
std::string normalizeOutput(llvm::StringRef output);
/// Also makes every kind of space an ASCII one.
std::string comparableOutput(llvm::StringRef output);

} // namespace ptovm
