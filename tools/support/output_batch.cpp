#include "tools/support/output_batch.h"

namespace ptovm {

void OutputBatch::add(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (path == "-")
    return write(surroundings_.out);
  addSeekable(path, write);
}

void OutputBatch::addSeekable(llvm::StringRef path,
                              llvm::function_ref<void(llvm::raw_pwrite_stream &)> write) {
  surroundings_.out.flush(); // The path may be /dev/stdout.
  auto file = std::make_unique<OutputFile>(surroundings_.resolve(path));
  write(file->stream());
  add(std::move(file));
}

void OutputBatch::add(std::unique_ptr<OutputFile> file) {
  file->close();
  files_.push_back(std::move(file));
}

void OutputBatch::commit() {
  for (const std::unique_ptr<OutputFile> &file : files_)
    file->commit();
}

} // namespace ptovm
