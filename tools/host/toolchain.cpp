#include "tools/host/toolchain.h"

#include "assembler/builder/source_text.h"
#include "assembler/cxx/clang/clang_flags.h"
#include "assembler/cxx/clang/clang_program.h"
#include "assembler/cxx/kernels.h"
#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/diag/render.h"
#include "isa/module/codec.h"
#include "tools/session/data_folders.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <future>

namespace ptovm {
namespace {

template <typename T>
T valueOrFault(llvm::Expected<T> result, llvm::StringRef subject = {}) {
  if (!result)
    throw Fault(Code::Input, formatText("{}{}{}", subject, subject.empty() ? "" : ": ",
                                        llvm::toString(result.takeError())));
  return std::move(*result);
}

std::string contentsOfFile(const std::string &path) {
  return readFile(path, UINT32_MAX)->getBuffer().str();
}

/// Whether the text seems to need what the vendor's compiler adds to C++. A wrong yes costs time.
bool mentionsDevice(llvm::StringRef text) {
  return llvm::any_of(
      std::array{"__global__", "ptovm_kernel", "<<<", "__gm__", "__aicore__", "[aicore]"},
      [&](const char *word) { return text.contains(word); });
}

/// The kernels of one file. Instances of a template often have the same errors.
struct KernelBytecode {
  KernelBytecode(const std::vector<KernelModule> &kernels, bool colour) {
    llvm::StringSet<> told;
    for (const auto &[symbol, assembly] : kernels) {
      for (const Diagnostic &finding : assembly.diagnostics)
        if (const std::string text = renderToString({finding}, assembly.module.sources, colour);
            told.size() < maxReportedErrors && told.insert(text).second)
          report += text;
      for (const SourceFile &file : assembly.module.sources.files)
        files.insert(file.path);
      if (assembly.ok())
        bySymbol[symbol] = encode(assembly.module);
      hasErrors |= !assembly.ok();
    }
  }

