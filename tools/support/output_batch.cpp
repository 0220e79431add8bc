#include "tools/support/output_batch.h"

namespace ptovm {

void OutputBatch::add(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (path == "-")
    return write(surroundings_.out);
  surroundings_.out.flush(); // The path may be /dev/stdout.
  OutputFile &file = files_.emplace_back(surroundings_.resolve(path));
  write(file.stream());
  file.close();
}

void OutputBatch::commit() {
  for (OutputFile &file : files_)
    file.commit();
}

} // namespace ptovm
