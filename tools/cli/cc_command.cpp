#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/diag/render.h"
#include "isa/support/words.h"
#include "tools/cli/command.h"
#include "tools/host/toolchain.h"
#include "tools/report/text_report.h"
#include "tools/support/output_guard.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/ThreadPool.h>

namespace ptovm {
namespace {

class CcCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addCompilerFlag(
        options, "FILES", "FILE",
        "C++ and C files, objects and libraries, among any flags of Clang and its linker");
    options.text("-o,--output", "FILE", "The program, library or object to make (default a.out)",
                 output_);
    options.toggle("-c", "Make an object of each source file, and do not link", compilesOnly_);
    addCompilerFlag(options, "-D", "NAME=VALUE", "Define a macro");
    addCompilerFlag(options, "-I", "DIR", "Search this folder for headers");
    addCompilerFlag(options, "-l", "NAME", "Link a library");
    OptionList shared;
    addAssemblyOptions(shared, assembly_);
    for (const Option &option : shared.all())
      if (findWord("--arch --card --core --limit", option.names))
        options.add("", "", "", {}) = option;
    options.number("-j,--jobs", "Compile this many files at once (default: one for each host core)",
                   jobs_, 1, 1024);
  }

  std::vector<std::string> takeForeignWords(llvm::ArrayRef<std::string> typed) override {
    const std::vector<std::string> expanded = withResponseFilesRead(typed);
    llvm::ArrayRef<std::string> words = expanded;
    std::vector<std::string> own;
    while (!words.empty()) {
      const llvm::StringRef word = words.front();
      const bool takesValue =
          findWord("-o --output --arch --card --core --limit -j --jobs", word.split('=').first)
              .has_value();
      size_t count = takesValue && !word.contains('=') ? 2 : 1;
      if (takesValue || word.starts_with("-o") || word.starts_with("-j") ||
          findWord("-c -h --help --json -q --quiet", word))
        llvm::append_range(own, words.take_front(count));
      else
        count = flags_.take(words);
      words = words.drop_front(std::min(count, words.size()));
    }
    return own;
  }

  Verdict execute(Console &console) override {
    const std::vector<CompilerFlags::LinkWord> sources = checkFiles(console);
    Toolchain toolchain(flags_, assembly_, console.err.colors_enabled() && !console.json);
    std::string reports;
    llvm::raw_string_ostream keptForJson(reports);
    llvm::raw_ostream &err = console.json ? keptForJson : console.err;
    std::vector<std::string> products = compileAll(toolchain, sources, err);
    if (!compilesOnly_ && !llvm::is_contained(products, "")) {
      const BuildStep linked = toolchain.link(products);
      err << linked.report;
      products = {linked.product};
    }
    if (llvm::is_contained(products, ""))
      throw Fault(Code::Input, formatText("'{}' was not made", outputs_.front()), reports);
    console.err << reports;
    for (const auto &[product, output] : llvm::zip(products, outputs_))
      deliver(product, console.resolve(output));
    reportOutcome(console, Verdict::Ok, {}, {});
    return Verdict::Ok;
  }

private:
  /// For help and completion: `takeForeignWords` meets these before the parser can.
  static void addCompilerFlag(OptionList &options, std::string name, std::string value,
                              std::string help) {
    options.add(std::move(name), std::move(value), std::move(help), [](llvm::StringRef) {})
        .repeatable();
  }

  /// Names the outputs, and returns the source files.
  std::vector<CompilerFlags::LinkWord> checkFiles(const Console &console) {
    std::vector<CompilerFlags::LinkWord> sources;
    OutputGuard guard(console);
    bool hasFiles = false;
    for (CompilerFlags::LinkWord &word : flags_.link) {
      if (word.text.starts_with("-") ||
          (word.language.empty() && !llvm::sys::fs::exists(console.resolve(word.text))))
        continue;
      hasFiles = true;
      guard.protect(word.text, "an input");
      word.text = console.resolve(word.text);
      if (!word.language.empty())
        sources.push_back(word);
    }
    if (compilesOnly_ ? sources.empty() : !hasFiles)
      throw Fault(Code::Input, "there is no file to build", "see 'ptovm cc --help'");
    if (compilesOnly_ && !output_.empty() && sources.size() > 1)
      throw Fault(Code::Input, "-c with -o takes one source file");
    if (compilesOnly_ && output_.empty())
      for (const CompilerFlags::LinkWord &source : sources)
        outputs_.push_back(llvm::sys::path::stem(source.text).str() + ".o");
    else
      outputs_ = {output_.empty() ? "a.out" : output_};
    if (output_ == "-")
      throw Fault(Code::Input, "-o: what cc makes cannot go to standard output");
    for (const std::string &output : outputs_)
      guard.claim("-o", output);
    if (const auto flag = llvm::find(flags_.dependencies, "-MF"); flag != flags_.dependencies.end())
      guard.claim("-MF", *std::next(flag));
    return sources;
  }

  /// A file that cannot be compiled has an empty path.
  std::vector<std::string> compileAll(Toolchain &toolchain,
                                      llvm::ArrayRef<CompilerFlags::LinkWord> sources,
                                      llvm::raw_ostream &err) const {
    std::vector<BuildStep> steps(sources.size());
    const auto compile = [&](size_t index) {
      try {
        steps[index] = toolchain.compile(sources[index], outputs_[compilesOnly_ ? index : 0]);
      } catch (const Fault &fault) {
        steps[index].report = renderToString({fault.toDiagnostic()}, {}, err.colors_enabled());
      }
    };
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(static_cast<unsigned>(jobs_)));
    for (size_t index = 0; index < sources.size(); ++index)
      pool.async(compile, index);
    pool.wait();
    std::vector<std::string> objects;
    for (const BuildStep &step : steps) {
      err << step.report;
      objects.push_back(step.product);
    }
    return objects;
  }

  static void deliver(const std::string &product, const std::string &output) {
    const auto contents = readFile(product, UINT64_MAX - 1);
    writeFile(output, [&](llvm::raw_ostream &out) { out << contents->getBuffer(); });
    if (const auto permissions = llvm::sys::fs::getPermissions(product);
        permissions && llvm::sys::fs::is_regular_file(output))
      if (const std::error_code error = llvm::sys::fs::setPermissions(output, *permissions))
        refuseFile("write", output, error);
  }

  CompilerFlags flags_;
  AssemblyOptions assembly_;
  uint64_t jobs_ = 0; ///< Zero for one on each host core.
  std::string output_;
  std::vector<std::string> outputs_;
  bool compilesOnly_ = false;
};

} // namespace

std::unique_ptr<Command> makeCcCommand() { return std::make_unique<CcCommand>(); }

} // namespace ptovm
