// The commands, as the Python package calls them: options and arrays in, reports and tensors out.
// Nothing here knows the interpreter of Python, so all of it runs without the GIL.
#pragma once

#include "interp/io/saved_array.h"
#include "tools/session/device.h"

namespace ptovm::python {

/// Little-endian and in C order. The caller keeps the bytes alive while any answer may read them.
struct HostArray {
  llvm::StringRef bytes;
  NpyHeader header;

  TensorFile asFile(const std::string &name) const;
};

struct Call {
  /// The last name of each, and its value as it would be typed.
  std::vector<std::pair<std::string, std::string>> options;
  std::map<std::string, HostArray> inputs; ///< By `x` or `x@1`, as is the next.
  std::map<std::string, HostArray> comparisons;
};

/// What a call shares with the thread that waits for it.
struct CallLink {
  std::atomic<bool> isCancelled = false;
  std::mutex mutex;
  std::string printed; ///< All that the kernel has printed.
};

struct EndedTensor {
  std::string name; ///< Its own, if several pointers share it.
  ElementType type{};
  std::vector<int64_t> shape; ///< In elements, even of four bits.
  std::shared_ptr<const TensorSource> source;
  bool isWritten = false;
};

struct LoadedKernel {
  std::string contents;
  std::vector<std::string> words; ///< That name it on a command line.
  std::optional<LoadedProgram> loaded;
};

struct Answer {
  std::string json; ///< What the command prints with `--json`.
  std::string text; ///< And without it.
  std::string timeline;
  std::string editedProgram;
  std::shared_ptr<LoadedKernel> kernel;
  bool hasRun = false;
  std::map<std::string, std::vector<EndedTensor>> tensors; ///< Each rank's.
};

/// The options of `load`, or of a method of a kernel.
std::vector<Option> optionsOfCall(llvm::StringRef command);

// Where the command would refuse its input, these answer with that report.

Answer load(const std::string &path, const std::optional<std::string> &contents, const Call &call);
/// `command` is `info`, `run`, `profile`, `explore`, `fix` or `trim`.
Answer perform(llvm::StringRef command, const LoadedKernel &kernel, const Call &call,
               CallLink &link);
Answer launch(Device &device, llvm::ArrayRef<TensorBinding> bindings, llvm::StringRef command,
              const LoadedKernel &kernel, const Call &call, CallLink &link);

} // namespace ptovm::python
