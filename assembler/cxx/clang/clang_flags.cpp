#include "assembler/cxx/clang/clang_flags.h"

#include "isa/support/format.h"

namespace ptovm::cxx {
namespace {

constexpr llvm::StringLiteral fixedClangFlags[] = {
    "--driver-mode=g++", "-std=gnu++17", "-c", "-emit-llvm", "-fPIC",
    // The optimiser would merge loads, delete polls and lose lines.
    "-O1", "-Xclang", "-disable-llvm-passes",
    // With these, the debug information has each file under the name that the user knows.
    "-g", "-fno-discard-value-names", "-fdebug-compilation-dir=.", "-ffile-prefix-map=./=",
    // The first byte of UB has the address 0.
    "-fno-delete-null-pointer-checks",
    // Each operation rounds to its own type.
    "-ffp-contract=off", "-Xclang", "-ffloat16-excess-precision=none", "-Xclang",
    "-fbfloat16-excess-precision=none",
    // Kernels pun types and narrow inside braces.
    "-fwrapv", "-fno-strict-aliasing", "-fsigned-char", "-Wno-c++11-narrowing",
    "-Wno-missing-template-arg-list-after-template-kw",
    // Errors are read back, one to a line.
    "-w", "-fno-caret-diagnostics", "-fno-color-diagnostics", "-fno-diagnostics-show-option",
    "-fmessage-length=0", "-ferror-limit=10", "-fno-crash-diagnostics"};

/// Those that the vendor's compiler and build files define.
std::vector<std::string> macrosFor(Side side, const Profile &profile) {
  const char *generation = profile.isA5() ? "310" : "220";
  std::vector<std::string> macros{"__PTOVM__", "__CCE__",
                                  formatText("__NPU_ARCH__={}", indexOf(profile.arch)),
                                  profile.isA5() ? "REGISTER_BASE" : "MEMORY_BASE"};
  if (side == Side::Host) {
    macros.emplace_back("__PTOVM_HOST__");
    return macros;
  }
  const char *core = side == Side::Cube ? "CUBE" : "VEC";
  macros.insert(macros.end(),
                {formatText("__CCE_AICORE__={}", generation), formatText("__DAV_{}__", core),
                 formatText("__DAV_C{}__", generation),
                 formatText("__DAV_C{}_{}__", generation, core)});
  return macros;
}

} // namespace

std::string asClangPath(llvm::StringRef path) {
  return (path.starts_with("/") ? "" : "./") + path.str();
}

std::vector<std::string> clangFlagsFor(Side side, const AssemblyOptions &options) {
  std::vector<std::string> flags(std::begin(fixedClangFlags), std::end(fixedClangFlags));
  for (const std::string &macro : macrosFor(side, profileOf(options.productOrDefault().arch)))
    flags.push_back("-D" + macro);
  // A core has its own static variables, and the C library's inline functions reach for its files.
  if (side != Side::Host)
    flags.insert(flags.end(), {"-fno-threadsafe-statics", "-D__NO_INLINE__"});
  for (const auto &[name, value] : options.defines)
    flags.push_back(formatText("-D{}={}", name, value.empty() ? "1" : value));
  for (const std::string &folder : options.includeFolders)
    flags.push_back("-I" + asClangPath(folder));
  flags.insert(flags.end(), {"-isystem", asClangPath(options.standardLibrary) + "/include",
                             "-include", "ptovm/builtins.h", "-include", "ptovm/launch.h"});
  llvm::append_range(flags, options.compilerFlags);
  return flags;
}

} // namespace ptovm::cxx
