// GM that lasts from launch to launch, whichever programs are launched. So do the modes and flags
// of the cores, and the knowledge of what has been written.
#pragma once

#include "tools/session/run.h"

namespace ptovm {

enum class DeviceTensorId : uint64_t {};

/// Makes a tensor of the device the global or the pointer parameter of that name.
struct TensorBinding {
  std::string name;
  DeviceTensorId tensor{};
  std::function<void(const Global &)> checkType; ///< As in `TensorArgument`.
};

class Device {
public:
  explicit Device(uint32_t ranks);

  /// Every rank has a copy of it, which starts as `contents`. Those bytes are never written to. A
  /// launch holds the tensor to the type and shape of `header`, if it has one.
  DeviceTensorId add(const RawTensor &contents, std::optional<NpyHeader> header = {});
  /// One that nothing has written.
  DeviceTensorId addBlank(const NpyHeader &header);
  void release(DeviceTensorId tensor) { tensors_.erase(tensor); }
  /// `contents` has the tensor's length. Without a rank, it goes to all.
  void write(DeviceTensorId tensor, std::optional<RankId> rank, const RawTensor &contents);

  struct Copy {
    RawTensor contents;
    std::vector<ByteRange> unwritten; ///< In ascending order.
  };
  const Copy &copyOf(DeviceTensorId tensor, RankId rank) const;

  /// The bound tensors keep what the program wrote if it ran to its end, and else stay as they
  /// were.
  RunResult launch(const LoadedProgram &program, RunRequest request,
                   llvm::ArrayRef<TensorBinding> bindings, const Surroundings &surroundings,
                   const RunListener &listener = {});

private:
  struct Tensor {
    std::optional<NpyHeader> header;
    IdVector<RankId, Copy> copies;
  };

  void requireRank(RankId rank) const;
  void bind(const TensorBinding &binding, RunRequest &request) const;
  void keepWrites(const Simulation &run, const TensorBinding &binding);

  DeviceLegacy legacy_;
  uint32_t ranks_;
  std::map<DeviceTensorId, Tensor> tensors_;
  uint64_t added_ = 0;
};

} // namespace ptovm
