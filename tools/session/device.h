// GM that lasts from launch to launch, whichever programs are launched.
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

  /// Every rank has a copy of it, which starts as `contents`. Those bytes are never written to.
  DeviceTensorId add(const RawTensor &contents);
  void release(DeviceTensorId tensor) { tensors_.erase(tensor); }
  const RawTensor &contentsOf(DeviceTensorId tensor, RankId rank) const;

  /// The bound tensors keep what the program wrote if it ran to its end, and else stay as they
  /// were.
  RunResult launch(const LoadedProgram &program, RunRequest request,
                   llvm::ArrayRef<TensorBinding> bindings, const Surroundings &surroundings,
                   const RunListener &listener = {});

private:
  void keepWrites(const Machine &machine, llvm::ArrayRef<TensorBinding> bindings);

  DeviceModes modes_;
  uint32_t ranks_;
  std::map<DeviceTensorId, IdVector<RankId, RawTensor>> tensors_;
  uint64_t added_ = 0;
};

} // namespace ptovm
