// libFuzzer's entry points. PTOVM_FUZZ_TARGET names the target. If PTOVM_FUZZ_SEEDS names a folder,
// seeds are first written there, made from the tests of the checkout in the working directory.
#include "interp/io/files.h"
#include "tests/fuzz/targets/targets.h"
#include "tools/golden/golden_suite.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/xxhash.h>

#include <cstdlib>

namespace {

const ptovm::fuzz::Target *chosenTarget = nullptr;

void writeSeeds(const std::string &folder) {
  constexpr uint64_t longestTest = 1 << 20;
  for (const std::string &path : ptovm::findGoldenTests(
           {"tests/golden", "tests/litmus", "programs"}, ptovm::CxxTests::Include))
    for (const std::string &seed :
         chosenTarget->seedsFrom(ptovm::readFile(path, longestTest)->getBuffer().str()))
      ptovm::writeFile(folder + "/" + llvm::utohexstr(llvm::xxh3_64bits(seed)),
                       [&](llvm::raw_ostream &out) { out << seed; });
  // Writing installs LLVM's signal handlers. Left in place, they keep libFuzzer from installing the
  // one that saves the input of an abort.
  llvm::sys::unregisterHandlers();
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int * /*count*/, char *** /*arguments*/) {
  const std::string name = llvm::sys::Process::GetEnv("PTOVM_FUZZ_TARGET").value_or("");
  std::vector<llvm::StringRef> names;
  for (const ptovm::fuzz::Target &target : ptovm::fuzz::allTargets()) {
    names.push_back(target.name);
    if (target.name == name)
      chosenTarget = &target;
  }
  if (!chosenTarget) {
    llvm::errs() << "set PTOVM_FUZZ_TARGET to one of: " << llvm::join(names, " ") << '\n';
    std::exit(2);
  }
  if (const auto folder = llvm::sys::Process::GetEnv("PTOVM_FUZZ_SEEDS"))
    writeSeeds(*folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  chosenTarget->run({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
