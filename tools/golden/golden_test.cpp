#include "tools/golden/golden_test.h"

#include "assembler/builder/assembly.h"
#include "assembler/cxx/clang/clang_program.h"
#include "interp/io/files.h"
#include "isa/support/spaces.h"
#include "isa/support/text.h"
#include "tools/golden/golden_file.h"
#include "tools/session/data_folders.h"
#include "tools/support/line_diff.h"
#include "tools/support/shell_words.h"

#include <llvm/Support/Path.h>

#include <set>

namespace ptovm {
namespace {

class GoldenRun {
public:
  GoldenRun(const std::string &path, const GoldenFile &file, const GoldenSettings &settings)
      : file_(file), settings_(settings), name_(llvm::sys::path::filename(path)) {
    llvm::SmallString<256> folder(llvm::sys::path::parent_path(path));
    (void)llvm::sys::fs::make_absolute(folder);
    llvm::sys::path::remove_dots(folder);
    folder_ = std::string(folder);
  }

  /// Returns the failures, other than of the output block.
  std::string run() {
    for (const GoldenFile::Invocation &invocation : file_.invocations())
      // What a test that has failed would save may be what an earlier line compares with.
      if (failure_.empty() || !hasOption(invocation, "--out"))
        output_ += invoke(invocation);
    if (file_.invocations().empty())
      output_ = invoke({"run"});
    // The REPL's exit status says nothing of expectations.
    for (const GoldenFile::Invocation &script : file_.invocations())
      if (script.command == "repl" &&
          (hasOption(script, "--compare") || (file_.invocations().size() == 1 && hasExpectations_)))
        invoke({"run", script.options});

    for (const GoldenFile::DemandedError &demanded : file_.errors())
      if (!metErrors_.contains(demanded.line))
        failure_ +=
            formatText("line {}: expected an assembly {} containing '{}'\n", demanded.line,
                       demanded.severity == Severity::Error ? "error" : "warning", demanded.text);
    if (failure_.empty() && !hasExpectations_ && file_.errors().empty() && !file_.output() &&
        !file_.statesVerdict())
      failure_ =
          formatText("it checks nothing: add an {}, a ';; error:' or an ';; output:' block\n",
                     namesCxx(name_) ? "assert" : ".expect");
    return failure_;
  }

  const std::string &output() const { return output_; }

private:
  static bool hasOption(const GoldenFile::Invocation &invocation, llvm::StringRef name) {
    return llvm::any_of(invocation.options,
                        [&](llvm::StringRef word) { return word.split('=').first == name; });
  }

  std::string invoke(const GoldenFile::Invocation &invocation) {
    std::vector<std::string> arguments = {invocation.command,
                                          name_.starts_with('-') ? "./" + name_ : name_};
    llvm::append_range(arguments, invocation.options);
    hasExpectations_ |= hasOption(invocation, "--compare");

    std::string text;
    llvm::raw_string_ostream stream(text);
    Surroundings surroundings{stream, invocation.input, folder_};
    surroundings.keepsOutput = true;
    bool refusedAsDemanded = false;
    surroundings.onAssembled = [&](const Assembly &assembly) {
      const Module &module = assembly.module;
      hasExpectations_ |= !module.expectations.empty() || !module.expectedFindings.empty();
      hasExpectations_ |= namesCxx(name_) &&
                          std::ranges::count(module.code, Opcode::Assert, &Instruction::opcode) > 0;
      refusedAsDemanded = !assembly.ok();
      for (const Diagnostic &diagnostic : assembly.diagnostics)
        if (diagnostic.isError())
          refusedAsDemanded &= meetDemands(diagnostic, module.sources);
        else
          judgeWarning(diagnostic, module.sources);
    };
    const Verdict verdict = settings_.runCommand(arguments, surroundings);

    // The output must not depend on where the test or the standard library lies.
    text = replaceEvery(text, standardLibraryFolder(), "<stdlib>");
    text = normalizeOutput(replaceEvery(text, folder_ + "/", ""));
    const bool isStated = verdict == Verdict::Error && !invocation.verdict.findings.empty();
    if (verdict != Verdict::Ok && !refusedAsDemanded && !isStated)
      failure_ += formatText(
          "'ptovm {}' exited with status {}{}", joinForShell(arguments), indexOf(verdict),
          llvm::StringRef(failure_).contains(text) ? ", likewise\n" : ":\n" + text);
    failure_ += findContradictions(invocation.verdict, text);
    return text;
  }

  /// A file that expects some warnings of the assembler expects no others.
  void judgeWarning(const Diagnostic &warning, const SourceMap &sources) {
    if (std::ranges::count(file_.errors(), Severity::Warning,
                           &GoldenFile::DemandedError::severity) > 0 &&
        !meetDemands(warning, sources))
      failure_ +=
          formatText("line {}: unexpected warning: {}\n",
                     warning.sites.empty() ? 0 : sources.locations[warning.sites[0].location].line,
                     warning.message);
  }

  /// Whether a marker asks for this error or warning: on its line, or on one that expands to it.
  bool meetDemands(const Diagnostic &error, const SourceMap &sources) {
    if (error.sites.empty())
      return false;
    const std::string text =
        plainSpaces(formatText("{}\n{}\n{}", error.message, error.sites.front().label, error.help));
    const FileId testFile = sources.locations[sources.outermost(error.sites.front().location)].file;
    bool met = false;
    for (const LocationId id : sources.chainFrom(error.sites.front().location))
      for (const GoldenFile::DemandedError &demanded : file_.errors())
        if (sources.locations[id].file == testFile && sources.locations[id].line == demanded.line &&
            demanded.severity == error.severity && llvm::StringRef(text).contains(demanded.text)) {
          metErrors_.insert(demanded.line);
          met = true;
        }
    return met;
  }

  const GoldenFile &file_;
  const GoldenSettings &settings_;
  std::string name_;
  std::string folder_;
  std::string output_;
  std::string failure_;
  bool hasExpectations_ = false;
  std::set<uint32_t> metErrors_;
};

void judgeGoldenFile(GoldenResult &result, const GoldenSettings &settings) {
  const GoldenFile file(readFile(result.path, 0)->getBuffer(), namesCxx(result.path));
  if (!file.defect().empty()) {
    result.failure = file.defect() + "\n";
    return;
  }
  if (namesCxx(result.path))
    if (llvm::Expected<std::string> clang = cxx::findClang(); !clang) {
      result.skipped = llvm::toString(clang.takeError());
      return;
    }
  GoldenRun run(result.path, file, settings);
  result.failure = run.run();
  const std::string output = comparableOutput(run.output());
  if (!file.output() || *file.output() == output)
    return;
  if (settings.update && result.passed()) {
    writeFile(result.path, [&](llvm::raw_ostream &out) { out << file.withOutput(run.output()); });
    result.updated = true;
    return;
  }
  result.failure +=
      "the output differs:\n--- expected\n+++ actual\n" + diffLines(*file.output(), output);
}

} // namespace

GoldenResult runGoldenTest(const std::string &path, const GoldenSettings &settings) {
  const auto start = std::chrono::steady_clock::now();
  GoldenResult result{path};
  try {
    judgeGoldenFile(result, settings);
  } catch (const std::exception &error) {
    result.failure = formatText("{}\n", error.what());
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

} // namespace ptovm
