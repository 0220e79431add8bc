#include "interp/io/files.h"
#include "interp/io/mapped_files.h"
#include "interp/state/fault.h"
#include "tests/unit/support/scratch_folder.h"

#include <doctest/doctest.h>

#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <ostream>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

namespace ptovm::test {
namespace {

struct LargeFile {
  ScratchFolder folder;
  std::string path = folder.write("x", "old");

  LargeFile() { std::filesystem::resize_file(path, size_t{17} << 20); }

  std::unique_ptr<llvm::MemoryBuffer> map() const {
    // Time stamps move in ticks of a few milliseconds.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return readFile(path, 0);
  }
};

} // namespace

TEST_CASE_FIXTURE(LargeFile, "a write to a mapped file is noticed, even if its time is put back") {
  const auto contents = map();
  const auto time = std::filesystem::last_write_time(path);
  CHECK_NOTHROW(requireUnchanged(*contents));
  std::fstream(path) << "new";
  CHECK_THROWS_AS(requireUnchanged(*contents), Fault);
  std::filesystem::last_write_time(path, time);
  CHECK_THROWS_AS(requireUnchanged(*contents), Fault);
}

TEST_CASE_FIXTURE(LargeFile, "a store through a writer's own mapping is noticed") {
  const int descriptor = open(path.c_str(), O_RDWR);
  auto *bytes = static_cast<char *>(mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, descriptor, 0));
  close(descriptor);
  bytes[0] = 'a'; // The page is dirty from here on, so no later store moves a time stamp.
  const auto contents = map();
  CHECK_NOTHROW(requireUnchanged(*contents));
  bytes[0] = 'b';
  CHECK_THROWS_AS(requireUnchanged(*contents), Fault);
  munmap(bytes, 1);
}

TEST_CASE_FIXTURE(LargeFile, "a mapped file may be linked, renamed and replaced") {
  const auto contents = map();
  std::filesystem::create_hard_link(path, folder.path("link"));
  CHECK_NOTHROW(requireUnchanged(*contents));
  std::filesystem::rename(folder.write("other", "new"), path);
  CHECK_NOTHROW(requireUnchanged(*contents));
  CHECK(contents->getBuffer().starts_with("old"));
}

} // namespace ptovm::test
