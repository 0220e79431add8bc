#include "interp/state/fault.h"
#include "tools/cli/command.h"
#include "tools/golden/golden_suite.h"
#include "tools/golden/junit.h"
#include "tools/report/json_report.h"
#include "tools/report/text_report.h"
#include "tools/support/output_guard.h"
#include "tools/support/parallelism.h"
#include "tools/support/shell_words.h"

#include <llvm/Support/Regex.h>

namespace ptovm {
namespace {

Verdict runQuietly(llvm::ArrayRef<std::string> words, const Surroundings &surroundings) {
  Console console(surroundings, surroundings.out);
  console.quiet = true;
  return runCommandLine(words, console);
}

void printGoldenResult(llvm::raw_ostream &out, const GoldenResult &result) {
  if (result.updated)
    out << "UPDATED " << result.path << '\n';
  if (result.passed())
    return;
  out.changeColor(llvm::raw_ostream::RED, /*Bold=*/true) << "FAIL";
  out.resetColor() << ' ' << result.path << '\n' << result.failure << '\n';
  out.flush();
}

class TestCommand final : public Command {
public:
  void declare(OptionList &options) override {
    options
        .texts("PATH", "FILE", "Test files, and folders to search for .pto and C++ tests", paths_)
        .required();
    options.toggle("--update", "Rewrite each ';; output:' block that differs", update_);
    options.text("--junit", "FILE", "Also write the results as JUnit XML", junit_);
    options.texts("--filter", "PATTERN",
                  "Run only tests whose path holds this text or regular expression", filters_);
    parallel_.declare(options);
  }

  Verdict execute(Console &console) override {
    const std::vector<std::string> tests = selectTests(console);
    OutputGuard guard(console);
    for (const std::string &path : paths_)
      guard.protect(path, "one of the tests");
    guard.claim("--junit", junit_);

    std::vector<GoldenResult> results;
    ProgressLine progress(console);
    runGoldenTests(tests, {runQuietly, update_}, parallel_.threads, [&](GoldenResult result) {
      if (!console.json && (result.updated || !result.passed())) {
        progress.clear();
        printGoldenResult(console.out, result);
      }
      results.push_back(std::move(result));
      progress.update([&] { return formatText("{} of {} tests", results.size(), tests.size()); });
    });
    progress.clear();
    if (!junit_.empty())
      console.save(junit_, [&](llvm::raw_ostream &out) { writeJunit(out, results); });
    return summarize(console, results);
  }

private:
  bool passesFilters(llvm::StringRef path) const {
    return filters_.empty() || llvm::any_of(filters_, [&](const std::string &filter) {
             return path.contains(filter) || llvm::Regex(filter).match(path);
           });
  }

  /// A shard may get none, and passes; a suite that has none is an error.
  std::vector<std::string> selectTests(const Console &console) const {
    std::vector<std::string> paths;
    paths.reserve(paths_.size());
    for (const std::string &path : paths_)
      paths.push_back(console.resolve(path));
    uint64_t matches = 0;
    std::vector<std::string> selected;
    for (std::string &test : findGoldenTests(paths, CxxTests::Include))
      if (passesFilters(test) && parallel_.includes(matches++))
        selected.push_back(std::move(test));
    if (matches == 0)
      throw Fault(Code::Input, formatText("no test: no .pto file under {}{}", joinForShell(paths_),
                                          filters_.empty() ? "" : " matches --filter"));
    return selected;
  }

  static Verdict summarize(const Console &console, llvm::ArrayRef<GoldenResult> results) {
    const auto isSkipped = [](const GoldenResult &result) { return !result.skipped.empty(); };
    const auto skipped = llvm::count_if(results, isSkipped);
    const auto failed = std::ranges::count(results, false, &GoldenResult::passed);
    const auto passed = std::ssize(results) - failed - skipped;
    const std::string why = skipped == 0 ? "" : llvm::find_if(results, isSkipped)->skipped;
    if (skipped != 0 && skipped == std::ssize(results))
      throw Fault(Code::Input, "no test can run: " + why);
    const Verdict verdict = failed == 0 ? Verdict::Ok : Verdict::Error;
    if (!console.json) {
      console.out << formatText("{} passed, {} failed{}\n", passed, failed,
                                skipped == 0 ? "" : formatText(", {} skipped: {}", skipped, why));
      return verdict;
    }
    Json tests = Json::array();
    for (const GoldenResult &result : results)
      tests.push_back({{"file", result.path},
                       {"passed", result.passed() && !isSkipped(result)},
                       {"skipped", isSkipped(result)},
                       {"updated", result.updated},
                       {"failure", result.failure}});
    writeJsonReport(console, verdict, {}, {}, [&](JsonObjectStream &report) {
      report.add("passed", passed);
      report.add("failed", failed);
      report.add("skipped", skipped);
      report.add("tests", tests);
    });
    return verdict;
  }

  std::vector<std::string> paths_;
  std::vector<std::string> filters_;
  std::string junit_;
  bool update_ = false;
  Parallelism parallel_;
};

} // namespace

std::unique_ptr<Command> makeTestCommand() { return std::make_unique<TestCommand>(); }

} // namespace ptovm
