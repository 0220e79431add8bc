#include "assembler/cxx/clang/compile.h"

#include "assembler/builder/source_text.h"
#include "assembler/cxx/clang/clang_errors.h"
#include "assembler/cxx/clang/clang_flags.h"
#include "assembler/cxx/clang/clang_program.h"
#include "assembler/cxx/clang/rewriter.h"
#include "assembler/cxx/clang/scratch_files.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace ptovm::cxx {
namespace {

/// As a string of C and of YAML. Other bytes than ASCII stay, since a path need not be UTF-8.
std::string quotedPath(llvm::StringRef path) {
  return '"' +
         replaceEvery(replaceEvery(replaceEvery(path, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") +
         '"';
}

std::string withoutEscapes(llvm::StringRef text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool isEscape = text[at] == '\\' && at + 1 < text.size();
    const char c = text[isEscape ? ++at : at];
    plain += isEscape && c == 'n' ? '\n' : c;
  }
  return plain;
}

/// Clang lists the headers that it entered, except system headers, which ptovm's own are. One in
/// UTF-16 stops it first.
std::vector<std::string> headersIn(llvm::StringRef list, llvm::StringRef log) {
  std::vector<std::string> paths;
  for (const llvm::StringRef line : llvm::split(list, '\n'))
    paths.push_back(withoutEscapes(line));
  paths.emplace_back(
      log.split("byte order mark detected in '").second.split("', but encoding").first);
  return paths;
}

/// Clang sees rewritten files in place of the saved ones, through an overlay. Which headers need
/// that is known only after a run, so it is run again if there were any.
class Compilation {
public:
  Compilation(Side side, const AssemblyOptions &options, Compiled &result)
      : side_(side), options_(options), result_(result) {}

  llvm::Error run(const Unit &unit) {
    llvm::Expected<std::string> clang = findClang();
    if (!clang)
      return clang.takeError();
    std::vector<std::string> arguments = clangFlagsFor(side_, options_);
    addMainFile(unit, arguments);
    for (const auto &[path, text] : options_.editedHeaders)
      replace(path, rewrite(text));
    const uint64_t mostBytes =
        std::clamp(options_.limits.memoryBytes, mostClangBytes / 16, mostClangBytes);
    for (uint64_t round = 0; round <= options_.limits.includeDepth; ++round) {
      const std::string overlay =
          save(formatText("{\"version\": 0, \"use-external-names\": false, \"roots\": [{}]}",
                          llvm::join(overlay_, ", ")));
      const std::string headersFile = save("");
      const std::string bitcodeFile = save("");
      const std::string logFile = save("");
      if (!saveError_.empty())
        return llvm::createStringError(saveError_);
      std::vector<std::string> words = arguments;
      words.insert(words.end(), {"-ivfsoverlay", overlay, "-Xclang", "-header-include-file",
                                 "-Xclang", headersFile, "-o", bitcodeFile});
      llvm::Expected<int> status = runClang(*clang, words, logFile, mostBytes);
      const std::string log = read(logFile);
      if (log.find("LLVM ERROR: out of memory") != std::string::npos ||
          log.find("std::bad_alloc") != std::string::npos) {
        llvm::consumeError(status.takeError());
        return llvm::createStringError(
            formatText("Clang needs more than {} MiB for it; look for a macro or a template that "
                       "multiplies itself",
                       mostBytes >> 20));
      }
      if (!status)
        return llvm::createStringError("Clang failed: " + llvm::toString(status.takeError()));
      const size_t replaced = overlay_.size();
      if (llvm::Error error = addHeaders(headersIn(read(headersFile), log)))
        return error;
      if (overlay_.size() == replaced)
        return finish(*status, bitcodeFile, log);
    }
    return llvm::createStringError(
        limitExceeded(options_.limits, &ResourceLimits::includeDepth, "the nesting of headers")
            .message);
  }

private:
  std::string rewrite(llvm::StringRef text) const {
    return rewriteForClang(text, side_ == Side::Host ? KernelBodies::Blanked : KernelBodies::Kept);
  }

  /// The path of a new file. A failure is told before Clang runs.
  std::string save(llvm::StringRef text) {
    llvm::Expected<std::string> path = scratch_.add("tmp", text);
    if (path)
      return *path;
    saveError_ = llvm::toString(path.takeError());
    return {};
  }

  static std::string read(const std::string &path) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

  void replace(llvm::StringRef path, llvm::StringRef text) {
    llvm::SmallString<128> absolute(path);
    if (const std::error_code error = llvm::sys::fs::make_absolute(absolute))
      saveError_ = "cannot find the working folder: " + error.message();
    overlay_.push_back(formatText(R"({"type": "file", "name": {}, "external-contents": {}})",
                                  quotedPath(absolute), quotedPath(save(text))));
  }

  void addMainFile(const Unit &unit, std::vector<std::string> &arguments) {
    const std::string path = asClangPath(unit.path);
    const std::string text = rewrite(unit.text) + "\n\n" + unit.appendix + "\n";
    arguments.insert(arguments.end(), {"-x", "c++"});
    // Clang's driver looks for its input on the disk, and takes `@name` for a file of options.
    if (llvm::sys::fs::is_regular_file(path) && !llvm::sys::path::filename(path).starts_with("@")) {
      replace(path, text);
      arguments.push_back(path);
    } else {
      // In a folder of its own, so that its `#include` finds no stranger's temporary file.
      constexpr llvm::StringLiteral standIn = "/ptovm-source/main";
      replace(standIn, formatText("#line 1 {}\n{}", quotedPath(path), text));
      arguments.insert(arguments.end(), {save("#include " + quotedPath(standIn)), "-iquote",
                                         llvm::sys::path::parent_path(path).str()});
    }
    known_.insert(sourceNameOf(path));
  }

  llvm::Error addHeaders(llvm::ArrayRef<std::string> paths) {
    for (const std::string &path : paths) {
      const std::string name = sourceNameOf(path);
      if (!llvm::sys::fs::is_regular_file(path) || !known_.insert(name).second)
        continue;
      if (const auto edited = options_.editedHeaders.find(name);
          edited != options_.editedHeaders.end()) {
        result_.sources.files.push_back({name, edited->second, Language::Cxx});
        continue;
      }
      const auto buffer = llvm::MemoryBuffer::getFile(path);
      const llvm::StringRef saved = buffer ? (*buffer)->getBuffer() : "";
      if (saved.size() > options_.limits.sourceBytes)
        return llvm::createStringError(
            limitExceeded(options_.limits, &ResourceLimits::sourceBytes, name).message);
      llvm::Expected<std::string> text =
          buffer ? decodeSource(saved) : llvm::errorCodeToError(buffer.getError());
      if (!text)
        return llvm::createStringError(
            formatText("cannot include '{}': {}", name, llvm::toString(text.takeError())));
      // Clang reads CR LF itself.
      if (const std::string rewritten = rewrite(*text);
          rewritten != replaceEvery(saved, "\r\n", "\n"))
        replace(path, rewritten);
      result_.sources.files.push_back({validText(name), std::move(*text), Language::Cxx});
    }
    return llvm::Error::success();
  }

  llvm::Error finish(int status, const std::string &bitcodeFile, llvm::StringRef log) {
    if (status == 0)
      result_.bitcode = read(bitcodeFile);
    if (!result_.bitcode.empty())
      return llvm::Error::success();
    result_.errors = readClangErrors(log, result_.sources);
    // Clang takes a write that fails for a crash of its own, and may be unable to say even that.
    const llvm::StringRef said = log.split('\n').first;
    if (result_.errors.empty())
      return llvm::createStringError(
          formatText("Clang ended with status {} and no result: {}", status,
                     said.empty() || said.starts_with("PLEASE submit")
                         ? "it has crashed, or the temporary folder (TMPDIR) is full"
                         : said));
    return llvm::Error::success();
  }

  Side side_;
  const AssemblyOptions &options_;
  Compiled &result_;
  std::vector<std::string> overlay_;
  llvm::StringSet<> known_;
  ScratchFiles scratch_;
  std::string saveError_;
};

} // namespace

Compiled compile(const Unit &unit, Side side, const AssemblyOptions &options) {
  Compiled result;
  result.sources.files.push_back(
      {validText(sourceNameOf(asClangPath(unit.path))), unit.text, Language::Cxx});
  if (llvm::Error error = Compilation(side, options, result).run(unit))
    result.errors.emplace_back(
        Code::Assembly,
        validText(formatText("{}: {}", unit.path, llvm::toString(std::move(error)))));
  return result;
}

} // namespace ptovm::cxx
