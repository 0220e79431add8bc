// The files of `--out`. Several tensors may go into one archive.
#pragma once

#include "interp/io/tensor_archive.h"
#include "tools/session/run_request.h"
#include "tools/support/output_batch.h"
#include "tools/support/output_guard.h"

namespace ptovm {

class TensorOutputs {
public:
  /// Claims the file. It gets `header`, if there is one, in place of the tensor's type and shape.
  void add(const TensorArgument &argument, Buffer buffer, std::optional<NpyHeader> header,
           OutputGuard &guard);
  /// Refuses to replace an archive that is an input by one that lacks some of its arrays.
  void requireNothingLost(const Surroundings &surroundings, const std::string &inputPath,
                          const TensorArchive &input) const;
  void save(OutputBatch &batch, const Machine &machine) const;

private:
  struct Tensor {
    Buffer buffer;
    std::optional<NpyHeader> header;
  };
  struct File {
    std::string path;
    std::map<std::string, Tensor> tensors; ///< By their keys.
  };

  std::vector<File> files_;
};

/// In the format that the path names. Only an archive takes more than one.
void saveArrays(OutputBatch &batch, const std::string &path, const SavedArrays &arrays);

} // namespace ptovm
