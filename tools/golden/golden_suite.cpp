#include "tools/golden/golden_suite.h"

#include "interp/state/fault.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/ThreadPool.h>

#include <filesystem>

namespace ptovm {

std::vector<std::string> findGoldenTests(llvm::ArrayRef<std::string> paths) {
  std::vector<std::string> tests;
  for (const std::string &path : paths) {
    try {
      if (std::filesystem::is_regular_file(path)) {
        tests.push_back(path);
        continue;
      }
      for (const auto &entry : std::filesystem::recursive_directory_iterator(path))
        if (llvm::StringRef(entry.path().native()).ends_with_insensitive(".pto") &&
            entry.is_regular_file())
          tests.push_back(entry.path().string());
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

void runGoldenTests(llvm::ArrayRef<std::string> paths, bool update, unsigned threads,
                    llvm::function_ref<void(GoldenResult)> report) {
  std::vector<std::optional<GoldenResult>> results(paths.size());
  size_t reported = 0;
  std::mutex mutex;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(threads));
  for (size_t index = 0; index < paths.size(); ++index)
    pool.async([&, index] {
      GoldenResult result = runGoldenTest(paths[index], update);
      const std::scoped_lock lock(mutex);
      results[index] = std::move(result);
      while (reported < results.size() && results[reported])
        report(std::move(*results[reported++]));
    });
  pool.wait();
}

} // namespace ptovm
