#include "tools/golden/golden_suite.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "tools/golden/golden_file.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/ThreadPool.h>

#include <filesystem>

namespace ptovm {
namespace {

bool isGoldenTest(const std::string &path, CxxTests cxx) {
  return llvm::StringRef(path).ends_with_insensitive(".pto") ||
         (cxx == CxxTests::Include && namesCxx(path) &&
          GoldenFile(readFile(path, 0)->getBuffer(), /*isCxx=*/true).hasMarkers());
}

/// Hidden names belong to other tools: macOS leaves a `._a.pto` beside each file that it copies.
void appendTestsUnder(const std::string &folder, CxxTests cxx, std::vector<std::string> &tests) {
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.'))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file() && isGoldenTest(entry->path().string(), cxx))
      tests.push_back(entry->path().string());
  }
}

} // namespace

std::vector<std::string> findGoldenTests(llvm::ArrayRef<std::string> paths, CxxTests cxx) {
  std::vector<std::string> tests;
  for (const std::string &path : paths) {
    try {
      if (std::filesystem::is_regular_file(path)) {
        tests.push_back(path);
        continue;
      }
      appendTestsUnder(path, cxx, tests);
    } catch (const std::filesystem::filesystem_error &error) {
      throw Fault(Code::Input, formatText("cannot read '{}': {}", path, error.code().message()));
    }
  }
  std::ranges::sort(tests);

  llvm::DenseSet<llvm::sys::fs::UniqueID> seen;
  std::erase_if(tests, [&](const std::string &test) {
    llvm::sys::fs::UniqueID id;
    return !llvm::sys::fs::getUniqueID(test, id) && !seen.insert(id).second;
  });
  return tests;
}

void runGoldenTests(llvm::ArrayRef<std::string> paths, const GoldenSettings &settings,
                    unsigned threads, llvm::function_ref<void(GoldenResult)> report) {
  std::vector<std::optional<GoldenResult>> results(paths.size());
  size_t reported = 0;
  std::mutex mutex;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(threads));
  for (size_t index = 0; index < paths.size(); ++index)
    pool.async([&, index] {
      GoldenResult result = runGoldenTest(paths[index], settings);
      const std::scoped_lock lock(mutex);
      results[index] = std::move(result);
      while (reported < results.size() && results[reported])
        report(std::move(*results[reported++]));
    });
  pool.wait();
}

} // namespace ptovm
