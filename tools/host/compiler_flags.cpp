#include "tools/host/compiler_flags.h"

#include "interp/state/fault.h"
#include "isa/support/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral preprocessorFlags =
    "-D -U -I -isystem -iquote -idirafter -include -imacros";
/// Their value is the rest of the word, or else the next word.
constexpr llvm::StringLiteral otherValueFlags = "-l -L -x -MF -MT -MQ";
/// Their value is always the next word.
constexpr llvm::StringLiteral pairedFlags =
    "-Xlinker -Xclang -mllvm -z -u -T -B -target --sysroot -isysroot --param";
/// ptovm's runtime stands for them.
constexpr llvm::StringLiteral vendorLibraries =
    "ascendcl acl_rt runtime runtime_camodel c_sec tiling_api platform nnopbase";
constexpr llvm::StringLiteral idleVendorFlags =
    "-Xhost-start -Xhost-end --cce-fatobj-link --cce-enable-print --cce-pto-enable";

bool isAmong(llvm::StringRef words, llvm::StringRef word) {
  return findWord(words, word).has_value();
}

llvm::StringRef valueFlagOf(llvm::StringRef word) {
  if (isAmong(pairedFlags, word))
    return word;
  for (const llvm::StringRef flags : {preprocessorFlags, otherValueFlags})
    for (const llvm::StringRef flag : llvm::split(flags, ' '))
      if (word.starts_with(flag))
        return flag;
  return {};
}

/// A build names the folders of the vendor's headers, which must not hide ptovm's.
bool holdsVendorHeaders(const std::string &folder) {
  return llvm::any_of(std::array{"/pto/pto-inst.hpp", "/acl/acl.h", "/runtime/rt.h"},
                      [&](const char *header) { return llvm::sys::fs::exists(folder + header); });
}

/// From `dav-c220-vec`, `dav-2201` or `Ascend910B1`.
std::optional<Product> productOfVendorName(llvm::StringRef name) {
  if (name.starts_with("dav-c220"))
    return Product{Arch::A2A3};
  if (name.starts_with("dav-c310"))
    return Product{Arch::A5};
  if (name.starts_with("dav-l300"))
    return Product{Arch::KirinX90};
  if (name.starts_with("dav-l311"))
    return Product{Arch::Kirin9030};
  name.consume_front("dav-");
  return findProduct(name);
}

} // namespace

std::vector<std::string> withResponseFilesRead(llvm::ArrayRef<std::string> words) {
  llvm::SmallVector<const char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(word.c_str());
  llvm::BumpPtrAllocator storage;
  if (llvm::Error error = llvm::cl::ExpansionContext(storage, llvm::cl::TokenizeGNUCommandLine)
                              .expandResponseFiles(pointers))
    throw Fault(Code::Input, llvm::toString(std::move(error)));
  return {pointers.begin(), pointers.end()};
}

size_t CompilerFlags::take(llvm::ArrayRef<std::string> words) {
  const llvm::StringRef word = words.front();
  const llvm::StringRef flag = valueFlagOf(word);
  if (!flag.empty() && word == flag) {
    if (words.size() == 1)
      throw Fault(Code::Input, formatText("{} needs a value", word));
    takeValue(flag, words[1]);
    return 2;
  }
  if (!flag.empty()) {
    takeValue(flag, word.drop_front(flag.size()).str());
  } else if (!word.starts_with("-")) {
    takeFile(word);
  } else if (word.starts_with("--cce") || word.starts_with("--npu") || word.starts_with("-Xhost")) {
    takeVendorFlag(word);
  } else if (isAmong("- -E -S -M -MM -fsyntax-only -emit-llvm -static", word)) {
    throw Fault(Code::Input, formatText("{} is not supported", word),
                "ptovm cc makes programs, shared libraries and object files from named files");
  } else if (word.starts_with("-std=") || word.starts_with("--std=") || word == "-fenable-matrix") {
    preprocessor.push_back(word.str());
  } else if (isAmong("-MD -MMD -MP", word)) {
    dependencies.push_back(word.str());
  } else if (word.starts_with("-Wl,") || isAmong("-shared --shared -rdynamic -s -pie", word)) {
    link.push_back({word.str()});
  } else {
    hostOnly.push_back(word.str());
  }
  return 1;
}

void CompilerFlags::takeFile(llvm::StringRef path) {
  const llvm::StringRef extension = llvm::sys::path::extension(path);
  link.push_back({path.str(), isAmong(".o .a .so", extension)         ? ""
                              : !language_.empty()                    ? language_
                              : namesCxx(path) || extension == ".c++" ? "c++"
                              : extension == ".c"                     ? "c"
                                                                      : ""});
}

void CompilerFlags::takeValue(llvm::StringRef flag, const std::string &value) {
  if (flag == "-x") {
    if (!isAmong("c c++ cce asc none", value))
      throw Fault(Code::Input, formatText("-x {}: ptovm cc compiles only C and C++", value));
    language_ = value == "none" ? "" : value == "c" ? "c" : "c++";
  } else if (flag == "-l" || flag == "-L") {
    if (flag == "-L" || !isAmong(vendorLibraries, value))
      link.push_back({flag.str() + value});
  } else if (flag == "-Xlinker") {
    link.insert(link.end(), {{flag.str()}, {value}});
  } else if (flag.starts_with("-M")) {
    dependencies.insert(dependencies.end(), {flag.str(), value});
  } else if (!isAmong(preprocessorFlags, flag) || value.starts_with("_FORTIFY_SOURCE")) {
    if (!value.starts_with("-cce-"))
      hostOnly.insert(hostOnly.end(), {flag.str(), value});
  } else {
    const bool comesLast = (flag == "-I" || flag == "-isystem") && holdsVendorHeaders(value);
    preprocessor.insert(preprocessor.end(), {comesLast ? "-idirafter" : flag.str(), value});
  }
}

void CompilerFlags::takeVendorFlag(llvm::StringRef word) {
  const auto [flag, value] = word.split('=');
  const std::optional<Product> named = productOfVendorName(value);
  if (named && isAmong("--cce-aicore-arch --npu-arch --cce-soc-version", flag)) {
    product = product.value_or(*named).overriddenBy(named);
    if (flag == "--cce-aicore-arch")
      core = value.ends_with("-vec")    ? CoreChoice::Vector
             : value.ends_with("-cube") ? CoreChoice::Cube
                                        : CoreChoice::Mixed;
  } else if (flag == "--cce-soc-core-type" && isAmong("VecCore CubeCore", value)) {
    core = value == "VecCore" ? CoreChoice::Vector : CoreChoice::Cube;
  } else if (!isAmong(idleVendorFlags, word)) {
    throw Fault(Code::Input, formatText("{} is not supported", word),
                "--arch and --core choose the device and the kind of core");
  }
}

} // namespace ptovm