  llvm::StringMap<std::string> bySymbol;
  std::set<std::string> files;
  std::string report;
  bool hasErrors = false;
};

} // namespace

Toolchain::Toolchain(const CompilerFlags &flags, AssemblyOptions options, bool colour)
    : flags_(flags), options_(std::move(options)), colour_(colour),
      clang_(valueOrFault(cxx::findClang())) {
  if (flags.product)
    options_.product = flags.product->overriddenBy(options_.product);
  options_.core = options_.core ? options_.core : flags.core;
  options_.compilerFlags = flags.preprocessor;
  options_.standardLibrary = standardLibraryFolder();
}

BuildStep Toolchain::run(Words words, llvm::StringRef extension, std::string report) {
  const std::string product =
      valueOrFault(scratch_.add(extension, {}, llvm::sys::fs::all_read | llvm::sys::fs::all_write));
  const std::string log = valueOrFault(scratch_.add("log"));
  words.insert(words.begin(), {"--driver-mode=g++", "-Qunused-arguments", "-fno-crash-diagnostics",
                               colour_ ? "-fcolor-diagnostics" : "-fno-color-diagnostics"});
  words.insert(words.end(), {"-o", product});
  const int status = valueOrFault(cxx::runClang(clang_, words, log), "Clang failed");
  return {status == 0 ? product : "", std::move(report) + contentsOfFile(log)};
}

Toolchain::Words Toolchain::hostWords(const CompilerFlags::LinkWord &source) const {
  Words words{"-fPIC",
              "-D__PTOVM__",
              "-D__PTOVM_HOST__",
              formatText("-D__NPU_ARCH__={}", indexOf(options_.productOrDefault().arch)),
              "-isystem",
              options_.standardLibrary + "/include"};
  for (const std::string &word : flags_.preprocessor)
    if (!word.starts_with("-std=") ||
        llvm::StringRef(word).contains("++") == (source.language != "c"))
      words.push_back(word);
  llvm::append_range(words, flags_.hostOnly);
  words.insert(words.end(), {"-x", source.language, cxx::asClangPath(source.text)});
  return words;
}

Toolchain::Words Toolchain::dependencyWords(const std::string &target) const {
  Words words = flags_.dependencies;
  if (words.empty())
    return words;
  llvm::SmallString<128> file(target);
  llvm::sys::path::replace_extension(file, "d");
  if (!llvm::is_contained(words, "-MF"))
    words.insert(words.end(), {"-MF", std::string(file)});
  if (!llvm::is_contained(words, "-MT") && !llvm::is_contained(words, "-MQ"))
    words.insert(words.end(), {"-MQ", target});
  return words;
}

BuildStep Toolchain::preprocess(const CompilerFlags::LinkWord &source, const Words &more) {
  Words words = hostWords(source);
  llvm::append_range(words, more);
  words.insert(words.end(), {"-E", "-P", "-w", "-D__CCE__"});
  return run(std::move(words), "ii");
}

BuildStep Toolchain::compile(const CompilerFlags::LinkWord &source, const std::string &target) {
  const std::string text = valueOrFault(decodeSource(contentsOfFile(source.text)), source.text);
  Words dependencies = dependencyWords(target);
  const auto includesDeviceCode = [&] {
    const BuildStep expanded = preprocess(source, {});
    return expanded.product.empty() || mentionsDevice(contentsOfFile(expanded.product));
  };
  if (source.language == "c" || (!mentionsDevice(text) && !includesDeviceCode())) {
    Words words = hostWords(source);
    llvm::append_range(words, dependencies);
    words.emplace_back("-c");
    return run(std::move(words), "o");
  }
  std::set<std::string> deviceFiles;
  BuildStep step = compileWithKernels(source.text, text, deviceFiles);
  if (step.product.empty() || dependencies.empty())
    return step;
  // The host's preprocessor skips what is included under `__CCE_AICORE__` or `__DAV_VEC__`.
  deviceFiles.erase(source.text);
  for (const std::string &file : deviceFiles)
    dependencies.insert(dependencies.end(), {"-Xclang", "-fdepfile-entry=" + file});
  if (const BuildStep listed = preprocess(source, dependencies); listed.product.empty())
    step.report +=
        "warning: the file of dependencies may be missing, since Clang says:\n" + listed.report;
  return step;
}

BuildStep Toolchain::compileWithKernels(const std::string &path, std::string text,
                                        std::set<std::string> &deviceFiles) {
  const cxx::Unit unit{path, std::move(text)};
  // A file that only launches kernels never needs this.
  const std::shared_future<KernelBytecode> kernels =
      std::async(llvm::StringRef(unit.text).contains("__global__") ? std::launch::async
                                                                   : std::launch::deferred,
                 [&] { return KernelBytecode(translateKernels(unit, options_), colour_); });

  AssemblyOptions hostOptions = options_;
  // A stub finds the fields of its parameters in the full debug information.
  bool isDebugged = false;
  for (const std::string &word : flags_.hostOnly)
    if (word.starts_with("-g"))
      isDebugged = word != "-g0";
    else
      hostOptions.compilerFlags.push_back(word);
  const Card card = options_.productOrDefault().cardOrDefault().value_or(Card::Ascend910B1);
  const std::string announcement =
      formatText("extern \"C\" void __ptovm_built_for(const char *, unsigned); "
                 "__attribute__((constructor(101))) static void __ptovm_announce() "
                 "{ __ptovm_built_for(\"Ascend{}\", {}); }",
                 nameOf(card), infoOf(card).cubeCores);
  const cxx::Compiled host =
      cxx::compile({unit.path, unit.text, announcement}, cxx::Side::Host, hostOptions);
  if (!host.errors.empty())
    return {"", renderToString(host.errors, host.sources, colour_)};

  bool hasKernels = false;
  const auto bytecodeOf = [&](llvm::StringRef symbol) -> llvm::StringRef {
    hasKernels = true;
    const auto found = kernels.get().bySymbol.find(symbol);
    return found == kernels.get().bySymbol.end() ? llvm::StringRef() : found->second;
  };
  llvm::Expected<std::string> stubbed = hostBitcode(host, bytecodeOf, isDebugged);
  std::string report = hasKernels ? kernels.get().report : "";
  if (hasKernels && kernels.get().hasErrors) {
    llvm::consumeError(stubbed.takeError());
    return {"", std::move(report)};
  }
  if (hasKernels)
    deviceFiles = kernels.get().files;
  const std::string bitcode = valueOrFault(std::move(stubbed), path);
  const std::string file = valueOrFault(scratch_.add("bc", bitcode));
  Words words{"-fPIC"};
  llvm::append_range(words, flags_.hostOnly);
  words.insert(words.end(), {"-c", file});
  return run(std::move(words), "o", std::move(report));
}

BuildStep Toolchain::link(llvm::ArrayRef<std::string> objects) {
  Words words = flags_.hostOnly;
  const std::string *object = objects.begin();
  for (const CompilerFlags::LinkWord &word : flags_.link)
    words.push_back(word.language.empty() ? word.text : *object++);
  const std::string runtime = hostRuntimeLibrary();
  // A library keeps the runtime even if it calls none of it, for whoever loads it to call.
  words.insert(words.end(), {"-Wl,--no-as-needed", runtime, "-Xlinker", "-rpath", "-Xlinker",
                             llvm::sys::path::parent_path(runtime).str()});
  return run(std::move(words), "out");
}

} // namespace ptovm
