// Where the result of a command that edits a program goes: `-o`, and the diff.
#pragma once

#include "tools/fix/source_files.h"
#include "tools/report/json_report.h"
#include "tools/session/prepared_run.h"

namespace ptovm {

class EditOutput {
public:
  struct Result {
    const EditedFiles &files;
    const Diagnostics &findings;
    const SourceMap &sources;
    const RunAssumptions &assumed;
  };

  /// `command` is a verb, such as "fix". `program` must outlive it.
  EditOutput(llvm::StringRef command, const ProgramRequest &program)
      : command_(command), program_(program) {}

  void declare(OptionList &options, llvm::StringRef help);
  /// The result may replace the program, but nothing else that is read.
  void claim(const PreparedRun &original, const Console &console) const;
  /// Does nothing without `-o`, or unless the findings are clean.
  void save(const EditedFiles &files, const Diagnostics &findings, const Console &console) const;
  /// In JSON with `members`, or as the diff, the findings and then `summarise`.
  void report(const Result &result, const Console &console,
              llvm::function_ref<void(JsonObjectStream &)> members,
              llvm::function_ref<void()> summarise) const;
  std::string diffOf(const EditedFiles &files, const Console &console) const;

  /// The ends of a summary. Each may be empty.
  static std::string describeHeaders(const EditedFiles &files);
  std::string describeUnwritten() const;
  std::string describeHowToWrite(const EditedFiles &files) const;

private:
  bool isInPlace(const Console &console) const;

  llvm::StringRef command_;
  const ProgramRequest &program_;
  std::string path_;
};

} // namespace ptovm
